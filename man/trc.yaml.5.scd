trc.yaml(5)

# NAME

trc.yaml - what trc selects, renames, redacts and checks

# SYNOPSIS

*trc* _COMMAND_ *-c* _trc.yaml_ _FILE_...

```
filter:
  include: ["net.*", "db.*"]
  exclude: ["net.poll"]
  threads: ["worker *"]
  processes: ["server"]
  under: ["request"]
  where: ["bytes >= 4096", "path ~ *.png"]
  min_duration: 10us
  max_depth: 8
  from: 2s
  to: 5s
rename:
  - {match: '^ProfilerStep#[0-9]+$', to: ProfilerStep}
redact: ["path", "user*"]
budgets:
  - {name: frame, p99: 16ms}
```

# DESCRIPTION

The file is read only when *-c* names it. Every key is optional, and all but
*budgets* have a flag (see *trc*(1)). Flags add to the file's lists and replace its single values.

A trace goes through these steps, in order:

. Names are changed by *rename*, so *include*, *exclude* and *under* see the new
  names.
. Spans are clipped to the time window, so adjacent windows add up to the whole.
. Self time is computed, so leaving a span out never changes another's figures.
. Events are selected by the other keys of *filter*.
. Metadata is removed by *redact*, so *where* can test a key that is redacted.

# FILTER

An event is kept if every key that is given holds. *min_duration* applies to
spans only; the other keys apply to instants and counters too. An empty list is
the same as none.

*include*: globs
	The event's name matches one of them.

*exclude*: globs
	Its name matches none of them. What is inside an excluded span stays.

*threads*: globs
	Its thread's name or kernel id matches one of them.

*processes*: globs
	Its program's name or pid matches one of them.

*under*: globs
	It is a span whose name matches one of them, or is inside such a span.

*where*: conditions
	Its own metadata meets all of them.

*min_duration*: duration
	The span lasts at least this long, after clipping to the window.

*max_depth*: whole number from 1
	It is at most this deep. 1 keeps the outermost spans. Spans that are left
	out still count as levels.

*from*, *to*: duration, which may be negative
	The window is [from, to), counted from the trace's start or, if negative,
	back from its end. If both have the same sign, *from* must be the earlier.

*frame*: _N_ or _N_.._M_
	The window is that frame, or those frames with both ends, counted from 1. A
	frame that the trace lacks is an error, and so is *from* or *to* beside it.

# RENAME

Each rule has *match*, a POSIX extended regular expression (see *regex*(7)), and
*to*. The first rule that matches a name wins, and its first match is replaced;
use *^* and *$* to replace the whole name. Rules from flags come after the
file's. In *to*, \\1 to \\9 are the groups, \\0 is the match and \\\\ is a
backslash. Expressions match bytes, not UTF-8 characters. There is no \\d: write
*[0-9]*. An expression can't refer back to its own groups, and can have at most
1,000 parts once its repeats are written out.

```
rename:
  - {match: '#[0-9]+$', to: ''}
  - {match: '^([a-z]+)::.*', to: '\\1'}
```

# REDACT

Metadata whose key matches one of these globs is left out. Its event stays.
So does the number of a frame's mark.

# BUDGETS

*budgets:* is a list of limits for *trc-check*(1). Each item has a *name*, which is a
glob, and one or more of *count* (a whole number), *total*, *self*, *mean*, *p50*,
*p75*, *p90*, *p95*, *p99*, *p99.9* and *max* (durations). Each timer that the glob
matches, after renaming and filtering, may reach each limit and not pass it. *count*
holds instants too, and *count: 0* says that there must be none.
Percentiles are within 1%.

# RECORD

*record:* holds the settings of *trc-record*(1), which lists them. That command
uses no other section, and other commands check only this one's keys.

```
record: {level: 2, meters: [cpu]}
```

# GLOBS

A glob matches the whole text, and letter case counts.

\*
	Any text, dots and slashes included.

?
	One UTF-8 character, or one byte that is not UTF-8.

\[abc] [a-z] [[:digit:]] [!a-z] [^a-z]
	One character that is in the set or, after ! or ^, is not. Classes are
	ASCII. A [ that never closes stands for itself.

\\
	The next character stands for itself.

A glob also matches its own spelling, so a name such as _grid[3]_ can be pasted
as it is. Commas and braces are plain characters.

# CONDITIONS

A condition is _KEY_ _OP_ _VALUE_, or _KEY_ alone, which holds if the event has
that key. An event without the key meets no condition, not even one with *!=*.
Spaces around _OP_ are optional.

*=* *==* *!=*
	A text value is compared with _VALUE_ as text, a number as a number, and a
	bool with *true* or *false* in any letter case. *= nan* finds NaN.

*<* *<=* *>* *>=*
	_VALUE_ must be a number. These never hold for text, a bool or NaN.

*~* *!~*
	_VALUE_ is a glob. Numbers and bools are matched by their spelling, as in
	*status ~ 5??*.

Numbers are written like 4096, -0.5, 1e9, 0xff or inf. Signed, unsigned and
floating values compare exactly over all 64 bits; against a floating value, 0.1
means the nearest double.

_KEY_ and _VALUE_ may stand in single or double quotes, which have no escapes
and do not change the type. Quotes are needed for empty text, for spaces at its
ends, for an operator in a key, and for text that looks like two conditions.
Conditions cannot be joined with && or ||: give several, all of which must hold.

# DURATIONS

A decimal number and a unit, with or without a space: *10ms*, *1.5 s*. The units
are *ns*, *us* or *µs*, *ms*, *s*, *min* and *h*, in any letter case. They may
be spelled out (*msec*, *milliseconds*, *hours*). Only 0 needs no unit. The
value is exact, and must be a whole number of nanoseconds, at most 2^61
(73 years).

# YAML

- The file is UTF-8, or UTF-16 with a byte order mark, with any line ends.
- Keys may be in any letter case, with - for \_. An unknown or repeated key is an
  error.
- A single item may stand where a list is expected.
- A key with no value, or with *null*, is the same as no key. An empty file keeps
  everything.
- Values are read as they are written: _no_ and _007_ are names.
- Text that starts with \*, ! or & needs quotes, and a backslash needs single
  quotes. Aliases, anchors, tags and a second document are errors.
- The file may hold 1 MiB, nested 16 levels deep.

An error names the file and line, and *trc* exits with status 2.

_config.schema.json_, installed in share/trc, is a JSON Schema with which editors
complete and check the file. It knows each key by its usual spelling only. For
editors that use yaml-language-server, start the file with:

```
# yaml-language-server: $schema=/usr/local/share/trc/config.schema.json
```

# SEE ALSO

*trc*(1), *trc-filter*(1)
