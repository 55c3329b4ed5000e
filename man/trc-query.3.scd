trc-query(3)

# NAME

trc-query - read a running program's own timers and recent frames

# SYNOPSIS

```
#include <trc_query.h>

int trc_query(const char *name, uint32_t thread,
              struct trc_timer_figures *figures);
int trc_query_list(uint32_t thread, struct trc_timer_figures *timers,
                   size_t capacity);
int trc_query_print(FILE *stream, uint32_t thread);
int trc_query_reset(void);

int trc_query_frames(const char *name, struct trc_frame_figures *frames,
                     size_t capacity);
int trc_query_frame_tree(struct trc_frame_timer *timers, size_t capacity);
int trc_query_frames_pause(int paused);
int trc_query_frames_reset(void);
```

# DESCRIPTION

These work in either mode, once *trc_start*() has been given options with
_queries_ set. Without that, nothing is kept for them. The figures are still
there after *trc_stop*(), until the next recording starts. A forked child has only
its own, and a query starts its recording.

Each call first waits for the library's writer to take in what all threads have
recorded. In trace mode that also writes it to the file, as *trc_flush*() does;
in summary mode the file is not touched. The calls are safe on any thread, but
not in a signal handler. The names that they give last as long as the process.

# TIMERS

A timer is the spans and activities of one name that have ended. Its figures
are those of *trc-stats*(1): _count_, _partial_, _total_ns_, _self_ns_,
_min_ns_, _max_ns_, _mean_ns_, _stddev_ns_, _p50_ns_, _p90_ns_ and _p99_ns_.

_thread_ is the _index_ of a *struct trc_thread_entry*, or *TRC_ALL_THREADS*. An
activity belongs to the thread that began it.

*trc_query*()
	Gives one timer.

*trc_query_list*()
	Returns the number of timers, and fills in at most _capacity_ of them,
	with the greatest total first.

*trc_query_print*()
	Prints that list as a table, with ? for each control character in a name. If
	the recorder has dropped events, which no figure includes, a last line counts
	them.

*trc_query_reset*()
	Clears the figures of all threads. A span that is open counts in full when
	it ends. A trace keeps its events, but a summary is these same figures, so
	it starts again too.

# FRAMES

The history has the last _frame_history_ frames that *TRC_FRAME*() has ended, on
any thread; 60 by default. For each timer and frame it has _total_ns_, _self_ns_
and _calls_, summed over all threads. A span's time is split between the frames
that it crosses, even while it is open, and its call counts in the frame where
it begins. An activity is added to its frames when it ends. A frame that begins or
ends during *trc_pause*() is left out, as in *trc stats --frames*.

*trc_query_frames*()
	Returns the number of frames, and fills in one timer's figures for at most
	_capacity_ of them, newest first. Each has its number in _frame_, and its
	length in _frame_ns_.

*trc_query_frame_tree*()
	Returns the number of timers, and fills in at most _capacity_, each before
	its children. A timer has the newest frame in _last_, and _mean_total_ns_,
	_mean_self_ns_ and _mean_calls_ over the history. It appears once, with all
	its time, under the _parent_ that has called it most often; at _depth_ 0
	that is NULL. One call is enough to draw an overlay.

*trc_query_frames_pause*()
	While _paused_ is not 0, frames that end are not remembered.

*trc_query_frames_reset*()
	Forgets the frames that have ended, and the counts that choose parents.

# SUMMARY MODE

With *TRC_MODE=summary* the file has only the figures of each thread's timers,
meters, instants and counters, so its size does not depend on how long the program
runs. It is written whole under a temporary name, and renamed: after 10 ms, then
every half second, and every 2 seconds once the run is older; also at *trc_flush*() and
at the stop. A program that is killed, or ends in *\_exit*(2) or
*execve*(2), leaves the last copy: the spans then open are partial, and all that came
later is lost. So call *trc_stop*() before those two. Activities that are open count only
at the stop. A pipe is written once, at the stop.

# LIMITS

The first 256 threads to end keep their own figures; one that has ended
activities counts twice. Later ones are summed as one thread, "other threads",
which a query sees only through *TRC_ALL_THREADS*. So are further activities
once one thread has ended them for 16,384 pairs of a name and a thread.

# RETURN VALUE

0 or a count, or else a negative errno: *-ENOTSUP* without _queries_ or under
*TRC_DISABLE*, *-ENOENT* for a name with no figures, *-EINVAL* for NULL,
*-EIO* if the table cannot be printed, *-ENOMEM*, or the error that stopped the
recording.

# EXAMPLE

```
trc_start("game.trc", &(struct trc_options){.mode = TRC_MODE_SUMMARY,
                                            .queries = 1});
while (play_one_frame()) {
    TRC_FRAME();
    struct trc_frame_timer timers[64];
    int count = trc_query_frame_tree(timers, 64);
    for (int i = 0; i < count && i < 64; i++)
        draw_bar(timers[i].depth, timers[i].name, timers[i].mean_total_ns);
}
trc_query_print(stderr, TRC_ALL_THREADS);
```

# SEE ALSO

*trc*(3), *trc-stats*(1), *trc*(5)
