trc-stats(1)

# NAME

trc-stats - show where the time went

# SYNOPSIS

*trc stats* _FILE_... [*--tree*|*--callers* _NAME_|*--frames*|*--balance*]
\[*--by* _WHAT_] [*--sort* _KEY_] [*--top* _N_] [*--json*|*--csv*] [*--save* _OUT_]

# DESCRIPTION

Prints a row for each name of span, and below them the instants and counters.
*trc*(7) defines the figures. _share_ is a row's part of the self time of all
selected spans. _partial_ is shown only if a row has such calls.

An activity counts as a span of the thread that began it, and is a root in a
tree. Frame and flow marks are instants under their own names, such as
trc.frame.

On a terminal each table has at most 50 rows, and says how many more there are.
A narrow terminal gets fewer columns. A pipe, a file, JSON and CSV get every row.

# OPTIONS

*--tree*
	A row for each call path, under its caller. The children of a span that is
	left out go under the nearest one that is kept. _share_ is then a row's
	total as a part of that of the outermost rows.

*--callers* _NAME_
	The tree upside down: the timer with exactly this name, under it its callers,
	and under those theirs. Each row has the figures of the calls of _NAME_ that
	came that way, with their _share_ of its total time and their part _of
	calls_. A recursive call is listed under _NAME_ as its own caller, where its
	path ends; its total time is in the outermost call's.

*--frames*
	Figures for each frame; see FRAMES.

*--balance*
	How evenly the ranks, or the threads, share each timer; see BALANCE.

*--by* *thread*|*process*|*rank*|*arg:*_KEY_
	Split the rows by thread, process or rank, or by the value of the metadata
	_KEY_. Events without a rank or that key have a row of their own, shown as -.

*--sort* _KEY_
	*self*, *total*, *count*, *mean*, *min*, *max*, *stddev*, *p50*, *p90*,
	*p99* or *partial*, largest first, or *name*. The default is *self*, or
	*total* with *--tree*. Instants and counters go by count, or by name.

*--top* _N_
	Only the first _N_ rows of each table, in JSON and CSV too. A tree also
	keeps their callers.

*--json*
	Print one JSON object.

*--csv*
	Print a header and a line for each row.

*--save* _OUT_
	Also write a summary of what the filter keeps; see SUMMARIES. With *-* it goes
	to standard output, and nothing else does.

*trc*(1) gives the options for reading and filtering, and the exit status.

# FRAMES

Frame _N_ runs from the end of frame _N_-1, or from the recording's start, to the
_N_-th *TRC_FRAME*(). *--frames* prints three tables:

. How many frames there are, and how long they take.
. Each timer's self time, total time and calls, in the mean frame and at worst,
  and the frame in which its self time was worst.
. The five slowest frames, each with the three timers whose self time was
  furthest over its mean.

A span or activity that crosses a frame's end is split between the frames, and
is a call of the frame in which it began. Times are summed over all selected
threads, so they can exceed the frame's. Only frames that lie wholly in the time
window count, and the time after the last mark is no frame.

The marks are found whatever the filter says, but for *--process*, which must
choose if several processes have frames. A trace with no frames is an error.
*--sort* takes *self*, *total*, *count* or *name*, and *--top* limits the timers.

_frames.schema.json_ describes the JSON: *frames*, *spans* and *slowest*. The CSV
has one line of the kind frames and one of the kind span for each timer, with
the same keys as columns.

# BALANCE

*--balance* compares each timer's total time across the ranks that ran it. A
rank's time is that of its busiest thread, since the rank waits for that one. A
process with no rank counts as a rank of its own. If there is only one rank, its
threads are compared instead.

A row gives how many ran the timer, the mean and the standard deviation of their
times, the maximum and the minimum with their rank and thread, and _lost_: the
maximum less the mean, which is what an even spread would save. The rows are
sorted by that; *--sort* also takes *mean*, *stddev*, *min*, *max*, *count* or
*name*. A slow rank has the maximum of the timer that works, and the minimum of
the one that waits.

The JSON has *ranks* or *threads*, the number compared, and *spans*, with name,
ranks or threads, count, lost_ns, mean_ns, stddev_ns, min_ns, min_rank (or null),
min_pid, min_thread, min_tid, and the same five for max. _balance.schema.json_
describes it. The CSV has the same keys as columns.

