trc-merge(1)

# NAME

trc-merge - put traces on one timeline, in one file

# SYNOPSIS

*trc merge* _FILE_... *-o* _OUT_ [*--align* _NAME_ [*--json*]] [*--shift* _WHO_=_TIME_]...

# DESCRIPTION

Writes the recordings of all the files to _OUT_. Chunks are copied without being
decoded, unless a filter is given, which acts as in *trc-filter*(1). Every
command reads several files as one, so merging serves to have one file, or to
correct clocks.

Recordings from one boot of one machine are placed by its monotonic clock.
Others are placed by the wall clock, so they agree as well as those clocks did.
Equal pids and thread ids of different recordings stay apart.

A recording that is given twice counts once, with a note. Different slices of
one recording, made by *trc filter*, all count, beside each other or beside the
original: where they overlap, events count twice.

A live file's events are included. If an input is damaged, what is whole is
written, and commands that read _OUT_ exit 3 too; *trc-recover*(1) clears that.

# OPTIONS

*-o*, *--output* _OUT_
	The file to write, which may be an input. It is written under a temporary
	name and renamed, so a failure leaves the old one whole. *-* is standard
	output, unless that is a terminal.

*--align* _NAME_
	Take the _k_-th end of the span or instant with exactly this name, such as a
	barrier or an all-reduce, as simultaneous in all processes; see ALIGNMENT.

*--shift* _WHO_=_TIME_
	Move recordings by hand, later or, if _TIME_ is negative, earlier. _WHO_ is an
	input's path or file name, *rank:*_N_, *pid:*_N_, a program's name or a
	folder of inputs. It may be repeated, and adds to *--align*.

*--json*
	Print the offsets of *--align* as one JSON object. Each of its *offsets* has
	rank (or null), process, pid, file, offset_ns, marks, median_error_ns and
	max_error_ns.

*trc*(1) gives the options for reading and filtering, and the exit status.

# ALIGNMENT

The lowest rank, or else the earliest process, stays where it is. Each other is
moved by the median of the differences between its marks and that one's, so up to
half of the rounds may be held up without harm. The offsets are printed with the
error that remains between marks, which includes the drift of the clocks. They go
to standard error if _OUT_ is standard output.

The processes of one rank on one host, and those of one imported file, move
together, by the marks of the lowest pid that has any. A process without _NAME_ is
an error; *--process* can leave it out. So is a flight recording whose start is
gone. Partial spans are no marks. If the processes differ in their number of marks,
those are paired from the first, with a note.

Marks are found after renaming, whatever else the filter says. A time window counts
on the new timeline. The offsets are stored in _OUT_, and no event is changed.

# EXAMPLES

```
trc merge client.trc server.trc -o both.trc
trc merge run/ --align MPI_Barrier -o ranks.trc
trc merge rank*.pt.trace.json --align nccl:all_reduce -o ranks.trc
trc merge client.trc server.trc --shift server.trc=-1.5ms -o both.trc
```

# SEE ALSO

*trc*(1), *trc-filter*(1), *trc*(5)
