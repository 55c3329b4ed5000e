trc-mpi(1)

# NAME

trc-mpi - run trc stats on the ranks of an MPI job

# SYNOPSIS

*mpiexec* *-n* _N_ *trc-mpi stats* _FILE_... [_FLAGS_]

# DESCRIPTION

Takes the flags of *trc-stats*(1) and prints what that prints, from rank 0. Every
rank must see the inputs under the same paths; only rank 0 reads the file of *-c*.
It is built where MPI is found (the Meson option _mpi_), so that *trc* itself needs
none. Notes about the files may come in another order.

Files are dealt out by size. The ranks then pass on what they have found of
processes, threads and names, so all agree on the timeline; each counts its own
events, and the figures are added up a binary tree. Each rank holds the threads of
all, and the chunks of only its own files.

If whole files would leave one rank much more work, as one large file does, or if
two ranks find the same recording, every rank catalogs and checks every file, and
they share out the chunks. The checking takes about 5% of the time of one process,
however many ranks there are, so a large job is better left as a file for each rank.

Rank 0 works alone with *--frames* or *--frame*, if an input is a pipe, and if
ranks that share out chunks see a running program differently.

Without *-j*, the ranks of a host share its cores evenly.

# EXIT STATUS

As for *trc*(1). After a failure on any rank the others finish the step that they
are in, rank 0 prints the message with the file's name, and all end.

# EXAMPLES

```
TRC_OUTPUT=run/app.trc mpiexec -n 4096 ./app
mpiexec -n 64 trc-mpi stats run/ --balance --save run.trc
```

# SEE ALSO

*trc-stats*(1), *trc-performance*(7)
