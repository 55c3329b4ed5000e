trc-check(1)

# NAME

trc-check - hold a run to the budgets in a YAML file

# SYNOPSIS

*trc check* *-c* _YAML_ _FILE_... [*--json*]

# DESCRIPTION

Measures each limit under *budgets:* (*trc.yaml*(5)) on the files, which are read
as one trace and may be summaries. It prints a row for each limit and each timer
that it applies to, with the verdict _kept_, _exceeded_, or _unmatched_ if there is
no such timer; only *count: 0* is then kept. The figures are those of *trc stats* with
the same filter.

If a process died or still runs, and the window reaches its end, a last line says
that the run did not finish. That does not change the exit status, so test the
program's own status too, or *unfinished* in the JSON.

# OPTIONS

*--json*
	Print one JSON object. Each of its *budgets* has name, figure, measured (unless
	no timer matches), budget, verdict and source. Times are nanoseconds. The keys
	about the whole trace are those of *trc-stats*(1).

*trc*(1) gives the options for reading and filtering.

# EXIT STATUS

*0*
	Every budget is kept.

*2*
	Bad usage, a bad budget, or no budget at all.

*3*
	None is exceeded, but the input is damaged, the recorder dropped events, or the
	window reaches into the part of a flight recording that is gone.

*4*
	A budget is exceeded, or is unmatched.

# EXAMPLES

```
budgets:
  - {name: frame, p99: 16ms, max: 33ms}
  - {name: "db.*", count: 500, total: 2s}
```

```
trc check -c trc.yaml game.trc
```

# SEE ALSO

*trc*(1), *trc.yaml*(5), *trc-diff*(1)
