trc(1)

# NAME

trc - summarise, filter, merge and export traces

# SYNOPSIS

*trc* _COMMAND_ [_FLAGS_] _FILE_...

*trc help* [_COMMAND_]

*trc --version*

# DESCRIPTION

*trc* reads the traces that programs record with libtrc. Several files are read
as one trace, on one timeline, and *-* is standard input. Data goes to standard
output and messages to standard error.

A folder stands for the traces in it: files named \*.trc or with a trace's header,
or if there are none, those named \*.json, \*.json.gz and \*.json.zst. A message
tells of JSON that is left out; name the files to read both kinds. Hidden files,
\*.old, \*.tmp and the folders in it are left out. There may be more files than a
process can have open.

Flags may stand before or after the files, and *--* ends them. A value follows
its flag as the next word or after *=*, and may start with a dash:
*--from -10s*. Of a flag that takes one value, the last holds.

# COMMANDS

*stats*
	Where the time went, by name. See *trc-stats*(1).

*diff*
	What changed between runs. See *trc-diff*(1).

*check*
	Holds a run to its budgets. See *trc-check*(1).

*report*
	Draws the run as one HTML page. See *trc-report*(1).

*info*
	Processes, threads, time range, counts and losses. See *trc-info*(1).

*dump*
	Every event, in time order. See *trc-dump*(1).

*filter*
	Writes a smaller trace. See *trc-filter*(1).

*merge*
	Puts traces in one file, and aligns their clocks. See *trc-merge*(1).

*export*
	Writes a trace for a viewer. See *trc-export*(1).

*verify*
	Checks files and lists their damage. See *trc-verify*(1).

*import*
	Converts Chrome JSON, which every command also reads as it is. See *trc-import*(1).

*recover*
	Makes a clean file of a crashed or damaged one. See *trc-recover*(1).

*record*
	Runs a program, and leaves one trace of it and its children. It has flags and
	an exit status of its own. See *trc-record*(1).

# FLAGS OF EVERY COMMAND

*-j*, *--jobs* _N_
	Use _N_ threads, at most 1024. The default, 0, is one for each core that
	*trc* may use. Results do not depend on it.

*-h*, *--help*
	Show the command's usage, flags and an example.

# FILTER FLAGS

Each has a key in the YAML file; *trc.yaml*(5) gives their meaning in full, and
the syntax of _GLOB_, _EXPR_ and _TIME_. Flags that take a _GLOB_, _EXPR_ or
_REGEX_ may be repeated. A command that works on whole files refuses them all,
and its help leaves them out.

*-c*, *--config* _FILE_
	Read a filter from YAML. Flags add to the file's lists and replace its
	single values, wherever *-c* stands. A later file does the same to an
	earlier one.

*--include* _GLOB_
	Keep events with any of these names.

*--exclude* _GLOB_
	Leave out events with any of these names.

*--thread* _GLOB_
	Keep these threads, by name or kernel id.

*--process* _GLOB_
	Keep these processes, by program name or pid.

*--under* _GLOB_
	Keep these spans and what is inside them.

*--where* _EXPR_
	Keep events whose metadata meets every condition.

*--min-duration* _TIME_
	Leave out shorter spans.

*--max-depth* _N_
	Keep _N_ levels; 1 keeps the outermost spans.

*--from* _TIME_, *--to* _TIME_
	Keep the window [from, to), counted from the trace's start or, if negative,
	back from its end.

*--frame* _N_[.._M_]
	Keep the time of frame _N_, or of frames _N_ to _M_, as the window. The first
	frame is 1. It can't go with *--from* or *--to*. If several processes have
	frames, choose one with *--process*.

*--rename* _REGEX_=_NAME_
	Replace the matched part of names, before anything is selected. The value
	is split at its last *=*, so a _NAME_ that holds one needs the YAML file.

*--redact* _GLOB_
	Leave out metadata with these keys.

# EXIT STATUS

*0*
	Done. A crashed or running program whose live file is there gives a note,
	and this status.

*1*
	Failed, as when an input is no trace or a write fails. There is no message
	if the reader of standard output has closed it, as *head*(1) does.

*2*
	Bad usage or bad configuration. No trace was read.

*3*
	Done, but the input was damaged or cut short. The message says what is
	missing.

*4*
	A budget or the limit of *--fail-above* was exceeded.

# ENVIRONMENT

*NO_COLOR*
	If set and not empty, tables have no colour. Nor do they off a terminal.

*TERM*
	*dumb* also turns colour off.

*COLUMNS*
	The width to fit tables to, in place of the terminal's.

*TMPDIR*
	The folder for scratch files, in place of /tmp.

# COMPLETION

Completion for bash (with bash-completion) and zsh is installed with *trc*. It
offers commands, flags, their values and files, and after *trc record* the
program's own completion. The scripts ask *trc --complete* _WORD_..., so they
match the *trc* that is being typed. For a prefix other than /usr/local, add
_PREFIX_/share to *XDG_DATA_DIRS* for bash, or _PREFIX_/share/zsh/site-functions
to _fpath_ for zsh.

# FILES

_PREFIX_/share/trc/
	trc.proto, which describes the file format, and the JSON Schemas of the YAML
	file and of *--json*.

_LIBDIR_/trc/
	The libraries that *trc record* preloads.

# EXAMPLES

```
TRC_OUTPUT=app.trc ./app
trc stats app.trc --under request --where 'bytes >= 4096'
trc filter app.trc --from -10s -o last.trc
trc export --chrome -c trc.yaml app.trc -o app.json.gz
```

# SEE ALSO

*trc-mpi*(1), *trc.yaml*(5), *trc*(5)
