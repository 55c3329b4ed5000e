trc(3)

# NAME

trc - record spans, activities, instants and counters in C and C++ programs

# SYNOPSIS

```
#include <trc.h>

int trc_start(const char *path, const struct trc_options *options);
int trc_stop(void);
int trc_flush(void);
int trc_snapshot(const char *path);
void trc_pause(void);
void trc_resume(void);

TRC_SCOPE(name, args...);
TRC_FUNCTION();
TRC_BEGIN(name, args...);
TRC_END();
TRC_ANNOTATE(args...);
TRC_INSTANT(name, args...);
TRC_COUNTER(name, number);
TRC_FRAME();
TRC_ACTIVITY_BEGIN(name, args...)
TRC_ARG(key, value)
```

Compile as C11 or C++17 or later, with gcc or clang and
*pkg-config --cflags --libs trc*. The sections below have the other calls.
*trc-query*(3) tells how a program reads its own figures, and *trc-fortran*(3)
has the Fortran module.

# DESCRIPTION

A program records from *trc_start*() until *trc_stop*() or its exit. With
*TRC_OUTPUT* set it needs neither call, and records from before *main*().

Every call is safe on any thread. The macros, and the functions that record an
event, are safe in signal handlers too, and leave _errno_ alone. The macros
evaluate their arguments only while recording. A forked child's first event starts
its recording and its writer thread. With glibc that too may be in a handler, even
one that interrupts *malloc*(3) or *pthread_create*(3), or inside the program's own
allocator; it then takes up to a second. Until then the child has no
thread of trc's, so it can call *unshare*(2).

Misuse, such as an unknown handle, a second end or a negative duration, changes
no other figure, and is counted in the trace as _misuses_.
*trc*(7) has the guarantees and the limits.

# EVENTS

A name or key is a string, and is copied. A literal is fastest, since it is
looked up once. Each distinct name and key is kept until the process ends, so
put what varies in a value. NULL is recorded as "(null)". In C++ the name given
to a macro may also be a *std::string* or *std::string_view*.

*TRC_SCOPE*(_name_, _args_...)
	A span from here to the end of the block. _args_ are any number of
	*TRC_ARG*. It is a declaration. *longjmp*(3) out of the block leaves the
	span open; a C++ exception ends it.

*TRC_FUNCTION*()
	The same, named after the function.

*TRC_BEGIN*(_name_, _args_...), *TRC_END*()
	Begin a span, and end this thread's innermost open span. An end with no
	span open is counted and ignored.

*trc_begin*(_name_), *trc_end*()
	The same as functions. The name may hold metadata; see *NAMES WITH METADATA*.

*TRC_ANNOTATE*(_args_...)
	Add metadata to the innermost open span. A key that it has already gets the
	new value.

*TRC_INSTANT*(_name_, _args_...)
	An event with no duration.

*TRC_COUNTER*(_name_, _number_)
	A counter's value at this moment, integer or floating.

*TRC_ARG*(_key_, _value_)
	One item of metadata. The type of _value_ makes it a signed or unsigned
	64-bit integer, a double, a bool or a string, which is copied. A *void \**
	is recorded as an unsigned integer. C++ also takes *std::string*,
	*std::string_view*, enums, atomics and other pointers.

*trc_end_named*(_name_)
	End this thread's innermost open span of that name. Spans still open inside
	it end too, as partial. If there is none, it returns *-ENOENT* and ends
	nothing.

*trc_handle_of*(_name_), *trc_begin_handle*(_handle_), *trc_end_handle*(_handle_)
	A *trc_handle* spares the look-up of a name that is made at run time. It is
	valid on every thread until the process ends. *trc_end_handle*() ends by
	name, as above. A handle keeps no metadata of its name. A begin with an
	unknown handle is counted, and its end closes no other span;
	*trc_end_handle*() gives *-EINVAL* for one.

*TRC_FRAME*(), *trc_frame*()
	End a frame and begin the next. Frame 1 begins with the recording. Frames
	that end in a pause are counted, but leave no mark.

