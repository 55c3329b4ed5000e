trc(5)

# NAME

trc - the format of .trc files

# DESCRIPTION

A .trc file is a zstd stream. *zstd -dc* turns it into a run of protobuf
_Record_ messages, each after its length as a varint. _trc.proto_, installed in
share/trc, defines the messages; this page gives what a schema cannot.

A file holds one or more _recordings_, each of one process. *cat a.trc b.trc* is
a trace. Every record names its recording, and indexes of labels and threads
count within that recording. Records with the same recording id are parts of one
recording, in whatever files they stand, and a chunk that occurs twice counts
once.

This is major version 1, which is frozen: every later trc reads its files whole, and
the live files of its recorders too. A reader skips fields and records that it does not
know, and refuses a higher major version.

# FRAMES

Each zstd frame states its content size, has a checksum, uses no dictionary and
holds whole records of one recording. A recording is, in order:

. A frame with its _Header_ and _Process_.
. Any number of these: a frame with a _LabelTable_, a _ThreadTable_ or both,
  before the first chunk that needs them; a frame with _Attachment_ records;
  a _chunk_, which is a frame with one
  _Batch_; a frame with a part of the index.
. A frame with the last part of the index and the _End_.
. The footer.

A frame with a part of the index holds the _Header_ and _Process_ again, a second
copy of the labels, threads and attachments written since the part before, and an
_Index_ of the chunks written since then. So damage to one frame costs no name.

The footer is a skippable frame of 32 bytes, with little-endian fields:

