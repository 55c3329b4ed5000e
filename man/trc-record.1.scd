trc-record(1)

# NAME

trc-record - run a program, and leave one trace of it and its children

# SYNOPSIS

*trc record* [*-o* _OUT_] *--* _PROGRAM_ _ARGS_...

# DESCRIPTION

Each process that uses libtrc records into a temporary folder under *TMPDIR*.
When the program has ended, by a crash or Ctrl-C too, the traces are merged into
_OUT_. If no process recorded, a message says so and _OUT_ is not written.

Descendants that outlive the program get a second to start recording, and are
awaited while any records, or until a signal comes. Signals sent to trc, such as
SIGTERM, are passed on to the program.

# OPTIONS

Each but *-c* is also a key under *record:* in YAML, with an underscore for a
dash. Flags add to the file's lists and replace its single values, and both win
over the variables of *trc*(3), which gives the values.

*-o*, *--output* _OUT_
	The file to write. The default is the program's name with .trc.

*--keep* _SIZE_
	Keep only the newest events of each process.

*--on-full* _WHAT_
	*wait* or *drop*, when a thread's buffer is full.

*--mode* _MODE_
	*trace* or *summary*.

*--level* _N_
	Record events up to this level.

As for the recorder, *--max-depth* _N_ limits the depth, and *--include* _GLOBS_
and *--exclude* _GLOBS_ choose the names that are recorded.

*--meters* _LIST_
	Add readings to each span.

With *-c* _FILE_, the *record:* section of that YAML file is read.

# EXIT STATUS

The program's, or 128 plus the signal that killed it. 127 if it is not found,
126 if it cannot be run, 2 for bad usage, and 1 if _OUT_ cannot be written.

# SEE ALSO

*trc*(1), *trc*(3), *trc.yaml*(5)
