trc-diff(1)

# NAME

trc-diff - show what changed between runs, and fail on a regression

# SYNOPSIS

*trc diff* _BASE_ _NEW_ [*--tree*] [*--figure* _KEY_] [*--fail-above* _PERCENT_]
\[*--min-share* _PERCENT_] [*--top* _N_] [*--json*|*--markdown*]

# DESCRIPTION

Prints a row for each timer of either side: its total time in _base_ and in _new_,
the _change_, a _verdict_, and the changes of its self time, calls, mean and
percentiles. The largest change of self time comes first, since a caller's total
only repeats the news of what it calls. A last line has the self time of all timers
together.

[[ *verdict*
:< *meaning*
|  slower, faster
:  changed, and with repeated runs by more than their noise
|  noise
:  the interval includes no change
|  same
:  equal to the nanosecond
|  came, went
:  only in _NEW_, or only in _BASE_
|  FAILS
:  slower, past *--fail-above*

The filter applies to each run by itself. Summaries (*trc-stats*(1)) will do in
place of traces, except for *--tree*, and make small baselines to keep.

# RUNS

Each side is a file, which is one run, or a folder of repeated runs. In that folder:

- each file is a run, and so is each folder;
- but files that hold one rank each are parts of runs: by name, the first file of
  each rank makes the first run, the second the second, and so on. Ranks that are
  not equally many, or that stand beside whole runs, are an error.

So a folder with a file for each rank is one run. Merge a run's other processes
into one file, as *trc-record*(1) does, or give it a folder: files that ran at the
same time on one machine, with different timers, are an error. A run that is there
twice, or beside its summary, counts once.

A side's figure is the mean over its runs. A run without the timer counts as 0
for calls, total and self time, and not at all for the other figures.

# NOISE

Calls within one run share its caches, its clock rate and its neighbours, so
only the spread between runs says what chance can do. With three runs or more in
all, each change gets an _interval_; five a side is a good number. With one a side
every difference counts as a change. Among repeated runs, a figure of single calls
that only one run of each side has is noise.

The interval is Student's t for the logarithm of the ratio, with the variance
pooled over both sides. It is widened so that the intervals of all timers that
matter hold together 95% of the time (Bonferroni). A few runs estimate a variance
poorly, so as far as the timers' variances are alike they lend each other degrees
of freedom (empirical Bayes), up to four times a timer's own. That never lowers a
timer's variance below what was seen.

Runs should be independent, and the two sides alike but for the change: alternate
them on one machine. *trc-performance*(7) has the rates of false alarms and misses.

# OPTIONS

*--tree*
	A row for each call path, under its caller, by the change of total time.

*--figure* _KEY_
	Judge *self*, *mean*, *p50*, *p90*, *p99*, *stddev*, *min* or *max* in place of
	*total*. Rows then go by its change, times the calls for a figure of single
	calls. Percentiles are within 1%, so smaller changes of them mean nothing.

*--fail-above* _PERCENT_
	Exit 4 if a timer that matters, or all timers together, is slower by more than
	this, such as 5%, and is not noise. A timer that came counts only through its
	callers and the whole. It is an error if the sides have no timer in common.
	A change that is past the limit but within its noise passes. Such changes are
	counted under the table, and as *undecided* in the JSON.

*--min-share* _PERCENT_
	A timer matters if on either side its total time, or its self time if that is
	judged, is at least this part of all self time. The default is 0.1%.

*--top* _N_
	Only the first _N_ rows, and all that fail. The default is 50 on a terminal and
	in Markdown, and otherwise all.

*--json*
	Print one JSON object, which _diff.schema.json_ describes. Each of its *spans*
	has name, verdict, matters, fails, change, low and high (as fractions, or
	null), and base and new: null, or the figures of *trc stats* and the number of
	runs that have the timer.

*--markdown*
	Print the table for a pull request. Names are cut at 120 bytes.

*trc*(1) gives the options for reading and filtering.

# EXIT STATUS

As in *trc*(1). Input that is damaged, from which the recorder dropped events, or that
is a flight recording whose window reaches into the part that is gone, gives 3 unless
there is a regression all the same, and so never passes.

A run in which a process died, or still runs, gives no such status, though it may look
faster than it is. A line under the table then says that it did not finish, and so do
*base_unfinished* and *new_unfinished* in the JSON. Test those, or the program's own
status.

# EXAMPLES

```
for n in 1 2 3 4 5; do
    trc record -o base/$n.trc -- ./app-before
    trc record -o new/$n.trc -- ./app-after
done
trc diff base new --fail-above 5% --markdown > comment.md
trc diff old.trc new.trc --figure p99 --include 'request*'
```

# SEE ALSO

*trc*(1), *trc-check*(1), *trc-stats*(1)
