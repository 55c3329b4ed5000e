trc-performance(7)

# NAME

trc-performance - what trc costs, and how that is measured

# FIGURES

From one run of *./run bench --large*, built with GCC 16, on a two-core AMD EPYC
(Zen 3) virtual machine with Debian 12, where the floor is 23 to 25 ns a span.
Ratios vary by about 0.1 between runs, and by more between processors.

## Recording

[[ *per span*
:< *measured*
:[ *target*
|  caller, flat loop
:  25.5 ns, 1.11x the floor; OTF2 2.09x, LTTng 9.4x
:  1.1x: missed
|  caller, call tree
:  34.9 ns, 1.42x; OTF2 2.79x, uftrace 4.3x, LTTng 9.6x
:  1.1x: missed
|  two arguments, flat
:  45.9 ns, 2.03x
:  1.6x: missed
|  two arguments, tree
:  56.0 ns, 2.26x; OTF2 6.0x, LTTng 10.8x
:  1.6x: missed
|  all CPU, into the file
:  60.9 ns, 2.46x; OTF2 3.3x, uftrace 6.8x, LTTng 10.2x
:  2x: missed
|  all CPU, summary mode
:  57.9 ns, 2.33x
:  1.6x: missed
|  not recording, flat
:  0.31 ns
:  1 ns: met
|  not recording, tree
:  1.02 ns
:  1 ns: missed
|  run-time name
:  1.81x in the tree, 1.28x flat
:  2x: met
|  handle, flat
:  1.06x, and 1.07x from Fortran
:  1.25x: met
|  handle, tree
:  1.44x
:  1.25x: missed
|  instrumented function
:  38.2 ns, 0.37x uftrace's
:  0.5x: met
|  meters
:  cpu 1.08x its system calls, faults 1.12x
:  1.2x: met
|  activity
:  69.0 ns in the tree, 54.1 ns flat
:  -
|  a level that is off
:  9.8 ns
:  -
|  bytes, call tree
:  1.38; after zstd -3, uftrace 8.17, OTF2 8.65, LTTng 8.05
:  a fifth: met
|  bytes, any order
:  1.95; uftrace 9.89, OTF2 8.68, LTTng 8.43
:  -
|  other shapes
:  counters 36 ns, recursion 44, activities 55, 1,000 threads 135, eight arguments 235, 100,000 run-time names 269; C, C++ and static alike
:  -

[[ *per process*
:< *measured*
:[ *target*
|  memory
:  3.2 MiB on 1 thread and 17.4 on 16; 4.2 and 19.0 for 1,000M spans
:  8 + 1 a thread: met
|  start and stop
:  1.16 ms
:  2 ms: met

## Reading

[[ *for 10M spans*
:< *measured*
:[ *target*
|  stats
:  135 ms: 20.3x as fast as uftrace report, 2.01x DuckDB
:  20x, 2x: met
|  stats --tree
:  1.54x the time of plain stats
:  1.5x: missed
|  stats --frames
:  1.27x
:  1.5x: met
|  stats with a filter
:  at worst 1.18x
:  1.5x: met
|  export --chrome
:  371 ms: 28x as fast as uftrace dump --chrome
:  10x: met
|  --csv, --perfetto
:  1.40x and 0.72x the time of --chrome
:  1.5x: met
|  --pprof, --folded, --flamegraph
:  1.05x, 1.04x and 1.12x the time of stats
:  2x: met
|  report
:  2.20x the time of stats, 2.82x with frames, 1.74x for 1,000M spans
:  3x: met
|  its memory
:  28 to 71 MiB; 47 for 1,000M spans
:  128 MiB: met
|  its size
:  1.9 to 2.8 MB; 2.0 for 1,000M spans
:  5 MB: met
|  drawn in
:  0.50 to 0.72 s
:  1 s: met
|  merge
:  1.76x the time of cat
:  2x: met
|  a command's memory
:  4 to 18 MiB; 12 to 40 for 1,000M spans
:  64 MiB: met

[[ *other sizes*
:< *measured*
:[ *target*
|  100 spans
:  1.4 to 2.7 ms for each command
:  5 ms: met
|  10x the spans
:  at worst 10.3x the time
:  11x: met
|  their memory
:  1.12x to 1.59x, which is 1 to 13 MiB more
:  1x: missed
|  a 1% window
:  1% to 3% of the whole's time
:  5%: met
|  other shapes
:  243 of 246 pairs of command and shape; the rest up to 4.5x
:  4x by byte: missed
|  1,000 files
:  1.06x the time of one file, in 13 MiB; 44 MiB with --balance, 48 with --save
:  1.5x, 64 MiB: met
|  saved summary
:  23 KB for 10M spans
:  32 KB: met
|  of longer runs
:  35 KB for 100M spans, and 51 KB for 1,000M
:  32 KB: missed
|  trc-mpi, 2 ranks
:  1.89x as fast as 1 on a folder, and 1.90x on one file
:  1.8x: met

[[ *Chrome JSON*
:< *measured*
:[ *target*
|  stats on 1 GB
:  573 MB/s
:  500 MB/s: met
|  stats on 100 MB
:  5.07x as fast as JSON.parse in Node 26
:  5x: met
|  memory
:  34 MiB; 47 for 5 GB in random order
:  256 MiB: met
|  after import
:  0.49 of gzip's size, over 13 real traces; singly 0.22 to 2.7
:  0.5: met

## An estimate for a cluster

One rank of *trc-mpi* reads 37M spans a second, and two ranks 95% of twice that. At
those rates, 10^12 spans in a file for each rank would take about 29 s on 1,000
cores. This is an estimate from two cores. It needs a file system that gives the
1.4 TB at 50 GB/s; at 10 GB/s, reading them would take over two minutes.

## The gate

In the test suite's seeded simulations of *trc diff --fail-above 5%*, with 5 runs a
side, 50 timers and 3% of noise between runs, under 5% of 200 unchanged pairs raise
an alarm, and over 95% of 200 pairs with one timer 15% slower do. That holds whether
each timer has its own noise or the whole run has one. A few runs that are far off
widen the intervals, and can hide a slowdown.

## Where the missed targets go

Four fifths of the samples in a begin or an end fall on the clock read. In the flat
loop the other 35 or so instructions nearly hide behind it. In the call tree they
do not, since mispredicted calls already take 13 of the floor's 25 ns. A handle
costs the same there as a literal name.

The writer takes 45% of a recording's CPU time: 27% to encode, 12% in zstd and 5% in
the kernel. In summary mode it takes 43%, to pair and count. With two arguments it
needs as long as the caller, so a loop that does nothing but record waits for it.

*--tree* adds into 5,400 rows and their histograms, which do not fit in a core's
cache. Half of its time goes to finding and updating them.

Memory grows with the length because the catalog holds about 1 MB for 100M spans,
and 16 bytes for each frame, and because longer runs fill more of the histograms.

The three slow pairs are *stats --save*, *stats --balance* and *merge* on 100,000
names, where the cost goes by names and not by bytes. Their profiles are flat: the
largest parts, at 10% to 16% each, are fresh pages and cache misses on the rows.

A summary is exact, so it grows with the number of buckets in use and with the
logarithm of their counts. Timers that each spread over five powers of ten pass
32 KB too.

# RUNNING THE BENCHMARK

In a checkout of the source, on a machine that is doing nothing else:

```
./run bench                       # every row
./run bench stats export          # some rows
./run bench --spans 1M --repeats 9
./run bench --large recorder-memory command-memory
```

Each line gives the measured figure, its ratio to what it is compared with, the
target, and _met_ or _MISSED_. The exit status is 1 if a measurement could not be
made; a missed target does not change it. Traces go in a temporary folder, or
under *--scratch* _FOLDER_, and are removed afterwards. The default run needs
about 2 GB there. *--large* adds runs of 1,000M spans to the rows of memory and size,
and needs about 12 GB.

A peer that is not installed is skipped by name.

[[ *peer*
:[ *what it needs*
|  uftrace
:  Debian's uftrace
|  OTF2
:  Debian's libotf2-trace-dev
|  LTTng
:  Debian's liblttng-ust-dev and lttng-tools
|  MPI
:  Debian's mpich and libmpich-dev
|  DuckDB
:  *duckdb* on PATH, or its path in *DUCKDB*

# THE WORKLOAD

One C program is compiled once for each recorder. It makes 10M spans on one
thread, and links trc's shared library.

*The call tree*
	64 functions, each with its own span, stand in six layers: 4 roots, then 12
	in each layer. A function has 4 callees in the next layer. At run time it
	makes from 0 to 3 calls and picks each callee, both at random from a fixed
	seed, so every recorder sees the same calls.

*The tangle*
	The same walk, but any of the 64 functions calls any other. Each name then
	carries 6 bits of information, against 2 in the call tree.

*The flat loop*
	One span in a loop, with no calls and no random numbers.

Times are measured on empty spans, because work hides the latency of a clock
read. Sizes and reading are measured with 0 to 50 ns of random work after each
event, because empty spans have unrealistically regular durations.

The _floor_ is the same program with the least that any tracer does: for each
event, one read of the processor's clock and one store into an 8 KiB ring.

Walking the tree takes time of its own, which the *idle* row shows. The processor
overlaps it with the clock reads, and what remains is in the floor's figure and
in each recorder's, which pulls their ratio towards 1. The flat loop has no such
cost, and is held to the same targets.

# THE ROWS

Each time is the best of 5 runs, each in a new process. The contestants take
turns, so that a slow spell of the machine meets them all; compare figures only
within one row of one run. Sizes and memory come from one run. After each
recording, *trc stats* must count every span, or the row fails.

*caller*, *flat*
	Wall time of the recording thread per span, with any waits for the writer.
	Target: 1.1 times the floor.

*arguments*, *flat-arguments*
	The same with a 12-bit integer and one of eight short strings on each span.
	Target: 1.6 times the floor, which has no arguments.

*cpu*
	User and system time of the whole process and its children per span, from
	start to exit, so with the writer thread and *trc_stop*. Target: twice the
	floor. Of these recorders, only trc compresses.

*name*, *handle*
	The caller's time in the call tree and in the flat loop, with *trc_begin*
	and *trc_end*, which look the name up at every call, or with
	*trc_begin_handle* and *trc_end_handle*. Targets: twice the floor for a
	name, and 1.25 times for a handle.

*fortran*
	The flat loop written in Fortran, with a handle. It is skipped in a build
	without the Fortran module. Target: 1.25 times the floor in C.

*functions*
	The caller's time in the call tree under *trc record* and under uftrace, of
	one program whose 64 functions are built with *-finstrument-functions*. For
	trc it includes loading the recorder and looking up the names. Target: half
	of uftrace's.

*activity*
	As *name*, with an activity in place of each span, ended by the thread that
	began it. No target.

*level*
	The flat loop during a recording, with its span at a level that is off. The
	trace must have no span. No target.

*summary*
	As *cpu*, with *TRC_MODE=summary*. Target: 1.6 times the floor.

*meters*
	The caller's time in the call tree with *TRC_METERS* set to _cpu_ or to
	_faults_, on a twentieth of the spans. It is compared with a program that
	records nothing, and makes that meter's system calls at each begin and end:
	*getrusage*(2), and for _cpu_ *clock_gettime*(2) too. Target: 1.2 times that.

*idle*
	The program with its spans compiled in and no recording under way: the
	whole time of the flat loop, and what the spans add to the call tree.
	Target: 1 ns per span.

*size*, *tangle-size*
	trc's whole file, against a peer's event files after *zstd -3*. Target for
	the call tree: a fifth of uftrace's.

*recorder-memory*
	Peak resident size less that of the untraced program, for a short and a
	long run on 1, 4 and 16 threads. Target: 8 MiB, plus 1 MiB per thread.

*start*
	The first *trc_start* and *trc_stop* of a process, around one span.
	Target: 2 ms.

*stats*
	Wall time of *trc stats*, with its input in the page cache, as for all
	commands. Targets: 20 times as fast as *uftrace report*, and twice as fast as
	DuckDB.

*views*
	Wall time of *trc stats --tree* and *trc stats --frames* on the call tree
	with a frame mark every 1,000 spans. Target: 1.5 times plain *trc stats* on
	the same file.

*export*
	Wall time of *trc export --chrome* and of *uftrace dump --chrome*, each with
	its standard output in a new file of the same folder. Target: 10 times as
	fast.

*call-trees*
	Wall time of *trc export* with *--pprof*, *--folded* and *--flamegraph*, each
	into a new file. Target: twice that of plain *trc stats* on the same trace.

*span-exports*
	Wall time of *trc export --csv* and *--perfetto*, each with its standard
	output in a new file. Target: 1.5 times *--chrome* on the same trace.

*report*
	*trc report* on the call tree, and on the same with a frame mark every 1,000
	spans, with 100,000 names, and on 1,000 threads; with *--large*, also on the
	long trace. Targets: 3 times the wall time of *trc stats* on the same file,
	128 MiB on 2 threads, and 5 MB. Where Chromium and the packages of
	tests/cli/devtools are installed, also the time from opening the file in a
	running browser to the first frame after its scripts. Target: a second.

*merge*
	Wall time of *trc merge* and of *cat* on four recordings that share the
	spans, each into a new file of the same folder. Target: twice the time of
	*cat*.

*files*
	Wall time and peak memory of *trc stats* on a folder of 1,000 recordings of
	100,000 spans, and on one file with as many; also with *--balance*, with
	*--save*, and from that summary. Targets: 1.5 times the one file's time for the
	plain command, and 64 MiB.

*saved-size*
	The file that *--save* makes of the workload's 64 timers. Target: 32 KB.

*mpi*
	Wall time of *mpiexec* with *trc-mpi stats -j 1*, start-up included, on that
	folder and on that one file. Target: 1.8 times as fast on 2 ranks as on 1.

*command-memory*
	Peak resident size of each command with *-j 2*. Target: 64 MiB at any
	length.

*json*
	*trc stats* on trc's own Chrome export of the workload, at about 1 GB and
	100 MB. On the smaller, Node only reads the file and calls JSON.parse.

*json-memory*
	*trc stats* on 50 MB of JSON, and with *--large* on 5 GB, which needs about as
	much again under *TMPDIR*. The spans are on 16 threads, a quarter of them as a
	B and an E and the rest with a nested argument. The file is made of shuffled
	blocks that each cover the trace's whole time.

*json-size*
	*trc import* on each .json and .json.gz file in the folder that the variable
	*JSON_TRACES* names, against the file as it is if gzipped, and else after
	gzip -6. The target is for the sums. Each process and thread costs a few
	hundred bytes, so a small file with many of them grows.

*ways*
	The caller's time per event, worst first, in programs of other shapes with a
	fifth of the spans: two nested spans; 100,000 names made at run time; 1,000
	threads, with their creation; recursion 10,000 deep; eight arguments, two of
	them new strings; counters; and overlapping activities. Each is built as C with
	the shared and the static library, and as C++.

*shapes*
	Every command's wall time per event on those traces, worst first, with its
	output thrown away. There are two more: imported spans of milliseconds, and
	every function call of zlib's example _enough.c_, if that is installed. Target:
	per byte of *zstd -dc*, 4 times the cost of the same command on the call tree.

*growth*
	Every command on the call tree, and on ten times as much. Targets: 11 times the
	time, and no more memory.

*small*
	Every command on 100 spans. Target: 5 ms.

*window*
	A hundredth of the time of the larger of those traces, from its middle.
	Target: 5% of the time that the whole takes.

*filters*
	*trc stats* with each kind of filter, on the call tree and on the trace with
	eight arguments. Target: 1.5 times plain *trc stats*.

# HOW THE PEERS ARE RUN

*uftrace*
	The 64 functions, and no others, are built with *-finstrument-functions* and
	run under *uftrace record --no-libcall --no-event*. That way of tracing has
	no arguments and no spans within a function, so uftrace is absent from the
	rows that need them.

*OTF2*
	Its event writer is called directly, with the floor's clock. Names and
	strings are passed as ready-made references, and no definitions are written.

*LTTng*
	A tracepoint marks each begin, with a 16-bit number for the name, and each
	end. Every run has a session daemon of its own, with no kernel tracing and a
	channel of eight 1 MiB sub-buffers that blocks instead of losing events. The
	daemons' CPU time counts, their start-up included. A benchmark run by root
	runs LTTng as _nobody_, to stay apart from the system's daemon.

*DuckDB*
	It reads a Parquet file of spans that are already paired, and computes each
	name's count, sum, minimum, maximum, mean, deviation and exact 50th, 90th and
	99th percentiles. It computes no self time. trc's percentiles are within 1%.

# SEE ALSO

*trc*(1), *trc*(3), *trc*(5), *trc*(7)
