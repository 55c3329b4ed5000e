trc-export(1)

# NAME

trc-export - write a trace for a viewer

# SYNOPSIS

*trc export* *--chrome* _FILE_... [*-o* _OUT_]

# DESCRIPTION

Writes the files, on one timeline, in another tool's format. It runs on all
cores, in memory that does not grow with the trace. Viewers give up on large
files, so cut a long trace with *--from* and *--to*, or *--min-duration*.

# OPTIONS

*--chrome*
	Trace Event JSON, for Perfetto, chrome://tracing, Chrome DevTools and
	speedscope.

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
|  i
:  an instant
|  C
:  a counter's value

Viewers add _ts_ and _dur_ as doubles, so X events that touch can seem to overlap.
A span is therefore a B and an E if it begins or ends in the same nanosecond as
another event of its thread, if it reaches the edge of a chunk, or if it is
partial. The E of a partial span has *"trc.partial": true* in its _args_.

Metadata is in the _args_ of the X, B or i. A double that is not finite is the
string "NaN", "Infinity" or "-Infinity". A byte of text that is not UTF-8 becomes
the four characters \\x_NN_.

Every pid and tid is unique, and from 1 to 2^31-1. Where real ids collide, the
earliest recording keeps its own and the others get unused ones. Slices of one
run share a pid. Slices of one thread share a tid unless they overlap in time.

# EXAMPLES

```
trc export --chrome app.trc -o app.json
trc export --chrome app.trc --from 2s --to 3s -o second.json.gz
```

# SEE ALSO

*trc*(1), *trc-dump*(1), *trc-filter*(1)
