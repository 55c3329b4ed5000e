trc-report(1)

# NAME

trc-report - draw the run as one HTML page

# SYNOPSIS

*trc report* _FILE_... *-o* _OUT_ [*--base* _OLD_]

# DESCRIPTION

Writes one page that opens offline, asks the network for nothing, and can be
attached to a bug. It stays within 5 MB however long the trace is, and says what
it folded to fit. Its figures are those of *trc-stats*(1) with the same filter.

The page has the files' paths as you gave them, and the metadata of each timer's
slowest calls. Leave keys out with _redact_; see *trc.yaml*(5).

# OPTIONS

*-o*, *--output* _OUT_
	Write the page to _OUT_, or with *-* to standard output. The file appears
	only once it is complete.

*--base* _OLD_
	Show what changed since _OLD_, which is a run or a folder of repeated runs, as
	in *trc-diff*(1). The filter applies to it too. Its damage also makes the exit
	status 3. Comparing takes the memory that *trc diff* does, and reads _OLD_
	twice.

*trc*(1) gives the options for reading and filtering, and the exit status.

# THE PAGE

It follows the system's light or dark mode, and Tab reaches every control. A
timer has one colour throughout, given by its rank in self time. A section
appears only if the trace has something for it. A summary gives the top, the
timers with their histograms, and the ranks.

## The top

The timers with the most self time, and beside them what limits trust: damage,
lost events, partial spans, and timers of which recording took over 10%.

## Changes

With *--base*, the largest changes of self time, with the verdicts of
*trc diff --figure self*: those of the timers in the table, and of up to 100 that
are small or gone. The table gains the changes of self and total time. The flame
graph's boxes are red where a path's total grew and blue where it shrank, at full
strength from 50%; a checkbox brings back the timers' colours. A summary will do
as _OLD_ for all but the flame graph.

## Timeline

Each thread has a lane, with a row for each depth. A process's activities share
one. The longest spans are drawn exactly. Where any are missing, or rows are
hidden, a strip ends the lane: in each bin of time, its height is how busy the
thread was, rounded up, and its colour is the timer that was innermost for
longest. A left-out span's time goes to the kept span around it. For activities
the height is how many ran at once, and the colour is the timer with the most time
among those that end in the bin and the oldest that goes on.

Counters are plotted beneath, one for each process. Where a point stands for
several values it keeps their extremes. Values that are not finite are skipped.

Below that is the *trc export* command for the selection, or else for the view.
It reads all of that range, without the report's filter or redactions.

[[ *action*
:[ *effect*
|  drag, or click a span
:  selects a range
|  double click, Enter
:  zooms to the selection
|  Ctrl-scroll, pinch, + -, w s
:  zooms
|  Shift-drag, Shift-scroll, left and right, a d
:  pans
|  Escape
:  shows the whole run
|  click a lane's name
:  shows or hides its rows

## Frames

Each bar stacks the self time of all threads in one frame. Where that differs from
the frame's duration, a line marks the duration. A bar that stands for several
frames shows the slowest of them, so a spike is never averaged away. A click, or
the arrow keys and Enter, shows a frame in the timeline. The five slowest are
listed with the timers that grew. If several processes have frames, choose one
with *--process*.

## Timers

A heading sorts, and the field searches names. A row opens to show the timer's
histogram and its five slowest calls, each of which leads to its place in the
timeline. Above 64 ns the histogram's axis is logarithmic. Its heights go by the
square root of the count, so that rare durations show.

## Flame graph

It works as the one in *trc-export*(1) does.

## Ranks

With several ranks, a heat map has each timer's self time on each. Red is above
the timer's mean over all ranks and blue is below it, at full strength from 50%.

# LIMITS

[[ *part*
:[ *at most*
:[ *beyond that*
|  exact spans
:  80,000, or what fits in 5 MB
:  the shortest are only in strips
|  lanes
:  1,024, of 200 rows
:  threads with the fewest events share one
|  bins of a lane
:  16,384, down to 300 for 1,024 lanes
:  they widen
|  counters
:  32 plots, with 8,000 points in all
:  the first by name are plotted
|  timers in the table
:  1,000
:  those with the most self or total time
|  named timers
:  4,095, and 300 KB of names
:  the rest are grey in the timeline
|  call paths
:  1,200, to a depth of 500
:  the rest share grey boxes
|  frames
:  600 bars of 16 timers
:  a bar is the slowest of several
|  heat map
:  20 timers, fewer past 1,000 ranks; 128 columns
:  a column is the slowest of several

Names are cut at 300 bytes, and at 150 in the flame graph. A call's metadata is cut
at about 600 bytes, or sooner if many calls have some. Only text that is mostly
escapes can take a page past 5 MB.

The trace is read once, on all cores, in memory that does not grow with its
spans. It is read a second time if it has more than 4,000 names, 30,000 call
paths, or 20,000 pairs of name and rank; the first pass then finds the ones that
matter. Paths are found by sampling the stacks, so a narrow one can be missed, but
the figures of those shown are exact. Frames take 16 bytes each and a pass before,
as in *trc-stats*(1), and one more with *--from* or *--frame*.

# EXAMPLES

```
trc report app.trc -o app.html
trc report run/ --exclude 'PyTorch Profiler*' -o run.html
trc report game.trc --frame 900..1000 -o hitch.html
trc report new.trc --base old.trc -o changes.html
```

# SEE ALSO

*trc*(1), *trc-stats*(1), *trc-diff*(1), *trc-export*(1)
