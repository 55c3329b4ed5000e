trc(7)

# NAME

trc - what the numbers mean, how recording works, and what it guarantees

# WHAT THE NUMBERS MEAN

A _span_ is one call, from a begin to its end on one thread. Its duration is
elapsed time, whether the thread ran or slept. A row of *trc-stats*(1) holds the
spans of one name.

[[ *figure*
:< *meaning*
|  count
:  Every call, recursive ones too.
|  total
:  Time in the row's outermost selected calls on each thread. A call inside
   another of the same row is not counted twice. If a filter leaves the outer
   one out, the inner one counts.
|  self
:  Duration less that of the direct children, selected or not.
|  min, max, mean
:  Over every call's duration, exact to the nanosecond.
|  stddev
:  Of the population: the variance divides by count, not count - 1.
|  p50, p90, p99
:  The duration at the nearest rank, within 1%.
|  partial
:  Calls not seen whole: open when their thread or recording ends, or cut by
   the window. The other figures include them, with the part that was seen.

Threads add up, so a total can exceed the length of the trace. No figure depends
on the number of cores, the order of the inputs or where chunks break.

The recorder measures its own cost per span at the start. *trc-stats*(1) shows
the overhead that this implies, and subtracts nothing.

## Activities

An _activity_ counts as a span of the thread that began it, whichever ended it,
and shares a row with spans of its name. It is outside that thread's nesting:

- Its whole duration is its self time, and none is taken from any span.
- Each counts fully in total, so activities that overlap can add up to more than
  the length of the trace, even on one thread.
- It has depth 0, and is a root of the call tree. *--under* keeps it only if its
  own name matches.
- A window clips it as it does a span. With no *--from*, one that began before
  the recording counts whole.

## Windows and selection

The window of *--from* and *--to* comes first and clips spans, so the self and
total times of adjacent windows add up to the whole. A span that is cut counts
as a call in each. Self time is computed next, and only then are spans selected,
so leaving a span out changes no other's duration or self time.

A selection by name, metadata, depth or duration leaves no frame mark out; one
by thread or process leaves out those of the other threads. The mark of a flow is
kept exactly when the span around it is.

*trc stats* on the output of *trc filter* equals *trc stats* with that filter.
The file keeps how much time between two events was _hidden_, that is, spent in
spans that were left out, but not where it lay. If a later window cuts such a
stretch, the hidden time is taken as spread evenly over it. The self time of the
span around it is then an estimate, and *trc* says so.

# HOW RECORDING WORKS

A thread reads the clock and appends the event to its own ring of up to 864 KiB,
with no lock, allocation or system call. The exceptions are its first event, the
first use of a name, and a ring that must grow or needs the writer.

The rings, the names and the open activities are in a shared mapping of
_NAME_.live, so the kernel has each event once its call returns. A thread named
"trc writer" compresses events into chunks of _NAME_, twice a second and whenever a
ring holds 320 KiB. More writers start if it falls behind, up to one a core and 16
in all. A clean stop removes the live file. Until then, commands read the two
files as one.

A trace has the program's name, pid, host and rank, but not its arguments or
environment.

## The recorder's own names

*trc.wait*
	A span in which a thread waited for the writer because its ring was full.
	That time is not in the self time of the span around it.

*trc.unnamed*
	An event whose name or keys were past the limit on labels. It keeps its
	place and time, and loses its metadata. A counter becomes an instant.

## Clocks

The clock is the TSC on x86-64 or the generic timer on AArch64, where the kernel
uses it as its own clock source, and else *CLOCK_MONOTONIC*. The writer
calibrates ticks against *CLOCK_MONOTONIC* as the run goes, and the file holds
nanoseconds. The wall clock is read once, at the start, so a step in it changes
no duration. *trc-info*(1) names the clock.

# GUARANTEES

[[ *case*
:< *what holds*
|  any death
:  After SIGKILL, SIGSEGV, abort() or \_exit() at any instant, every event
   whose call had returned is read exactly once, with its name and metadata, if
   the live file is beside the trace. Open spans are partial. Commands give a
   note and exit 0.
|  power cut, kernel crash
:  Nothing is fsynced, not even by trc_flush() or trc_stop(). Whatever the
   kernel had not written back of either file can be lost: with Linux's defaults,
   about the last 35 seconds. That can be all of a file that was made in that
   time, and a flight recorder makes its file anew at each trim. What is left
   is read as under "damage", but a trace that only lacks its last events can
   look like an earlier death.
|  running or hung program
:  Commands read it up to its last event without stopping it, and trc info
   shows where each thread stands. A copy of the .trc file alone is about half
   a second behind, and reads as cut short.
|  fork
:  A child gets a file of its own with its first event. Spans open at the fork
   are the parent's, and no event is in both files. A child that records
   nothing leaves no file. A child made by \_Fork(), vfork() or a raw clone()
   must not record: it skips the fork handlers and shares its parent's rings.
|  exec
:  No descriptor is inherited. A process that execs without trc_stop() reads as
   one that died. A new program that inherits TRC_OUTPUT starts its own
   recording; %p in the path keeps it from moving the earlier one to NAME.old.
|  full disk, write error
:  The recording stops and the program goes on, with no SIGBUS, SIGPIPE or
   SIGXFSZ. trc_stop() returns the error. What was written reads, the live file
   stays, and commands exit 3. A ring for which the disk has no room is in
   plain memory, and is lost in a crash.
|  pipe, or no shared mappings
:  There is no live file, and trc info says so. The rings are in plain memory,
   so a crash loses about the last half second. A pipe that is not read holds
   up trc_flush(), trc_stop() and, unless they drop, the recording threads.
|  signal handlers
:  A handler may record, even while it interrupts a record. The library
   installs no handler, and its threads take none of the program's signals.
|  flight recorder
:  TRC_KEEP bounds the disk blocks of the trace, its live file and the copy
   made during a trim, together; not NAME.old, snapshots or other processes.
   Of what the live file leaves, the trace grows to 56% and is then trimmed to
   the newest 36%. The bound is passed only if the live file (up to 896 KiB a
   thread) needs more than half of it, or names and open spans fill it. Spans
   that began before the kept part keep their names and begin times.
   Commands say from when on the trace is whole. It survives any death.
|  drop mode
:  With TRC_ON_FULL=drop no thread waits for the writer. A span is dropped
   whole, with all that is inside it, so nesting stays right and its time is its
   parent's self time. Recorded plus lost equals emitted.
|  damage
:  Every chunk has a checksum and decodes by itself, so damage costs only the
   chunks that it touches. Commands go on, say what is missing and exit 3.

# LIMITS OF THE RECORDER

Commands report what a limit cost, as _shortened_ or _lost_. *trc*(5) has the
limits of the file.

[[ *what*
:[ *limit*
:< *past it*
|  string values of one event
:  256 KiB in all
:  cut; shortened
|  a name or key
:  1 MiB
:  cut; shortened
|  keys of one event, with annotations
:  1,024
:  left out; shortened
|  labels: distinct names and keys in a process
:  1,047,552, and 64 MiB of text
:  trc.unnamed; shortened
|  labels and distinct lists of keys, as stored
:  128 MiB
:  trc.unnamed; shortened
|  depth of spans
:  490,000
:  dropped; lost
|  metadata of one thread's open spans
:  262,144 values, and 8 MiB of text
:  left out; shortened
|  a handler's events while it interrupts a record
:  28 KiB: about 1,190 plain spans
:  dropped; lost
|  activities open at once
:  2 GiB, at 128 bytes or more each
:  dropped; lost
|  a thread's name
:  127 bytes
:  cut, with no report
|  live threads that have recorded
:  65,536
:  recording stops with ENOMEM
|  a handler's wait at a full ring, if it has interrupted malloc() and the writer
   needs the same lock
:  about 3 seconds
:  recording stops with EDEADLK

# COMING FROM OTHER LIBRARIES

The calls are in *trc*(3), *trc-query*(3) and *trc-fortran*(3).

## PaddlePaddle's profiler

[[ *for*
:< *use*
|  the current thread's ids
:  trc_thread_self()
|  the ids of all threads, or one by its id
:  trc_thread_list(), trc_thread_find(); afterwards, trc info
|  the thread id in a CUPTI record
:  trc_thread_find() with TRC_THREAD_CUPTI_ID
|  a thread's name
:  trc_thread_set_name()
|  wall-clock nanoseconds
:  start_wall_ns of trc info --json, plus the time since that start

## Arm NN's timeline

[[ *for*
:< *use*
|  static and dynamic GUIDs
:  trc_guid_static(), trc_guid_next()
|  a named, typed entity
:  trc_entity()
|  retention, execution, data and label links
:  trc_entity_link(), trc_entity_label()
|  an event of a workload or layer
:  a span with TRC_ARG_ENTITY; trc stats --by arg:KEY
|  the graph
:  trc export --dot

## GPTL

[[ *for*
:< *use*
|  starting and stopping by name
:  trc_begin(), trc_end_named()
|  handles
:  trc_handle_of(), trc_begin_handle(), trc_end_handle()
|  adding a time measured elsewhere
:  trc_add_span()
|  disabling, enabling, a depth limit
:  trc_pause(), trc_resume(), TRC_MAX_DEPTH
|  CPU time and PAPI counters
:  TRC_METERS
|  querying, resetting and printing
:  trc-query(3)
|  a small report of a long run
:  TRC_MODE=summary; trc stats

## Second Life's fast timers

[[ *for*
:< *use*
|  a block timer
:  TRC_SCOPE
|  the next frame
:  TRC_FRAME()
|  the frame history of an overlay
:  trc-query(3)
|  time and calls per frame
:  trc stats --frames; --frame N
|  the timer tree
:  trc stats --tree, which is exact by call path; --callers NAME

## TensorFlow's TraceMe

[[ *for*
:< *use*
|  a scoped trace with a level
:  TRC_SCOPE_AT; TRC_LEVEL
|  asking whether a level is active
:  TRC_LEVEL_IS_ON
|  name#key=value# strings
:  trc_begin() takes them; trc_encode() and its kin build them
|  appending metadata
:  TRC_ANNOTATE
|  starting and ending an activity
:  trc_activity_begin(), trc_activity_end()
|  an instant activity
:  TRC_INSTANT
|  producers and consumers
:  trc_flow_out(), trc_flow_in()

# SEE ALSO

*trc*(1), *trc*(3), *trc*(5), *trc-performance*(7)