*trc_flow_out*(_id_), *trc_flow_in*(_id_)
	An arrow from the span that is open at the first call to the one open at the
	second, on any thread or in any process. The program chooses the 64-bit _id_.

# ACTIVITIES

An activity is a span outside its thread's nesting: it may overlap others and
end on any thread. It counts for the thread that began it. One that is never
ended is partial, and is kept through any death of the program.

*TRC_ACTIVITY_BEGIN*(_name_, _args_...), *trc_activity_begin*(_name_)
	Begin one, and return a *trc_activity*, which is 0 if it is not recorded.

*trc_activity_end*(_activity_)
	End it. A second end, or a value that no begin returned, gives *-EINVAL*.
	0 and an activity of an earlier recording are ignored, and give 0.

*trc_add_span*(_name_, _duration_ns_)
	An activity that was timed elsewhere and ends now. It may reach back to
	before the recording. A duration that is negative, or over 2^60 ns, gives
	*-EINVAL*.

# LEVELS

An event is kept if its level, counted from 1, is at most *TRC_LEVEL*. The plain
macros and the functions are at level 1. These take a level before their other
arguments, and evaluate no metadata unless it is kept:

```
TRC_SCOPE_AT(level, name, args...);
TRC_BEGIN_AT(level, name, args...);
TRC_ANNOTATE_AT(level, args...);
TRC_INSTANT_AT(level, name, args...);
TRC_ACTIVITY_BEGIN_AT(level, name, args...)
```

*TRC_LEVEL_IS_ON*(_level_)
	Whether an event at that level would be kept now.

*TRC_MAX_LEVEL*
	Define it before including <trc.h> to compile higher levels away. A
	*TRC_BEGIN_AT* above it still notes its name, to pair with its end.

A span may be _skipped_ for its level, name or depth, or in a pause. It still
needs its end. That end closes no other span, also when it is by name, and
annotations made inside it go to no other. Each span inside it is judged by
itself, and its own time is self time of the recorded span around it.

# NAMES WITH METADATA

*trc_begin("load#file=a,n=7#")* begins a span named load, with the string _file_
and the integer _n_. This is the grammar of TensorFlow's TraceMe:

- A text with no final # is all name. Otherwise the name ends at the first #, and
  the items at the next.
- Commas separate items, except inside (), [], {} and single or double quotes.
- An item splits at its first =. Name, key and value are trimmed of white space,
  and an item with an empty key or value is dropped.
- A value is a number only if that loses nothing: 7, -3 and 0.5 are numbers, and
  007, +1, 1.50 and 1e3 stay text.