# METERS

If spans were recorded with *TRC_METERS*, a further table has a column for each
meter. A meter is summed over the outermost calls, like total time; rss_bytes is
the highest level at any call's end. A partial call has no reading, and
_metered_ counts the calls that have one. Where there is no reading the table
has -, and JSON has no key.

With both of their meters come ipc (instructions per cycle), branch_miss_rate,
l1d_load_miss_rate, l1d_store_miss_rate, llc_load_miss_rate and
llc_store_miss_rate, which are fractions in JSON and CSV. Notes on standard error
name the meters that the machine lacked, and say if counts were scaled up because
the processor shared its counters.

# OVERHEAD

The recorder measures its own cost for a span. A row's overhead is its count
times that cost. A line under the table gives the sum, and \* marks each row whose
overhead is over 10% of the time of its calls. Nothing is subtracted. If the trace
does not give the cost, none of this is shown.

# SUMMARIES

A summary is a trace with each thread's figures and no events. *--save* makes one
of any traces, and *TRC_MODE=summary* records one. It may be given in place of its
traces or among others, here and to *trc merge*, *filter*, *info*, *diff*, *check*
and *report*, and gives exactly the figures that they would: percentiles, counters,
meters and losses too. A summary that is given beside its own trace counts once.

*--rename*, *--redact*, *--include*, *--exclude*, *--thread*, *--process*,
*--balance*, and *--by* thread, process or rank work on it. Timers that a rule gives
one name have their totals added, with a note if one may have run inside the other;
renaming while saving is exact. Flow marks are selected by their own names, and not
with the span around them, and a note says so. Every other selection, *--tree*, *--callers*,
*--frames* and *--by arg* need events, and are refused. Selections can be applied
while saving.

# JSON

Times are integer nanoseconds. _stats.schema.json_, installed in share/trc, is
the JSON Schema.

[[ *key*
:< *value*
|  spans
:  rows of name, count, total_ns, self_ns, min_ns, max_ns, mean_ns, stddev_ns,
   p50_ns, p90_ns, p99_ns, partial
|  instants
:  rows of name, count
|  counters
:  rows of name, count, min, max, mean (over the values, not over time), last
|  duration_ns
:  the length of the trace, or of the window
|  lost
:  events that were dropped, or are missing through damage
|  unmatched_ends
:  ends with no span to close
|  shortened
:  names and metadata that were cut or left out at a limit
|  misuses
:  calls that misused the recorder, and were ignored
|  overhead_ns
:  the recorder's estimated time, if it is known; rows of spans have it too
|  unavailable_meters
:  the names of meters that the machine lacked, if any
|  damaged
:  true if the input was damaged or cut short
|  incomplete
:  true if events are missing: dropped, damaged, or removed by a flight recorder
|  unfinished
:  true if the window reaches the end of a process that died or still runs

In a trace with meters, rows of spans also have metered, each meter and ratio
under its name (cpu_ns, cycles, ipc), and scaled, the number of calls whose counts
were scaled, if any.

Flags add keys to the rows:

[[ *flag*
:< *keys*
|  --by process
:  process, pid
|  --by thread
:  process, pid, thread, tid
|  --by rank
:  rank, which is null for a process without one
|  --by arg:KEY
:  arg, which is null for events without the key
|  --tree, --callers
:  for spans: id, parent (an id, or null), depth (from 0); a row follows its
   parent

# CSV

The columns are kind (span, instant or counter), name, the keys that *--by* and
*--tree* add, a span's figures from count to partial, and a counter's min, max,
mean and last. Then come overhead_ns and the keys of meters, if the trace has
them. A cell that does not apply is empty. Losses are told only on
standard error.

# EXAMPLES

```
trc stats app.trc --tree --thread 'worker *'
trc stats app.trc --by arg:path --sort p99 --top 10
trc stats app.trc --callers parse
trc stats run/ --balance --save run.trc
trc stats game.trc --frames
trc stats game.trc --frame 412 --tree
trc stats app.trc --from -10s --csv > last.csv
```

# SEE ALSO

*trc*(1), *trc*(7), *trc-info*(1)
