trc-record(1)

# NAME

trc-record - run a program, and leave one trace of it and its children

# SYNOPSIS

*trc record* [*-o* _OUT_] -- _PROGRAM_ _ARGS_...

# DESCRIPTION

Each process that links libtrc records to a folder under *TMPDIR*. When
_PROGRAM_ has ended, however it did, their traces become one file. SIGINT,
SIGTERM, SIGHUP, SIGQUIT, SIGUSR1 and SIGUSR2 are passed on to it.

If children still record a second after that, *trc record* waits for them.
Ctrl-C stops the waiting, and keeps the trace so far.

# OPTIONS

All but *-o* and *-c* set the variable of *trc*(3) with the same name, and each
is a key of the *record:* section of *trc.yaml*(5). Flags add to the file's
lists and replace its single values.

*-o*, *--output* _OUT_
	The default is the program's name with .trc.

*-c*, *--config* _FILE_
	Read the *record:* section of _FILE_.

*--keep* _SIZE_
	Keep only the newest events of each process.

*--on-full* *wait*|*drop*
	What a thread does when its buffer is full.

*--mode* *trace*|*summary*
	Every event, or each timer's figures.

*--level* _N_, *--max-depth* _N_
	Record up to this level, and down to this depth.

*--include* _GLOBS_, *--exclude* _GLOBS_
	Record only these names, and not those.

*--meters* _LIST_
	Add readings to each span.

# EXIT STATUS

The program's, or 128 plus the signal that killed it. 127 if it was not found,
and 126 if it could not be run. 2 for bad usage, and 1 if the trace could not be
written; the processes' own traces then stay, and a message says where.

# EXAMPLE

```
trc record -o run.trc --meters cpu -- sh -c './app; ./app'
```

# SEE ALSO

*trc*(1), *trc*(3), *trc.yaml*(5)
