trc-dump(1)

# NAME

trc-dump - print every event, in time order

# SYNOPSIS

*trc dump* _FILE_... [*--json*] [*--wall*]

# DESCRIPTION

Prints a line for each begin, end, activity, instant and counter value, in time
order across all threads. Ties go to the earlier recording, then to the lower thread
index, and then keep their thread's own order, so *-j* makes no difference.

```
0.000001000  app[4100]/main[4100]  > solve rows=512 path="a.csv"
0.000001250  app[4100]/io[4101]    # queue depth = 3
0.000002000  app[4100]/main[4100]    * cache miss
0.001231000  app[4100]/main[4100]  < solve 1.23 ms
```

A line has the seconds since the trace's start, the process and thread with
their ids, two spaces for each span around the event, and the event. A process
that has a rank starts with it, as in "rank 3 app[4100]".

[[ *mark*
:[ *event*
|  >
:  a begin, with all the span's metadata
|  <
:  an end, with the duration, and "(partial)" if the span was not seen whole
|  ~
:  an activity, at its end, with its duration and metadata
|  \*
:  an instant, with its metadata
|  #
:  a counter's value

An activity stands on the thread that began it, outside that thread's nesting,
and has its own place among ties.

Past 32 spans deep, the depth stands in brackets instead of more spaces. Control
characters and bytes that are not UTF-8 are shown as escapes.

Lines that must wait for other threads take up to 16 MiB of memory. The rest
wait in a temporary file in *TMPDIR*.

# OPTIONS

*--json*
	Print a JSON object on each line, with the keys below.

*--wall*
	Show the wall-clock time in the local time zone, as in
	"2024-05-01 12:00:00.000001000 +0200", instead of the seconds. Each recording
	keeps its own reading of that clock, so two that disagree can seem out of
	order.

*trc*(1) gives the options for reading and filtering, and the exit status.

# JSON

[[ *key*
:[ *value*
|  time_ns
:  nanoseconds since the trace's start
|  wall_ns
:  nanoseconds since the Unix epoch, with *--wall*
|  rank
:  of a process that has one
|  pid, tid
:  as recorded, so different runs may share them
|  thread
:  the thread's name
|  event
:  "begin", "end", "activity", "instant" or "counter"
|  name
:  of the span, instant or counter
|  depth
:  how many spans are around it, selected or not
|  begin_ns
:  on an activity, whose time_ns is its end; it may be negative
|  args
:  the metadata, on a begin, activity or instant that has any
|  value
:  on a counter
|  partial
:  true, on the end of a partial span, and on a partial activity

Text and doubles are written as in *trc-export*(1).

# EXAMPLES

```
trc dump app.trc | less
trc dump app.trc --from -10ms --thread 'worker *'
```

# SEE ALSO

*trc*(1), *trc-export*(1), *trc-info*(1)
