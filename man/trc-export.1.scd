trc-export(1)

# NAME

trc-export - write a trace for a viewer

# SYNOPSIS

*trc export* [*--*_FORMAT_] _FILE_... [*-o* _OUT_] [*--max-spans* _N_]

# DESCRIPTION

Writes the files, on one timeline, in another tool's format. It runs on all
cores, in memory that does not grow with the trace. Viewers give up on large
files, so cut a long trace with *--max-spans*, *--from* and *--to*, or
*--min-duration*. Nothing is left out unless you ask. A Chrome or Perfetto export
of more than 256 MiB before compression gets a hint on standard error.

# OPTIONS

Give one format. Without one, the ending of _OUT_ chooses it, before any .gz: .json
for *--chrome*, .pftrace for *--perfetto*, .pb for *--pprof*, .svg for
*--flamegraph*, or .csv, .folded or .dot.

*--chrome*
	Trace Event JSON, for Perfetto, chrome://tracing, Chrome DevTools and
	speedscope.

*--perfetto*
	Perfetto's own protobuf format, which is smaller than JSON and has exact
	times.

*--csv*
	A row for each span and activity, for SQLite, DuckDB or a data frame.

*--pprof*
	The call tree as a gzipped profile, for pprof.

*--folded*
	The call tree as folded stacks, for flamegraph.pl, inferno and speedscope.

*--flamegraph*
	The call tree as one SVG file, for a browser.

*--dot*
	The graph of entities with their times, for Graphviz.

*--max-spans* _N_
	With *--chrome*, *--perfetto* or *--csv*, keep only the _N_ longest of the
	spans and activities that the filter keeps, and say how many were left out
	and how long those can be. Of equally long ones, the first by thread and then
	by begin stay, so a kept span keeps those around it. Self times do not
	change. A flow's end goes with the span that it is in; other instants and
	counters all stay. It reads the trace twice, and takes 8 bytes of memory for
	each of the _N_.

*-o*, *--output* _OUT_
	Write to _OUT_ instead of standard output, with gzip if it ends in .gz. The
	file appears only once it is complete, so a failure leaves an older one
	whole. A symbolic link is followed, and a device or FIFO is written in place.

*trc*(1) gives the options for reading and filtering, and the exit status.

# CHROME JSON

The output is an object whose _traceEvents_ stand one on a line, thread by
thread. Times are microseconds since the trace's start, with three exact
decimals. _baseTimeNanoseconds_ is the wall-clock time of that start.