[[ *offset*
:[ *size*
:[ *field*
|  0
:  4
:  0x184D2A5C, a skippable frame's magic number
|  4
:  4
:  24, the size of the rest
|  8
:  8
:  the size of the recording, with this footer
|  16
:  4
:  the size of the frame before this footer
|  20
:  4
:  1 if the file was written with another recording after this one, else 0
|  24
:  8
:  XXH3-64 of the 24 bytes above

A reader walks the footers from the end of the file. Where one is missing or
wrong, it reads frame by frame from the start, and after damage takes the next
zstd magic number at which a frame decodes and passes its checksum. A recording
with no _End_ was cut short, or its program is running or has died.

# DECODING A BATCH

A thread's chunks follow each other by _first_event_; a gap in that count means
missing events. Each decodes by itself. Where the header has _whole_from_ns_, a
flight recorder has removed the oldest chunks, and threads that had ended, so the
count need not start at 0.

Start with a stack of the spans open at the start, and the time at _start_ns_.
The innermost of those spans began its _open_gaps_ns_ before _start_ns_, and each
other one its gap before the next one's begin.

Keep 256 _contexts_, each a list of shape indexes that starts empty. The current
context is the shape index of the innermost open span, modulo 256. It is 255 if
no span is open or that span was open at the start. A function calls few others,
so a place in its list takes fewer bits than a label.

For each event:

. Take a byte of _deltas_. If its top bit is set, add 128 times the next varint
  of _delta_rests_ to its low seven bits. Add the result to the time.
. The delta, less the event's varint in _hidden_ if that is not empty, is self
  time of the innermost open span. *trc-filter*(1) hides the time of the spans
  that it leaves out.
. Take a byte of _symbols_. 0 ends the innermost open span. 1 means that the
  event's shape index is the next varint of _shape_indexes_; append it to the
  current context unless that has 254 entries. Any other symbol _s_ means the
  shape at place _s_ - 2 of the current context.
. Take one value from each of the shape's columns, and act on its kind. A value
  replaces an earlier one of the same span with the same key, in its place.

An annotation has a delta of 0. An annotation of a span that was open at the
start is not an event: it shows in _open_values_ and _annotates_open_.

A span that is open after its thread's last chunk is partial. It ends with its
thread if that has _ended_, and else with its recording: at _end_ns_ of the _End_,
or at the last event of any thread if that is later.

## Columns

[[ *type*
:[ *each value in* _values_
|  signed, unsigned, bool, entity
:  a zigzag varint: the difference, modulo 2^64, from the column's previous value, or from 0
|  double
:  8 bytes of IEEE 754, little-endian
|  string
:  a varint _n_. If it is even, the next _n_/2 bytes of _strings_ are a new string. If odd, the value is the column's new string number (_n_-1)/2, counted from 0.

## Activities

An activity is one event of _KIND_ACTIVITY_, at its end, in a _Thread_ that
_holds_activities_. Such an entry is a stream and no thread to show. It has no
other events, and its chunks count activities in _spans_.

The shape's first column is signed, and holds the duration. Its second is
unsigned: twice the index of the thread that began the activity, plus 1 if it is
partial. The keys of these two mean nothing. The other columns are metadata.

An activity can begin before its chunk, and before time 0. No activity of a chunk
begins more than _reach_back_ns_ before its _start_ns_, so the index tells which
later chunks reach into a window.

# ATTACHMENTS

An _Attachment_ belongs to its recording as a whole. Of those with the same
_part_, the highest _revision_ holds. The labels that it uses come before it.

An _Entity_ has a GUID, a name and a type. A _Link_ leads from an entity to
another, or to a label if _label_plus_one_ is not 0. A value of _TYPE_ENTITY_ is
an entity's GUID. These GUIDs mean something only within one _run_ of the
_Header_, so equal GUIDs of different runs are different entities. The GUID of a
label is a hash, and only its text decides whether it equals another.

*trc-filter*(1) keeps entities and links. With any redaction it keeps only the
entities that kept values name, and their links.

## Summaries

In a recording whose _Header_ has _is_summary_, each _Batch_ has only its _chunk_ and
at most 256 _summaries_, which _events_ and _first_event_ count. Each _Summary_ holds
the figures of one label and kind in the chunk's thread; several with the same three
add up. An activity counts as a span of the thread that began it. Thread 2^31-1,
"other threads", stands for those that the recorder no longer tells apart.

All these chunks stand at the recording's end, so of two copies of a summary only
the chunks of the later one count. A summary saved of the recording _id_ has the id
XXH3-64(_id_) | 1, and is not read where that recording is there too.

An instant has only its _count_. For spans, _sums_ has the exact total, self
time, sum of durations and sum of their squares, and the buckets are a
histogram. A duration _d_ is in bucket 64 \* _s_ + (_d_ >> _s_), where _s_ is the
least shift that brings _d_ below 128. Each of _bucket_steps_ is added to the
bucket before it, and may be 0. A counter has its least, greatest and last
value, and the exact sum of its finite values in _digits_.

A reader refuses a summary whose buckets do not add up to its _count_ or lie
outside _min_ns_ and _max_ns_, whose sums contradict those, or whose label is
unknown; and a trace whose summaries count more than 2^60 events.

# RESERVED NAMES

Names and keys that start with "trc." are the recorder's.

[[ *name*
:< *meaning*
|  trc.frame
:  An instant that ends the frame with the unsigned "number", counted from 1.
   Frame 1 begins with the recording, and each other at the mark before.
|  trc.flow_out, trc.flow_in
:  Instants with an unsigned "id". An arrow leads from the span around the
   first to the span around the second, in any recording.
|  trc.meter.NAME
:  A key with an unsigned value: how far a meter of trc(3) advanced during the
   span. For rss_bytes it is the level at the span's end.
|  trc.meter.scaled
:  A key that is 1 on a span whose counts were scaled for multiplexing.
|  trc.category, trc.event.FIELD and others
:  Keys of a recording whose _Header_ has _imported_from_; see trc-import(1).
|  trc.wait, trc.unnamed
:  See trc(7).

# TIME

Times are integer nanoseconds since time 0 of the recording. Recordings with one
_boot_id_ are placed on a timeline by _monotonic_ns_. The earliest recording of
each boot places that boot by its _wall_ns_, as does a recording with no boot id.
_shift_ns_ is added after that. Of two copies, one with a shift holds, and of two
shifts the greater.

# LIMITS

A reader refuses what is past these. The recorder keeps each recording within
them; *trc*(7) has its own limits.

[[ *what*
:[ *limit*
|  a frame, decompressed
:  32 MiB
|  a record, unpacked in memory
:  128 MiB
|  batches in a frame
:  1
|  events in a chunk
:  65,535
|  values of metadata in a chunk
:  1,048,576
|  spans open at once on a thread
:  500,000
|  keys on one event
:  1,024
|  a name, key or thread name
:  1 MiB
|  labels in a recording
:  1,048,576, and 64 MiB of text
|  distinct names in all inputs
:  128 MiB
|  threads in a recording
:  65,536, and one for every 2 bytes of its file
|  a time, from time 0
:  2^61 ns (73 years) either way

# THE LIVE FILE

While a program records to _NAME_, the events that are not yet in a chunk are in
_NAME_.live. That file is the recorder's own memory, in the byte order of its
machine, and is for *trc*(1) alone to read. *trc-recover*(1) folds it into a file
of the format above.

# SEE ALSO

*trc*(1), *trc*(3), *trc*(7), *zstd*(1)
