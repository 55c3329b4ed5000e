trc-import(1)

# NAME

trc-import - convert Chrome JSON, so that it is read only once

# SYNOPSIS

*trc import* _FILE_... *-o* _OUT_

# DESCRIPTION

Every command reads Chrome JSON, plain, gzipped or compressed with zstd, and
tells it by its content. Each converts it anew, in a temporary file under
*TMPDIR*. *trc import* keeps the result. It takes the filters of *trc*(1), and
compresses harder than the others do. JSON is read on all cores, and the result
is the same on any number of them.

# OPTIONS

*-o*, *--output* _OUT_
	Write to _OUT_. *-* is standard output.

# HOW EVENTS ARE READ

Times are exact decimals. A span begins at _ts_ and ends at _ts_ + _dur_, each
rounded half away from zero to a nanosecond. The trace starts at its first
event. _baseTimeNanoseconds_, or clang's _beginningOfTime_, places it on the wall
clock, and _distributedInfo_ gives its rank. Events may come in any order; ties
keep the file's.

Several documents in one file, as *cat*(1) makes them, are one trace with the base
time and rank of the last that has them. A note says if those differ.

[[ *phase*
:[ *becomes*
|  X
:  a span; with no _dur_ or a negative one, a partial span
|  B, E
:  a span. E closes the innermost open B of its thread, whatever its name. A B alone is partial, and an E alone is counted.
|  b, e and S, F
:  an activity, paired by _cat_, _scope_ and _id_ or _id2_. An end that directly follows a begin of its name and thread takes that. Others take the latest begin, and prefer their own name and then their own process.
|  i, I, R
:  an instant
|  n, T, p, N, O, D, P, v, V, c, (, )
:  an instant too: async steps, objects, samples, memory dumps, clock marks and contexts
|  C
:  a counter for each argument, named "_name_ _id_ _key_"; the key "value" is left out
|  s, t, f, and _bind_id_
:  flows, which lead only within their file unless trc exported them
|  M
:  the name or sort index of a process or thread, or the labels of a process

Of two spans that begin together, the longer is the parent. A span that overlaps
another without nesting keeps its times and becomes an activity.

5, 5.0 and "5" are the same thread. A pid or tid that is no number from 0 to 2^32-1
shows as 0, and serves as the name unless the file gives one.

Whatever is skipped is counted in a note: events of other phases, other metadata
events, counters with no arguments, and their values that are no numbers. A file's
_stackFrames_, _samples_ and _systemTraceEvents_ are skipped with a note too, and
with them the _sf_ of events.

# ARGUMENTS AND OTHER FIELDS

The keys of nested objects are joined with dots, so *--by arg:data.url* and
*--where 'data.size > 9'* work. An array, an empty object, null and a number too
big for 64 bits stay as their text. So do all nested objects of an event that
would have more than 400 values. The arguments of an end join those of its begin.

The rest of an event is kept under reserved keys:

[[ *key*
:[ *holds*
|  trc.category
:  _cat_
|  trc.event.FIELD
:  any other field, such as _id_, _s_, _tts_, _tdur_ or _cname_; the _name_ of a flow; and _ph_, unless it is X, B, C or i
|  trc.end_tts
:  the _tts_ of an end
|  trc.series, trc.same_event
:  the key of a counter's value, and that it shared an event with the counter before
|  trc.path.KEY
:  for a key with dots of its own: KEY with an underscore for each. If a nested key is spelled the same, the later one ends in ~ and a number.
|  trc.text.KEY
:  that the value is a string, though it looks like an array, an object, null or a huge number

# WHAT AN EXPORT GIVES BACK

*trc export --chrome* turns all of that back into the events, fields and nested
arguments that it came from, also after *trc filter*. These things differ:

- Times count from the first event, which _baseTimeNanoseconds_ makes up for.
- A span may change between an X and a B with an E. One that overlapped another
  is a b with an e. What never ended gets an end that is marked as partial.
- The arguments of an end stand on its begin, and it has no other fields but _tts_.
- Pids and tids are replaced as *trc-export*(1) says. Flows get new ids, and so do
  async events if the export holds several files.
- A counter's value is a number, even if it was a string. NaN, Infinity and bytes
  that are not UTF-8 become text, since viewers refuse them.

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
|  values of one event
:  1,024, and 48 fields beside the usual ones; more are counted
|  the counters of one event
:  64 times its size, with its name and fields on each; more are counted
|  spans open at once on a thread, or with one async id
:  500,000
|  a name or a key
:  1 MiB; longer ones are cut short and counted
|  the name of a process, and its labels
:  255 bytes each
|  distinct names, keys and threads
:  1,048,576, and 64 MiB of text

Memory does not grow with the number of events, which are sorted in temporary
files.

# EXAMPLE

```
trc import app.json -o imported.trc
```

# SEE ALSO

*trc*(1), *trc-export*(1), *trc*(5)
