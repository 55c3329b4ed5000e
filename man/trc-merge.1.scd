trc-merge(1)

# NAME

trc-merge - put traces on one timeline, in one file

# SYNOPSIS

*trc merge* _FILE_... *-o* _OUT_

# DESCRIPTION

Writes the recordings of all the files to _OUT_. Chunks are copied without being
decoded, unless a filter is given, which acts as in *trc-filter*(1). Every
command reads several files as one, so merging only serves to have one file.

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

*trc*(1) gives the options for reading and filtering, and the exit status.

# EXAMPLES

```
trc merge client.trc server.trc -o both.trc
trc merge app.*.trc -o ranks.trc
```

# SEE ALSO

*trc*(1), *trc-filter*(1), *trc*(5)
