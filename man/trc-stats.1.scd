trc-stats(1)

# NAME

trc-stats - show where the time went

# SYNOPSIS

*trc stats* _FILE_... [*--tree*] [*--by* _WHAT_] [*--sort* _KEY_] [*--top* _N_]
\[*--json*|*--csv*]

# DESCRIPTION

Prints a row for each name of span, and below them the instants and counters.
*trc*(7) defines the figures. _share_ is a row's part of the self time of all
selected spans. _partial_ is shown only if a row has such calls.

On a terminal each table has at most 50 rows, and says how many more there are.
A narrow terminal gets fewer columns. A pipe, a file, JSON and CSV get every row.

# OPTIONS

*--tree*
	A row for each call path, under its caller. The children of a span that is
	left out go under the nearest one that is kept. _share_ is then a row's
	total as a part of that of the outermost rows.

*--by* *thread*|*process*|*arg:*_KEY_
	Split the rows by thread, by process, or by the value of the metadata _KEY_.
	Events without that key have a row of their own, shown as -.

*--sort* _KEY_
	*self*, *total*, *count*, *mean*, *min*, *max*, *stddev*, *p50*, *p90*,
	*p99* or *partial*, largest first, or *name*. The default is *self*, or
	*total* with *--tree*. Instants and counters go by count, or by name.

*--top* _N_
	Only the first _N_ rows of each table, in JSON and CSV too. A tree also
	keeps their callers.

*--json*
	Print one JSON object.

*--csv*
	Print a header and a line for each row.

*trc*(1) gives the options for reading and filtering, and the exit status.

# JSON

Times are integer nanoseconds. _stats.schema.json_, installed in share/trc, is
the JSON Schema.

[[ *key*
:< *value*
|  spans
:  rows of name, count, total_ns, self_ns, min_ns, max_ns, mean_ns, stddev_ns,
   p50_ns, p90_ns, p99_ns, partial
|  instants
:  rows of name, count
|  counters
:  rows of name, count, min, max, mean (over the values, not over time), last
|  duration_ns
:  the length of the trace, or of the window
|  lost
:  events that were dropped, or are missing through damage
|  unmatched_ends
:  ends with no span to close
|  shortened
:  names and metadata that were cut or left out at a limit
|  damaged
:  true if the input was damaged or cut short

Flags add keys to the rows:

[[ *flag*
:< *keys*
|  --by process
:  process, pid
|  --by thread
:  process, pid, thread, tid
|  --by arg:KEY
:  arg, which is null for events without the key
|  --tree
:  for spans: id, parent (an id, or null), depth (from 0); a row follows its
   parent

# CSV

The columns are kind (span, instant or counter), name, the keys that *--by* and
*--tree* add, a span's figures from count to partial, and a counter's min, max,
mean and last. A cell that does not apply is empty. Losses are told only on
standard error.

# EXAMPLES

```
trc stats app.trc --tree --thread 'worker *'
trc stats app.trc --by arg:path --sort p99 --top 10
trc stats app.trc --from -10s --csv > last.csv
```

# SEE ALSO

*trc*(1), *trc*(7), *trc-info*(1)
