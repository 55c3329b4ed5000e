trc-filter(1)

# NAME

trc-filter - write the part of a trace that a filter keeps

# SYNOPSIS

*trc filter* _FILE_... [_FILTER FLAGS_] *-o* _OUT_

# DESCRIPTION

Writes a trace with the events that the filter keeps, clipped to its window and
renamed. *trc stats* on it gives the same figures as *trc stats* with that
filter on the input, self time included. *trc*(7) says when a second window can
only estimate self time.

The names and metadata of events that are left out, and redacted values, are
nowhere in the output's bytes. The names of the host, program and threads stay,
and so does the record of what the input lacked: dropped events, damage, or the
start of a flight recording.

The output of *--frame* has those frames whole, under their own numbers. With
*--from* and *--to*, it has the frames whose two marks are in the window. A span
that begins in the very nanosecond at which the output starts can be taken for one
that the window has cut, and is then no call of the first frame.

The input may be the trace of a running program, so *--from -10s* takes a
snapshot of its last ten seconds. Without a filter, it does what *trc-merge*(1)
does.

# OPTIONS

*-o*, *--output* _OUT_
	The file to write, as in *trc-merge*(1). It may be an input, and *-* is
	standard output.

*trc*(1) gives the filter flags and the exit status, and *trc.yaml*(5) their
meaning in full.

# EXAMPLES

```
trc filter app.trc --under request --min-duration 10us -o small.trc
trc filter app.trc --redact 'user*' -o shareable.trc
trc filter app.trc --from -10s -o last.trc
```

# SEE ALSO

*trc*(1), *trc.yaml*(5), *trc*(7)
