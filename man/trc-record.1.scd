trc-record(1)

# NAME

trc-record - run a program, and leave one trace of it and its children

# SYNOPSIS

*trc record* [*-o* _OUT_] *--* _PROGRAM_ _ARGS_...

# DESCRIPTION

Each process that uses libtrc, or runs code built with *-finstrument-functions*,
records into a temporary folder under *TMPDIR*. When the program has ended, by a
crash or Ctrl-C too, the traces are merged into _OUT_. If no process recorded, a
message says so and _OUT_ is not written.

Descendants that outlive the program get a second to start recording, and are
awaited while any records, or until a signal comes. Signals sent to trc, such as
SIGTERM, are passed on to the program.

If trc itself is killed with SIGKILL, the program goes on recording, _OUT_ is
untouched, and the folder stays. To get the trace of app.trc:

```
trc merge /tmp/trc-record-app.trc-*/*.trc -o app.trc
```

# TRACING FUNCTIONS

```
cc -O2 -finstrument-functions app.c -o app
trc record -- ./app
trc stats --tree app.trc
```

Each call of a function that gcc or clang has compiled with that flag becomes a
span of level 1, in the program, its shared libraries and its plugins. The
program need not link libtrc. A forked child records the calls that it begins.

trc adds a small library to *LD_PRELOAD*, which loads the recorder at a process's
first instrumented call, so a shell in between records nothing. It also adds
_verify_asan_link_order=0_ to *ASAN_OPTIONS*, for programs with AddressSanitizer.

## Names

A function's name is looked up at its first call, in its caller's time, and is
stored in the trace, which needs the program's files no more. Names come from
the symbol table, or from a separate debug file that a build id or debug link
leads to; no server is asked. A function with no symbol is named as in
_app+0x11a0_, with the address that *addr2line*(1) takes. Static functions with
the same name share a row.

C++ names are demangled with their parameters, as in _shop::buy(int)_, so a glob
for one ends in an asterisk. A comma parts globs; a question mark matches it.

## Keeping the cost down

Inlined functions are instrumented too, and a span costs more than most of them
do. *--exclude* and *--max-depth* keep calls out of the trace, but each still
runs its hooks. These leave the hooks out:

- on a function, *\_\_attribute\_\_((no_instrument_function))*;
- with gcc, *-finstrument-functions-exclude-file-list=/usr/include*;
- with clang, *-finstrument-functions-after-inlining* in place of the plain flag.

## Calls that do not return

*longjmp*(3), *pthread_exit*(3), and exceptions in code from clang leave
functions without their exit hook. Those spans end as partial at the thread's
next call, return or marked event. Exceptions in code from gcc end spans as a
return does.

A function that was inlined into the one where the jump lands leaves no sign on
the stack. Its span lasts until it is entered again from the same place, or that
function returns. *-fno-inline* avoids this.

With coroutines that switch stacks, every call is counted, but a switch can end
the spans of the stack that it leaves as partial.

## With marked spans

Spans that the program marks nest with its functions in one recording, whether
libtrc is shared or static. One that is still open when its function returns
ends there as partial, and *TRC_END* never ends a function's span. So leave
functions that only wrap *TRC_BEGIN* or *TRC_END* out with *--exclude*.

## Limits

- The program must be dynamically linked with glibc, and not setuid. A plugin
  that is loaded with *RTLD_DEEPBIND* is not traced.
- Each thread takes 12 MiB of address space for its open calls, and uses 48 bytes
  for each.
- Calls more than 262,142 deep are counted, as partial spans without their time.
- A call in a signal handler is traced even if the handler has interrupted
  *malloc*(3). But the recorder cannot be loaded there, so handlers that run before
  a process's first other instrumented call are left out, with a message.
- Such a handler can hang the program in a few cases: in a first call with no unwind
  tables; if libraries make 30 thread-specific keys before *main* runs; during
  *dlclose*(3), before glibc 2.35; and on processors other than x86-64 and AArch64.
- Loading the recorder allocates, so a process hangs if its very first instrumented
  call comes while a *malloc*(3) of its own holds a lock.
- Without /proc, functions are named by their addresses. A library that is
  deleted before its first call has offsets for names.
- Except on x86-64, a call made just after a jump can be shown inside one that
  the jump has left.

# OPTIONS

Each but *-c* and *--no-functions* is also a key under *record:* in YAML, with an underscore for a
dash. Flags add to the file's lists and replace its single values, and both win
over the variables of *trc*(3), which gives the values.

*-o*, *--output* _OUT_
	The file to write. The default is the program's name with .trc.

*--keep* _SIZE_
	Keep only the newest events of each process.

*--on-full* _WHAT_
	*wait* or *drop*, when a thread's buffer is full.

*--mode* _MODE_
	*trace* or *summary*.

*--level* _N_
	Record events up to this level.

As for the recorder, *--max-depth* _N_ limits the depth, and *--include* _GLOBS_
and *--exclude* _GLOBS_ choose the names that are recorded.

*--meters* _LIST_
	Add readings to each span.

*--no-functions*
	Preload nothing, and so record only the spans that the program marks.

With *-c* _FILE_, the *record:* section of that YAML file is read.

# EXIT STATUS

The program's, or 128 plus the signal that killed it. 127 if it is not found,
126 if it cannot be run, 2 for bad usage, and 1 if _OUT_ cannot be written. If
SIGINT has killed the program, trc dies of it too once _OUT_ is written, so that
a shell stops its loop.

# SEE ALSO

*trc*(1), *trc*(3), *trc.yaml*(5)