[[ *ph*
:[ *what*
|  M
:  the name, labels or sort index of a process or thread; or, as "trc.rank", the rank of a process where ranks differ
|  X
:  a span
|  B, E
:  the begin and end of a span
|  b, e
:  the begin and end of an activity, on the thread that began it
|  s, f
:  the two ends of a flow
|  i
:  an instant; a frame mark has global scope
|  C
:  a counter's value

Viewers add _ts_ and _dur_ as doubles, so X events that touch can seem to overlap.
A span is therefore a B and an E if it begins or ends in the same nanosecond as
another event of its thread, if it reaches the edge of a chunk, or if it is
partial. The E of a partial span has *"trc.partial": true* in its _args_. Where
Chrome DevTools would still round such a span's end past its neighbour's begin,
that moment has more decimals, which add less than half a nanosecond.

An activity has the _cat_ "activity" and an _id_ that no other in the file has.
Its e marks it as partial in the same way. One from *trc_add_span*() can begin
before the trace does, and then has a negative _ts_.

A flow has the name and _cat_ "flow", and the program's id as a hexadecimal
string, which keeps all 64 bits. Its ends stand at the times of their marks, for
Perfetto and chrome://tracing to bind to the spans around them, in any process.
Those viewers expect each id to be used once; with *--perfetto* an id can be used
again once its flow has ended. Chrome DevTools draws no such flows, since it needs
all threads' events in time order, and another event at each end.

Metadata is in the _args_ of the X, B, b or i. A double that is not finite is the
string "NaN", "Infinity" or "-Infinity". A byte of text that is not UTF-8 becomes
the four characters \\x_NN_. Perfetto 47 drops a JSON event that holds a subnormal
double, which is one below 2.2e-308 but not 0; use *--perfetto* for such a trace.

Imported events get back their own phases, categories, ids and nested arguments;
see *trc-import*(1). If all processes have one rank, it is in _distributedInfo_.

Every pid and tid is unique, and from 1 to 2^31-1. Where real ids collide, the
earliest recording keeps its own and the others get unused ones. Slices of one
run share a pid. Slices of one thread share a tid unless they overlap in time.

# PERFETTO

The output is a Trace message of track events with interned names;
schemas/perfetto.proto has the fields that it uses, which are tested against the
Perfetto library in Chromium. Perfetto 47's trace processor loads it, though no test
runs that. Timestamps are wall-clock nanoseconds since 1970. Pids, tids, the mark
of a partial span, and text that is not UTF-8 are as in Chrome JSON. A process's
rank follows its name, as in "app (rank 3)".

[[ *in the trace*
:[ *in Perfetto*
|  span, instant
:  a slice or an instant on its thread's track
|  activity
:  a slice on a track of its own, under the thread that began it
|  counter
:  a counter track for each name and process; a double if above 2^63-1
|  flow
:  an arrow between the instants trc.flow_out and trc.flow_in
|  metadata
:  debug annotations, with their types; one above 2^63-1 shows as negative

# CSV

The first line has the titles. Rows go thread by thread in the order of their
ends, so a parent follows its children. The bytes do not depend on *-j* or on where
chunks break. Instants and counters have no rows; see *trc-dump*(1).

[[ *column*
:[ *what*
|  id
:  from 1, thread by thread in the order of begins; activities in that of ends
|  parent_id
:  the innermost span around it that has a row; else empty, as for an activity
|  process, pid, rank
:  the rank is empty if there is none
|  thread, tid
:  of an activity, the thread that began it; ids are unique, as in Chrome JSON
|  kind
:  span or activity
|  name
:  its name
|  begin_ns
:  since the trace's start; an activity's can be negative
|  duration_ns, self_ns
:  leaving out a child does not change the self time
|  partial
:  1 if it was not seen whole, else 0
|  metadata
:  a JSON object, {} if there is none

Fields are quoted as RFC 4180 says. A name that starts with =, +, -, @, a tab or a
carriage return gets an apostrophe in front, so that a spreadsheet does not run it.

# CALL TREES

*--pprof*, *--folded* and *--flamegraph* hold the rows of *trc stats --tree*: all
threads together, with activities as roots. Their memory grows with the number of
call paths. Control characters and bytes that are not UTF-8 are shown as escapes,
and the empty name as (unnamed).

pprof and folded stacks carry self times, which their viewers add up. Such a sum
lacks the time of callees that a filter left out; the flame graph's totals have it.

## pprof

Each path is a sample with two values: _calls_, and _time_, which is its self time
in nanoseconds and the default. A value stops at 2^63-1. Calls more than 256 deep
are grouped as if inlined, so that the file grows in step with the depth of
a recursion and not with its square. pprof still shows every level.

## Folded stacks

Each path that has self time is a line: its names from the outermost, joined by
semicolons, then a space and that time in nanoseconds. A semicolon in a name
becomes \\x3b. Every line repeats its callers, so for very deep recursion prefer
*--pprof*.

## Flame graph

A box is as wide as its path's total time. Callees hang below their caller, in the
order of their names. A timer's colour depends only on its name. The file loads
nothing else, and is a plain picture where scripts do not run.

[[ *action*
:[ *effect*
|  hover
:  shows the total time, its share, the self time and the calls
|  click
:  zooms to the box; the top box zooms out
|  arrow keys
:  zoom to the caller, the widest callee, or a neighbour
|  /
:  searches names for a text in any case, and gives the share that matches
|  Escape
:  ends the zoom and the search

At most the 10,000 widest paths are drawn, to a depth of 500. The other callees of
a box share one grey box, such as (12 more). Names are cut at 500 bytes. To see more
of one part, export it with *--under*.

# DOT

Each process is a cluster, and each entity a box with its name, its type, and the
time and number of the spans and activities whose metadata names it. A span
inside another of the same entity adds to the number and not to the time;
activities, and spans of different threads, all add up. The filter decides which
spans count, and *--process* which processes are drawn. A box also has the
attributes _guid_ and _total_ns_, which are exact.

[[ *link*
:[ *arrow*
|  owns
:  with a diamond at the owner
|  executes after
:  dashed
|  consumes data of
:  bold
|  is labelled
:  dotted, to a note with the label

Control characters and bytes that are not UTF-8 are shown as escapes. Text is
wrapped at 80 characters and cut at 800.

# EXAMPLES

```
trc export --chrome app.trc -o app.json
trc export --chrome app.trc --from 2s --to 3s -o second.json.gz
trc export --perfetto app.trc --max-spans 1000000 -o app.pftrace
trc export --csv app.trc -o spans.csv
trc export --flamegraph app.trc -o app.svg
trc export --pprof app.trc -o app.pb.gz && go tool pprof -top app.pb.gz
trc export --dot app.trc | dot -Tsvg -o app.svg
```

# SEE ALSO

*trc*(1), *trc-dump*(1), *trc-filter*(1)
