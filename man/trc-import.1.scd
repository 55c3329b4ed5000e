trc-import(1)

# NAME

trc-import - convert Chrome JSON, so that it is read only once

# SYNOPSIS

*trc import* _FILE_... *-o* _OUT_

# DESCRIPTION

Every command reads Chrome JSON, plain, gzipped or compressed with zstd, and
tells it by its content. Each converts it anew, in a temporary file under
*TMPDIR*. *trc import* keeps the result. It takes the filters of *trc*(1).

# OPTIONS

*-o*, *--output* _OUT_
	Write to _OUT_. *-* is standard output.

# HOW EVENTS ARE READ

Times are exact decimals. A span begins at _ts_ and ends at _ts_ + _dur_, each
rounded half away from zero to a nanosecond. The trace starts at its first
event, and _baseTimeNanoseconds_ places it on the wall clock. _distributedInfo_
gives its rank. Events may come in any order; ties keep the file's.

[[ *phase*
:[ *becomes*
|  X
:  a span; with no _dur_ or a negative one, a partial span
|  B, E
:  a span. E closes the innermost open B of its thread, whatever its name. A B alone is partial, and an E alone is counted.
|  b, e and S, F
:  an activity, paired by _cat_, _scope_ and _id_ or _id2_. An end that directly follows a begin of its name and thread takes that. Others take the latest begin, and prefer their own name and then their own process.
|  i, I, R, n
:  an instant
|  C
:  a counter for each argument, named "_name_ _id_ _key_"; the key "value" is left out
|  s, t, f, and _bind_id_
:  flows, which lead only within their file unless trc exported them
|  M
:  the name of a process or thread

Of two spans that begin together, the longer is the parent. A span that overlaps
another without nesting keeps its times and becomes an activity.

5 and "5" are the same thread. A pid or tid that is no number from 0 to 2^32-1
shows as 0, and serves as the name unless the file gives one.

The keys of nested arguments are joined with dots, so *--by arg:data.url* works.
An array stays as its text. The category is the argument _trc.category_, which
*trc export --chrome* turns back into _cat_.

Whatever is skipped is counted by phase in a note: samples, object snapshots,
memory dumps, the steps of async events, and other metadata events. Thread
times (_tts_) and colours are not kept.

# DAMAGE

An array that is left open, commas missing or to spare between events, a byte
order mark, NaN, raw control characters and invalid UTF-8 are all normal. A file
that is cut short in an event or broken in the middle gives its other events,
the byte offset of the trouble in the uncompressed text, and exit status 3.

# LIMITS

[[ *what*
:[ *limit*
|  one event
:  16 MiB
|  nesting
:  256 levels
|  distinct names, keys and threads
:  1,048,576, and 64 MiB of text

Memory does not grow with the number of events, which are sorted in temporary
files. Each JSON input holds one descriptor.

# EXAMPLE

```
trc import app.json -o imported.trc
```

# SEE ALSO

*trc*(1), *trc-export*(1), *trc*(5)
