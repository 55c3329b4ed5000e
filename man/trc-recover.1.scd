trc-recover(1)

# NAME

trc-recover - fold a crashed or damaged trace into one clean file

# SYNOPSIS

*trc recover* _FILE_ *-o* _OUT_

# DESCRIPTION

Writes every whole chunk of _FILE_, and the events in _FILE_.live, as one
finished trace with an index. Every command reads those two files by itself;
recover them to keep the trace, to send it, or to read it without *trc*. The
live file is not removed.

_OUT_ still shows that the program died, and its open spans as partial. It is
not marked as damaged, so commands read it with exit status 0 and count the
events that are known to be missing as lost. What followed the cut of a file
that was cut short is not known, and _OUT_ does not count it. A recording that a
write error stopped keeps that error, and exit status 3.

# OPTIONS

*-o*, *--output* _OUT_
	The file to write, as in *trc-merge*(1). It may be the input, and *-* is
	standard output.

It takes no filter. *trc*(1) gives the flags of every command.

# EXIT STATUS

As in *trc*(1). With 3, the input was damaged and _OUT_ was written.

# EXAMPLES

```
trc recover app.trc -o crash.trc
trc recover app.trc.old -o previous.trc
```

# SEE ALSO

*trc*(1), *trc-verify*(1), *trc*(7)
