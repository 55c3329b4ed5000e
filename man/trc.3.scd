trc(3)

# NAME

trc - record spans, instants and counters in C and C++ programs

# SYNOPSIS

```
#include <trc.h>

int trc_start(const char *path, const struct trc_options *options);
int trc_stop(void);
int trc_flush(void);
int trc_snapshot(const char *path);
void trc_thread_set_name(const char *name);
void trc_begin(const char *name);
void trc_end(void);

TRC_SCOPE(name, args...);
TRC_FUNCTION();
TRC_BEGIN(name, args...);
TRC_END();
TRC_ANNOTATE(args...);
TRC_INSTANT(name, args...);
TRC_COUNTER(name, number);
TRC_ARG(key, value)
```

Compile as C11 or C++17 or later, with gcc or clang and
*pkg-config --cflags --libs trc*.

# DESCRIPTION

A program records from *trc_start*() until *trc_stop*() or its exit. With
*TRC_OUTPUT* set it needs neither call, and records from before *main*().

Every call is safe on any thread. The macros, *trc_begin*() and *trc_end*() are
safe in signal handlers too, and leave _errno_ alone. The macros evaluate their
arguments only while recording. *trc*(7) has the guarantees and the limits.

# EVENTS

A name or key is a string, and is copied. A literal is fastest, since it is
looked up once. Each distinct name and key is kept until the process ends, so
put what varies in a value. NULL is recorded as "(null)". In C++ the name given
to a macro may also be a *std::string* or *std::string_view*.

*TRC_SCOPE*(_name_, _args_...)
	A span from here to the end of the block. _args_ are any number of
	*TRC_ARG*. It is a declaration. *longjmp*(3) out of the block leaves the
	span open; a C++ exception ends it.

*TRC_FUNCTION*()
	The same, named after the function.

*TRC_BEGIN*(_name_, _args_...), *TRC_END*()
	Begin a span, and end this thread's innermost open span. An end with no
	span open is counted and ignored.

*trc_begin*(_name_), *trc_end*()
	The same as functions, without metadata.

*TRC_ANNOTATE*(_args_...)
	Add metadata to the innermost open span. A key that it has already gets the
	new value.

*TRC_INSTANT*(_name_, _args_...)
	An event with no duration.

*TRC_COUNTER*(_name_, _number_)
	A counter's value at this moment, integer or floating.

*TRC_ARG*(_key_, _value_)
	One item of metadata. The type of _value_ makes it a signed or unsigned
	64-bit integer, a double, a bool or a string, which is copied. A *void \**
	is recorded as an unsigned integer. C++ also takes *std::string*,
	*std::string_view*, enums, atomics and other pointers.

*trc_thread_set_name*(_name_)
	Name the calling thread, in this recording and later ones. Without a name,
	or after NULL or "", it has the kernel's name for it.

# CONTROL

*trc_start*(_path_, _options_)
	Start recording to _path_. Either argument may be NULL, if something else
	names the file. If *TRC_OUTPUT* has started a recording already, that one
	goes on with these options, and the call returns 0.

*trc_stop*()
	Finish the file and remove its live file. Spans still open are kept as
	partial. Other threads may still be recording. It also runs at exit. A
	process may start again afterwards; under *TRC_OUTPUT* the new recording is
	appended to the same file.

*trc_flush*()
	Return once every event recorded so far is in the .trc file. It does not
	call *fsync*(2), and is not needed to survive a crash.

*trc_snapshot*(_path_)
	Write what the recording holds now to _path_, as a finished trace, and go
	on. _path_ is taken as it is, and a file there is replaced.

# SETTINGS

Each is a field of *struct trc_options* and an environment variable. Zero is a
field's default, so zero the whole struct first. The variable wins, over _path_
too. An empty variable is the same as none, and a setuid or setgid program
ignores them all.

_output_, *TRC_OUTPUT*
	The file. The field counts only if _path_ is NULL.

_keep_, *TRC_KEEP*
	Be a flight recorder: use at most this many bytes of disk, at least 1 MiB,
	and keep the newest events. The variable takes K, M, G or T, in powers of
	1024, as in *256M*. The default, 0, keeps everything.

_on_full_, *TRC_ON_FULL*
	An *enum trc_on_full*: what a thread does when its buffer is full.
	*TRC_ON_FULL_WAIT* (*wait*), the default, loses nothing. *TRC_ON_FULL_DROP*
	(*drop*) drops whole spans and counts them.

The library prints only when a variable is wrong or a recording to *TRC_OUTPUT*
fails: one line on standard error. The program goes on without recording.

# FILE NAMES

In the path, *%p* is the pid, *%h* the host, *%r* the rank or 0, and *%%* a
percent sign. A relative path counts from the working directory at the start.
The folder must exist. A number that is added goes before a final .trc, or else
at the end. For the path _app.trc_:

[[ *file*
:< *what it is*
|  app.trc.live
:  The threads' buffers, while the program runs or after it has died or failed
   to write. Keep it beside app.trc.
|  app.trc.old
:  The trace that had the name before, with app.trc.old.live if it had a live
   file. It replaces an earlier app.trc.old.
|  app.RANK.trc
:  The trace of a process that has a rank, unless the path has %r.
|  app.PID.trc
:  The trace of a forked child, unless the path has %p, or of a process that
   finds another recording to app.trc. If that is in use too, app.PID-2.trc
   and so on.

The rank is the first that is set of *OMPI_COMM_WORLD_RANK*, *RANK* (beside
*WORLD_SIZE*), *PMIX_RANK*, *PMI_RANK* and *SLURM_PROCID* (beside a
*SLURM_NTASKS* of 2 or more).

The path may be a FIFO or a device such as /dev/stdout. No number is added to a
path in /proc, or in /dev outside /dev/shm, so a forked child cannot record
there.

# RETURN VALUE

The functions that return *int* give 0 or a negative error number. *trc_stop*()
and *trc_flush*() give the first error that the recording met, such as
*-ENOSPC*, and 0 if there is no recording. Besides the errors of *open*(2) and
*write*(2):

*-EINVAL*
	*trc_start*() has no path, or a setting is wrong. *trc_snapshot*() has no
	path or no recording, or its path is the recording itself or a special file.

*-EALREADY*
	An earlier *trc_start*() has not been stopped.

*-ESPIPE*
	_keep_ or *trc_snapshot*() was used with a recording that is not a regular
	file.

*-EBUSY*
	The path is in use, and no number can be added to it.

*-ENOMEM*
	Memory ran out, or too many threads record at once.

*-ETIME*
	The processor's counter went backwards.

*-EBADMSG*
	The program wrote over the recorder's buffers.

*-EDEADLK*
	The call is in a signal handler that interrupted one of these four.

# COMPILING IT AWAY

With *TRC_DISABLE* defined, the macros evaluate nothing, the functions only
return 0, and the program needs no library: compile with *-DTRC_DISABLE*.

# EXAMPLES

```
struct trc_options options = {.keep = 256 << 20};
int error = trc_start("server.%p.trc", &options);
if (error)
    fprintf(stderr, "not tracing: %s\\n", strerror(-error));

for (struct request *request; (request = next_request());) {
    TRC_SCOPE("request", TRC_ARG("path", request->path));
    int status = serve(request);
    TRC_ANNOTATE(TRC_ARG("status", status));
    if (status == 500)
        trc_snapshot("failure.trc");
}
```

# SEE ALSO

*trc*(1), *trc*(7), *trc-performance*(7)
