trc-export(1)

# NAME

trc-export - write a trace for a viewer

# SYNOPSIS

*trc export* *--*_FORMAT_ _FILE_... [*-o* _OUT_]

# DESCRIPTION

Writes the files, on one timeline, in another tool's format. It runs on all
cores, in memory that does not grow with the trace. Viewers give up on large
files, so cut a long trace with *--from* and *--to*, or *--min-duration*.

# OPTIONS

Give exactly one format.

*--chrome*
	Trace Event JSON, for Perfetto, chrome://tracing, Chrome DevTools and
	speedscope.

*--dot*
	The graph of entities with their times, for Graphviz.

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
:  the name of a process or thread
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
partial. The E of a partial span has *"trc.partial": true* in its _args_.

An activity has the _cat_ "activity" and an _id_ that no other in the file has.
Its e marks it as partial in the same way. One from *trc_add_span*() can begin
before the trace does, and then has a negative _ts_.

A flow has the name and _cat_ "flow", and the program's id as a hexadecimal
string, which keeps all 64 bits. Its ends stand at the times of their marks, for
Perfetto and chrome://tracing to bind to the spans around them, in any process.
Those viewers expect each id to be used once. Chrome DevTools draws no such flows.

Metadata is in the _args_ of the X, B, b or i. A double that is not finite is the
string "NaN", "Infinity" or "-Infinity". A byte of text that is not UTF-8 becomes
the four characters \\x_NN_.

Every pid and tid is unique, and from 1 to 2^31-1. Where real ids collide, the
earliest recording keeps its own and the others get unused ones. Slices of one
run share a pid. Slices of one thread share a tid unless they overlap in time.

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
trc export --dot app.trc | dot -Tsvg -o app.svg
```

# SEE ALSO

*trc*(1), *trc-dump*(1), *trc-filter*(1)