[[ *text*
:< *metadata of io*
|  io##
:  none
|  io#=1,b=,c==3#
:  c is =3
|  io#a=(1,2),b="3,4"#
:  a is (1,2), and b is "3,4" with its quotes

A value given through *TRC_ARG* is not parsed, and may hold any of these signs.

The functions that build such names write as *snprintf*(3) does, and return the
length that is needed. They escape nothing. _args_ is an array of _count_
*struct trc_arg*, made with *TRC_ARG*.

*trc_encode*(_out_, _size_, _name_, _args_, _count_)
	Write name#key=value,...#.

*trc_encode_append*(_text_, _size_, _args_, _count_)
	Add items to the name in _text_, after any that it has.

*trc_encode_op*(_out_, _size_, _name_, _type_)
	Write name:type.

*trc_encode_op_override*(_out_, _size_, _name_, _type_)
	Write #tf\_op=name:type#.

# GUIDS AND ENTITIES

*trc_guid_static*(_text_)
	XXH3-64 of the text, with the top bit set. It is case-sensitive, and the same
	on every machine and in every release. Names are told apart by their text, so
	a collision never fuses two.

*trc_guid_next*()
	0, 1, 2 and so on, across the threads of a process. The library takes none
	for itself.

*trc_entity*(_name_, _type_)
	Define an entity, such as a network or a layer, and return its GUID, which is
	the next of that count. Entities and links belong to the process: they may be
	defined before *trc_start*(), and are in every later recording.

*trc_entity_link*(_from_, _link_, _to_)
	Link two entities. _link_ is an *enum trc_link*: *TRC_LINK_OWNS*,
	*TRC_LINK_EXECUTES_AFTER*, *TRC_LINK_CONSUMES_DATA_OF* or
	*TRC_LINK_IS_LABELLED*. Any other, or a GUID that *trc_entity*() did not
	return, gives *-EINVAL*.

*trc_entity_label*(_entity_, _text_)
	Label an entity with a text.

*TRC_ARG_ENTITY*(_key_, _guid_)
	Metadata that names an entity. Commands show, group and select it by the
	entity's name, so *trc stats --by arg:layer* gives the time of each layer.
	*trc export --dot* draws the graph.

# THREADS

A thread registers on its first use of the library. A trace keeps the entries of
threads that have ended, and a new thread with a reused id gets a new entry.

```
struct trc_thread_entry {
    uint32_t index;    /* 0, 1, 2, ... in the order of first use; never reused */
    uint32_t tid;      /* the kernel's id */
    uint64_t pthread;  /* its pthread_t */
    uint32_t cupti_id; /* as NVIDIA's CUPTI reports it: the low half of pthread */
    char name[128];
};
```

*trc_thread_set_name*(_name_)
	Name the calling thread, in this recording and later ones. Without a name,
	or after NULL or "", it has the kernel's name for it.

*trc_thread_self*()
	Return the calling thread's entry.

*trc_thread_find*(_key_, _id_, _entry_)
	Fill in the entry of a live thread, or return *-ENOENT*. _key_ is an
	*enum trc_thread_key* that says what _id_ is: *TRC_THREAD_INDEX*,
	*TRC_THREAD_TID*, *TRC_THREAD_PTHREAD* or *TRC_THREAD_CUPTI_ID*.

*trc_thread_list*(_entries_, _capacity_)
	Return how many registered threads are alive, and fill in at most _capacity_
	entries.

# CONTROL

*trc_start*(_path_, _options_)
	Start recording to _path_. Either argument may be NULL, if something else
	names the file. If *TRC_OUTPUT* has started a recording already, that one
	goes on with these options, and the call returns 0.

*trc_stop*()
	Finish the file and remove its live file. Spans still open are kept as
	partial. Other threads may still be recording. It also runs at exit. A
	process may start again afterwards; under *TRC_OUTPUT* the new recording is
	appended to the same file.

*trc_flush*()
	Return once every event recorded so far is in the .trc file. It does not
	call *fsync*(2), and is not needed to survive a crash.

*trc_snapshot*(_path_)
	Write what the recording holds now to _path_, as a finished trace, and go
	on. _path_ is taken as it is, and a file there is replaced. The snapshot is no
	more readable than the trace.

*trc_pause*(), *trc_resume*()
	Between these no thread begins or marks anything. Spans and activities that
	are open still end.

# SETTINGS

Each is a field of *struct trc_options* and an environment variable. Zero is a
field's default, so zero the whole struct first. The variable wins, over _path_
too. An empty variable is the same as none, and a setuid or setgid program
ignores them all.

_output_, *TRC_OUTPUT*
	The file. The field counts only if _path_ is NULL.

_level_, *TRC_LEVEL*
	The highest level that is kept; 2 by default. For no events, set the field
	to -1 or the variable to 0.

_include_, *TRC_INCLUDE*; _exclude_, *TRC_EXCLUDE*
	Globs separated by commas, as in net.\*,db.\*. An event is recorded if its name
	matches one of _include_, where that is set, and none of _exclude_. The
	children of a skipped span stay. Frames and flows are not subject to these.
	Each list may have 4,095 bytes.

_max_depth_, *TRC_MAX_DEPTH*
	Skip a span, instant or counter value that has this many recorded spans
	around it. Activities, frames and flows are not subject to it. The default,
	0, is no limit.

_meters_, *TRC_METERS*
	Readings to take for each span, separated by commas; see *METERS*.

_mode_, *TRC_MODE*
	An *enum trc_mode*. *TRC_MODE_TRACE* (*trace*), the default, keeps every
	event. *TRC_MODE_SUMMARY* (*summary*) keeps only each timer's figures, and
	rewrites them every few seconds, so the file does not grow with the run.
	Commands that need events refuse such a file.

_keep_, *TRC_KEEP*
	Be a flight recorder: use at most this many bytes of disk, at least 1 MiB,
	and keep the newest events. The variable takes K, M, G or T, in powers of
	1024, as in *256M*. The default, 0, keeps everything.

_on_full_, *TRC_ON_FULL*
	An *enum trc_on_full*: what a thread does when its buffer is full.
	*TRC_ON_FULL_WAIT* (*wait*), the default, loses nothing. *TRC_ON_FULL_DROP*
	(*drop*) drops whole spans and counts them.

_queries_, _frame_history_
	Fields with no variable. The first, if not 0, allows the calls of
	*trc-query*(3). The second is how many frames they remember; 60 by default.

The library prints only when a variable is wrong or a recording to *TRC_OUTPUT*
fails: one line on standard error. The program goes on without recording.

# METERS

A meter is read for the calling thread at each span's begin and end. The
difference is metadata of the span, under the key trc.meter._NAME_, and
*trc-stats*(1) gives it a column. The setting takes the words on the left, or
any one name on the right.

[[ *word*
:< *meters*
|  cpu
:  cpu_ns, user_ns, system_ns
|  faults
:  faults, major_faults
|  switches
:  switches, involuntary_switches
|  rss
:  rss_bytes: the process's resident memory at the span's end, not a difference
|  cycles, ref_cycles, instructions, branches, branch_misses
:  the meter of that name
|  stalls
:  stalls_frontend, stalls_backend
|  l1d
:  l1d_loads, l1d_load_misses, l1d_stores, l1d_store_misses
|  llc
:  llc_loads, llc_load_misses, llc_stores, llc_store_misses
|  task_clock, page_faults
:  task_clock_ns and page_faults, which are perf's software events
|  rNNNN
:  the processor's raw event with that hexadecimal code, such as r01c7

Those from cycles down use *perf_event_open*(2). A meter that the machine lacks
is named in the trace as unavailable, and has no values. Counts that the kernel
multiplexed are scaled, and their span has trc.meter.scaled = 1. Activities, and
spans more than 256 deep, have no meters. At most 31 can be chosen.

Each perf meter takes a descriptor in each thread, from number 512 up. When those
run out, further threads go without it, so raise *ulimit -n* for hundreds of threads.

# FILE NAMES

In the path, *%p* is the pid, *%h* the host, *%r* the rank or 0, *%u* the
recording's random id, and *%%* a percent sign. A relative path counts from the working directory at the start.
The folder must exist. A number that is added goes before a final .trc, or else
at the end. For the path _app.trc_:

[[ *file*
:< *what it is*
|  app.trc.live
:  The threads' buffers, while the program runs or after it has died or failed
   to write. Keep it beside app.trc.
|  app.trc.old
:  The trace that had the name before, with app.trc.old.live if it had a live
   file. It replaces an earlier app.trc.old.
|  app.RANK.trc
:  The trace of a process that has a rank, unless the path has %r.
|  app.PID.trc
:  The trace of a forked child, unless the path has %p, or of a process that
   finds another recording to app.trc. If that is in use too, app.PID-2.trc
   and so on.

*trc_set_rank*(_rank_) gives the process a rank, from 0, before or during a recording;
a file that is already open keeps its name. It returns 0, or *-EINVAL*.
Otherwise the rank is the first that is set of *OMPI_COMM_WORLD_RANK*, *RANK* (beside
*WORLD_SIZE*), *PMIX_RANK*, *PMI_RANK* and *SLURM_PROCID* (beside a
*SLURM_NTASKS* of 2 or more).

The path may be a FIFO or a device such as /dev/stdout. No number is added to a
path in /proc, or in /dev outside /dev/shm, so a forked child cannot record
there.

# RETURN VALUE

The functions that return *int* give 0 or a negative error number. *trc_stop*()
and *trc_flush*() give the first error that the recording met, such as
*-ENOSPC*, and 0 if there is no recording. Besides the errors of *open*(2) and
*write*(2):

*-EINVAL*
	*trc_start*() has no path, or a setting is wrong. *trc_snapshot*() has no
	path or no recording, or its path is the recording itself or a special file.
	An activity, a duration or a link is wrong.

*-ENOENT*
	No open span has the name, or no live thread has the id.

*-EALREADY*
	An earlier *trc_start*() has not been stopped.

*-ESPIPE*
	_keep_ or *trc_snapshot*() was used with a recording that is not a regular
	file.

*-EBUSY*
	The path is in use, and no number can be added to it.

*-ENOMEM*
	Memory ran out, or too many threads record at once.

*-ETIME*
	The processor's counter went backwards.

*-EBADMSG*
	The program wrote over the recorder's buffers.

*-EDEADLK*
	The call is in a signal handler that interrupted *trc_start*(), *trc_stop*(),
	*trc_flush*() or *trc_snapshot*(). Or the recording stopped, because a handler
	held a lock that the writer needed; see the limits in *trc*(7).

# BUILDING WITH IT

The library needs zstd and protobuf-c, and to build it, _protoc-c_ and xxHash's
header too, and GCC 16 or clang 22: it is written in C23. Its headers keep to C11
and C++17, so that a program need not change its own standard to be traced.

Its soname is _libtrc.so.0_. It exports only what its headers declare, and every
symbol of _libtrc.a_ starts with *trc\_*.

## pkg-config

```
cc app.c $(pkg-config --cflags --libs trc)
cc -static app.c $(pkg-config --static --cflags --libs trc)
```

For a prefix such as ~/.local, configure with *--prefix ~/.local --libdir lib*,
and add its _lib/pkgconfig_ to *PKG_CONFIG_PATH* and its _lib_ to
*LD_LIBRARY_PATH*.

## CMake

```
find_package(trc 0.1 REQUIRED)
target_link_libraries(app PRIVATE trc::trc)
```

*trc::static* is the static library, and *trc::fortran* the Fortran module.
*CMAKE_PREFIX_PATH* names a prefix that CMake does not search. It needs CMake 4.4.

## A Meson wrap

With this in _subprojects/trc.wrap_, *dependency('trc')* builds the library and
nothing else, optimised even in a debug build. *static: true* links it statically.

```
[wrap-git]
url = file:///path/to/trc
revision = head

[provide]
dependency_names = trc
```

## Meson's options

*-Dcommand=disabled*
	Only the library, as for a cross build. Any machine's *trc* reads its files.

*-Dfortran=disabled*, *-Dmpi=disabled*
	Leave out the Fortran module or *trc-mpi*, which are built if their tools are
	found. *enabled* requires them, also in a wrap.

*-Dtests=false*
	Leave out the tests, the examples and the benchmark.

# COMPILING IT AWAY

With *TRC_DISABLE* defined, the macros evaluate nothing, the functions only
return 0, and the program needs no library: compile with *-DTRC_DISABLE*.

# EXAMPLES

```
struct trc_options options = {.keep = 256 << 20};
int error = trc_start("server.%p.trc", &options);
if (error)
    fprintf(stderr, "not tracing: %s\\n", strerror(-error));

for (struct request *request; (request = next_request());) {
    TRC_SCOPE("request", TRC_ARG("path", request->path));
    int status = serve(request);
    TRC_ANNOTATE(TRC_ARG("status", status));
    if (status == 500)
        trc_snapshot("failure.trc");
}
```

# SEE ALSO

*trc*(1), *trc-query*(3), *trc-fortran*(3), *trc*(7), *trc-performance*(7)
