trc-info(1)

# NAME

trc-info - list processes, threads, counts and spans still open

# SYNOPSIS

*trc info* _FILE_... [*--json*]

# DESCRIPTION

Prints each process with its threads and their counts, and then the totals and
the size of the files. Slices of one run show as one process.

A thread has its index, its kernel id, its *pthread_t*, the id that NVIDIA's CUPTI
reports (the low half of that), its name, and whether it ended before the
recording did. Activities count as spans of the thread that began them.

Where a process has them, its number of entities, the recorder's measured cost
per span, and the meters that its machine lacked are shown too. A recording made
in summary mode says so, and its counts are those of its timers; a filter can
select these only by name, thread and process.

For each thread it also prints the spans and activities still open at its end,
with their metadata and how long they have been open. For a program that hangs or has died,
that is where it stands. Of a very deep stack, only *--json* has the middle. With
*--to*, it prints the spans open at that time.

Without a filter the counts come from the index, and a chunk is decoded only if it
leaves spans or activities open, or mixes the activities of several threads. With a
filter, they count what it keeps.

A process has one of these endings:

[[ *ending*
:[ *meaning*
|  stopped
:  the recording was stopped, or the program exited
|  running
:  the program is still recording
|  died
:  the program ended without stopping the recording
|  failed
:  an error, such as a full disk, stopped the recorder
|  cut short
:  the file has no end, and no live file says why

Losses are shown where there are any:

[[ *count*
:[ *meaning*
|  lost
:  events that the recorder dropped, or that were in damaged chunks
|  unmatched ends
:  ends with no span to close
|  shortened
:  names and metadata that were cut or left out at a limit
|  misuses
:  calls with an unknown handle, second ends, and the like

# OPTIONS

*--json*
	Print one JSON object, as below.

*trc*(1) gives the options for reading and filtering, and the exit status.

# JSON

The _counts_ are the keys spans, instants, counters, lost, unmatched_ends, shortened
and misuses.

[[ *object*
:[ *keys*
|  the whole
:  processes, the _counts_, entities, duration_ns (within the time window), bytes
|  a process
:  name, pid, host, rank (or null), start_wall_ns, duration_ns, clock, ending, unavailable_meters (a list), entities, live_file, threads
|  a thread
:  index, tid, pthread, cupti_id, ended, name, the _counts_, open (outermost first), open_activities (oldest first)
|  an open span or activity
:  name, begin_ns (since the trace's start), args

The clock is "tsc", "generic timer" or "system". live_file is false for a
recording made from plain memory, which loses its newest events in a crash. A
process that failed also has errno, and one that kept only its newest events has
*"flight_recording": true*. One made in summary mode has *"summary": true*, and one
whose recorder measured its cost per span has span_cost_ps.

# EXAMPLES

```
trc info app.trc
trc info app.trc --to 2s --thread 'worker *'
```

# SEE ALSO

*trc*(1), *trc-dump*(1), *trc-stats*(1)
