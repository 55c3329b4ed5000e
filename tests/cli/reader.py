"""Reads an undamaged .trc file with nothing but `zstd -dc`, trc.proto and trc(5)."""
import collections
import io
import struct
import subprocess

from schema import proto
from traces import Entity, EntityValue, Event, Link, Recording, Thread, Unsigned, activity, to_text

KINDS = ["begin", "instant", "counter", "activity", "annotate", "partial end"]


def read_varint(stream):
    number = shift = 0
    while True:
        byte = stream.read(1)[0]
        number |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            return number


def decompress(path):
    return subprocess.run(["zstd", "-dc", path], stdout=subprocess.PIPE, check=True).stdout


def records(path):
    data = decompress(path)
    stream = io.BytesIO(data)
    while stream.tell() < len(data):
        yield proto.Record.FromString(stream.read(read_varint(stream)))


def number_of(value_type, bits):
    if value_type == proto.TYPE_DOUBLE:
        return struct.unpack("<d", bits.to_bytes(8, "little"))[0]
    if value_type == proto.TYPE_SIGNED:
        return (bits + 2**63) % 2**64 - 2**63
    return {proto.TYPE_BOOL: bool, proto.TYPE_ENTITY: EntityValue}.get(value_type, Unsigned)(bits)


def column_values(column):
    values, strings = io.BytesIO(column.values), io.BytesIO(column.strings)
    known, bits = [], 0
    while True:
        if column.type == proto.TYPE_DOUBLE:
            yield struct.unpack("<d", values.read(8))[0]
            continue
        half, odd = divmod(read_varint(values), 2)
        if column.type != proto.TYPE_STRING:
            bits = (bits + (-half - 1 if odd else half)) % 2**64
            yield number_of(column.type, bits)
        elif odd:
            yield known[half]
        else:
            known.append(to_text(strings.read(half)))
            yield known[-1]


def shapes_of(batch, labels):
    """For each shape: its kind, its label, and for each column the key and the values."""
    columns = [(labels[column.key], column_values(column)) for column in batch.columns]
    places = iter(batch.shape_columns)
    return [(KINDS[kind], labels.get(label), [columns[next(places)] for _ in range(count)])
            for kind, label, count
            in zip(batch.shape_kinds, batch.shape_labels, batch.shape_column_counts)]


def decode_activity(time, name, columns, places):
    duration, (owner, partial) = next(columns[0][1]), divmod(next(columns[1][1]), 2)
    args = {key: next(values) for key, values in columns[2:]}
    return activity(name, time - duration, time, places[owner], args, bool(partial))


def decode_batch(batch, labels, stack, places):
    """Yields events. `stack` holds each open span's metadata, which annotations are folded into."""
    assert len(stack) == len(batch.open_labels)
    for value in batch.open_values:
        stack[value.depth][labels[value.key]] = (
            to_text(value.text) if value.type == proto.TYPE_STRING
            else number_of(value.type, value.bits))
    shapes, contexts = shapes_of(batch, labels), collections.defaultdict(list)
    rests, indexes, hidden = map(io.BytesIO, (batch.delta_rests, batch.shape_indexes, batch.hidden))
    time, context_stack = batch.chunk.start_ns, [255] * (len(stack) + 1)
    for symbol, delta in zip(batch.symbols, batch.deltas):
        time += delta if delta < 128 else delta - 128 + 128 * read_varint(rests)
        hidden_ns = read_varint(hidden) if batch.hidden else 0
        kind, name, columns = "end", None, []
        if symbol:
            context = contexts[context_stack[-1]]
            shape = read_varint(indexes) if symbol == 1 else context[symbol - 2]
            if symbol == 1 and len(context) < 254:
                context.append(shape)
            kind, name, columns = shapes[shape]
        if kind == "activity":
            event = decode_activity(time, name, columns, places)
            assert event.begin_ns >= batch.chunk.start_ns - batch.chunk.reach_back_ns
            if sole := batch.chunk.sole_owner_plus_one:
                assert (event.owner, event.partial) == (places[sole - 1], False)
            yield event
            continue
        args = {"value" if kind == "counter" and not place else key: next(values)
                for place, (key, values) in enumerate(columns)}
        if kind == "annotate":
            stack[-1].update(args)
            continue
        if kind == "begin":
            stack.append(args)
            context_stack.append(shape % 256)
        elif kind.endswith("end"):
            name = None
            stack.pop()
            context_stack.pop()
        yield Event(kind, time, name, args, hidden_ns)


def decode_thread(entry, batches, labels, places):
    """`places` gives the place in Recording.threads of each thread's index."""
    own = sorted((batch for batch in batches if batch.chunk.thread == entry.index),
                 key=lambda batch: batch.chunk.first_event)
    stack = []
    events = [event for batch in own for event in decode_batch(batch, labels, stack, places)]
    return Thread(events, entry.tid, to_text(entry.name), entry.end_ns if entry.ended else None,
                  entry.dropped, entry.unmatched_ends, entry.shortened, entry.misuses,
                  entry.holds_activities, entry.pthread)


def attached(attachments, field):
    """The bodies of one kind, each in its highest revision."""
    newest = {each.part: each for each in sorted(attachments, key=lambda each: each.revision)}
    return [getattr(newest[part], field) for part in sorted(newest) if newest[part].HasField(field)]


def decode_link(link, labels):
    kind = proto.LinkKind.Name(link.kind).removeprefix("LINK_").lower().replace("_", " ")
    return Link(link.from_guid, kind,
                labels[link.label_plus_one - 1] if link.label_plus_one else link.to_guid)


def decode_recording(identity, bodies):
    labels = {table.first_index + place: to_text(label.text)
              for table in bodies["labels"] for place, label in enumerate(table.labels)}
    entries = [entry for table in bodies["threads"] for entry in table.threads]
    newest = {entry.index: entry for entry in sorted(entries, key=lambda entry: entry.revision)}
    header, process, end = bodies["header"][0], bodies["process"][-1], bodies["end"][-1]
    places = {index: place for place, index in enumerate(sorted(newest))}
    return Recording(
        [decode_thread(newest[index], bodies["batch"], labels, places) for index in places],
        id=identity, pid=process.pid, name=to_text(process.name), host=to_text(process.host),
        rank=process.rank_plus_one - 1 if process.rank_plus_one else None,
        boot_id=header.boot_id, monotonic_ns=header.monotonic_ns, wall_ns=header.wall_ns,
        start_ns=header.start_ns, end_ns=end.end_ns, run=header.run,
        ending=proto.Ending.Name(end.ending).split("_")[1].lower(), is_summary=header.is_summary,
        span_cost_ps=header.span_cost_ps, unavailable_meters=to_text(header.unavailable_meters),
        entities=[Entity(entity.guid, labels[entity.name], labels[entity.type])
                  for entity in attached(bodies["attachment"], "entity")],
        links=[decode_link(link, labels) for link in attached(bodies["attachment"], "link")])


def read(path):
    """The file's recordings."""
    recordings = collections.defaultdict(lambda: collections.defaultdict(list))
    for record in records(path):
        field = record.WhichOneof("body")
        if field:
            recordings[record.recording][field].append(getattr(record, field))
    return [decode_recording(identity, bodies) for identity, bodies in recordings.items()]
