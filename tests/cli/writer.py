"""Writes .trc files from the values of traces.py, following trc(5) and sharing no product code.

    path.write_bytes(encode(one_thread(span("main", 0, 100, span("work", 10, 30)))))
"""
import itertools
import struct

import xxhash
import zstandard

from batch_writer import encode_thread, varint
from schema import proto
from traces import Recording, to_bytes

FOOTER_MAGIC = 0x184D2A5C
COMPRESSOR = zstandard.ZstdCompressor(level=1, write_checksum=True, write_content_size=True)


def frame(*messages):
    """A frame of serialised records."""
    return COMPRESSOR.compress(b"".join(varint(len(message)) + message for message in messages))


def footer(size_before, last_frame_size, has_successor):
    fields = struct.pack("<IIQII", FOOTER_MAGIC, 24, size_before + 32, last_frame_size,
                         has_successor)
    return fields + struct.pack("<Q", xxhash.xxh3_64_intdigest(fields))


def header_of(recording):
    return proto.Header(
        magic="trc", major_version=recording.major_version, run=recording.run or recording.id,
        boot_id=recording.boot_id, monotonic_ns=recording.monotonic_ns,
        wall_ns=recording.wall_ns, start_ns=recording.start_ns, is_summary=recording.is_summary,
        span_cost_ps=recording.span_cost_ps,
        unavailable_meters=to_bytes(recording.unavailable_meters))


def process_of(recording):
    return proto.Process(
        pid=recording.pid, name=to_bytes(recording.name), host=to_bytes(recording.host),
        rank_plus_one=0 if recording.rank is None else recording.rank + 1)


def thread_entry(index, thread):
    return proto.Thread(
        index=index, tid=thread.tid, name=to_bytes(thread.name),
        start_ns=thread.events[0].time if thread.events else 0,
        ended=thread.end_ns is not None, end_ns=thread.end_ns or 0, dropped=thread.dropped,
        unmatched_ends=thread.unmatched_ends, shortened=thread.shortened, misuses=thread.misuses,
        holds_activities=thread.holds_activities, pthread=thread.pthread)


def label_entry(text):
    return proto.Label(guid=xxhash.xxh3_64_intdigest(to_bytes(text)) | 2**63, text=to_bytes(text))


def link_entry(link, label_of):
    kind = proto.LinkKind.Value("LINK_" + link.kind.upper().replace(" ", "_"))
    if isinstance(link.target, str):
        return proto.Link(from_guid=link.source, kind=kind,
                          label_plus_one=label_of(link.target) + 1)
    return proto.Link(from_guid=link.source, kind=kind, to_guid=link.target)


def attachments_of(recording, label_of):
    bodies = [{"entity": proto.Entity(guid=guid, name=label_of(name), type=label_of(entity_type))}
              for guid, name, entity_type in recording.entities]
    bodies += [{"link": link_entry(link, label_of)} for link in recording.links]
    return [proto.Attachment(part=part, **body) for part, body in enumerate(bodies)]


class RecordingWriter:
    def __init__(self, recording, serialise):
        self.recording, self.serialise = recording, serialise
        self.data = bytearray()
        self.labels, self.threads = {}, {}
        self.labels_written = self.labels_copied = self.threads_copied = 0
        self.index = proto.Index()
        self.attachments_to_copy = []

    def label_of(self, text):
        return self.labels.setdefault(text, len(self.labels))

    def add_frame(self, **bodies):
        """Each keyword is a field of Record, with a message, a list of them or None."""
        data = frame(*(self.serialise(proto.Record(recording=self.recording.id, **{field: body}))
                       for field, given in bodies.items() if given is not None
                       for body in (given if isinstance(given, list) else [given])))
        self.data += data
        return data

    def label_table(self, first):
        labels = [label_entry(text) for text in itertools.islice(self.labels, first, None)]
        return proto.LabelTable(first_index=first, labels=labels) if labels else None

    def thread_table(self, first):
        threads = list(self.threads.values())[first:]
        return proto.ThreadTable(threads=threads) if threads else None

    def add_tables(self, thread_index):
        known = len(self.threads)
        if thread_index not in self.threads:
            owners = {event.owner for event in self.recording.threads[thread_index].events}
            for index in sorted(owners - {None} | {thread_index}):
                self.threads[index] = thread_entry(index, self.recording.threads[index])
        if len(self.threads) > known or len(self.labels) > self.labels_written:
            self.add_frame(labels=self.label_table(self.labels_written),
                           threads=self.thread_table(known))
        self.labels_written = len(self.labels)

    def add_attachments(self):
        self.attachments_to_copy = attachments_of(self.recording, self.label_of)
        if self.attachments_to_copy:
            self.add_frame(labels=self.label_table(0))
            self.labels_written = len(self.labels)
            self.add_frame(attachment=self.attachments_to_copy)

    def add_chunk(self, batch):
        batch.chunk.label_count = len(self.labels)
        self.add_tables(batch.chunk.thread)
        data = self.add_frame(batch=batch)
        entry = self.index.chunks.add()
        entry.CopyFrom(batch.chunk)
        entry.offset, entry.size = len(self.data) - len(data), len(data)
        entry.hash = xxhash.xxh3_64_intdigest(data) % 2**32

    def add_index_part(self, end=None):
        data = self.add_frame(
            header=header_of(self.recording), process=process_of(self.recording),
            labels=self.label_table(self.labels_copied),
            threads=self.thread_table(self.threads_copied), attachment=self.attachments_to_copy,
            index=self.index, end=end)
        self.attachments_to_copy = []
        self.labels_copied, self.threads_copied = len(self.labels), len(self.threads)
        self.index = proto.Index(previous_offset=len(self.data) - len(data),
                                 previous_size=len(data))
        return len(data)

    def batches(self, chunk_events):
        """The threads' chunks in turn, as a recorder would interleave them."""
        pending = [encode_thread(index, thread.events, chunk_events, self.label_of)
                   for index, thread in enumerate(self.recording.threads)]
        while pending:
            batch = next(pending[0], None)
            pending = pending[1:] + ([] if batch is None else pending[:1])
            if batch is not None:
                yield batch

    def write(self, chunk_events, index_chunks, finish, has_successor):
        self.add_frame(header=header_of(self.recording), process=process_of(self.recording))
        self.add_attachments()
        for batch in self.batches(chunk_events):
            self.add_chunk(batch)
            if len(self.index.chunks) == index_chunks:
                self.add_index_part()
        for index in range(len(self.recording.threads)):
            self.add_tables(index)
        if finish != "nothing":
            ending = proto.Ending.Value(f"ENDING_{self.recording.ending.upper()}")
            size = self.add_index_part(proto.End(end_ns=self.recording.end_ns, ending=ending))
            if finish == "footer":
                self.data += footer(len(self.data), size, has_successor)
        return bytes(self.data)


def encode(recordings, chunk_events=60000, index_chunks=None, finish="footer",
           serialise=proto.Record.SerializeToString):
    """The bytes of a file with a Recording, or a list of them.

    chunk_events: the events in each chunk, from 1.
    index_chunks: the chunks in each part of the index; None for one part.
    finish: "footer" for a whole recording, "index" to leave out the footer, or "nothing" to
        leave out the last part of the index and the End too.
    serialise: turns each Record into bytes; a test can pass one that alters them.
    """
    if isinstance(recordings, Recording):
        recordings = [recordings]
    return b"".join(
        RecordingWriter(recording, serialise).write(chunk_events, index_chunks, finish,
                                                    number + 1 < len(recordings))
        for number, recording in enumerate(recordings))
