"""Encodes one thread's events as Batch messages, following "Decoding a batch" in trc(5)."""
import collections
import dataclasses
import struct

from schema import proto
from traces import EntityValue, Unsigned, to_bytes

KINDS = {"begin": proto.KIND_BEGIN, "instant": proto.KIND_INSTANT, "counter": proto.KIND_COUNTER,
         "annotate": proto.KIND_ANNOTATE, "partial end": proto.KIND_PARTIAL_END,
         "activity": proto.KIND_ACTIVITY}
TYPES = {int: proto.TYPE_SIGNED, Unsigned: proto.TYPE_UNSIGNED, float: proto.TYPE_DOUBLE,
         bool: proto.TYPE_BOOL, str: proto.TYPE_STRING, EntityValue: proto.TYPE_ENTITY}
OUTER_CONTEXT = 255
CONTEXT_ENTRIES = 254


def varint(number):
    encoded = bytearray()
    while number > 127:
        encoded.append(number & 127 | 128)
        number >>= 7
    return bytes(encoded) + bytes([number])


def zigzag(difference):
    signed = (difference + 2**63) % 2**64 - 2**63
    return 2 * signed if signed >= 0 else -2 * signed - 1


def values_of(event):
    """The keys and values of an event's columns."""
    if event.kind != "activity":
        return event.args.items()
    return [("activity's duration", event.time - event.begin_ns),
            ("activity's owner", Unsigned(2 * event.owner + event.partial)), *event.args.items()]


@dataclasses.dataclass
class OpenSpan:
    label: int
    begin_ns: int
    args: dict
    context: int
    self_ns: int = 0


class ColumnEncoder:
    def __init__(self, index):
        self.index = index
        self.values, self.strings = bytearray(), bytearray()
        self.previous, self.known = 0, {}

    def add(self, value):
        if isinstance(value, float):
            self.values += struct.pack("<d", value)
        elif not isinstance(value, str):
            self.values += varint(zigzag(value - self.previous))
            self.previous = value
        elif value in self.known:
            self.values += varint(2 * self.known[value] + 1)
        else:
            self.known[value] = len(self.known)
            self.values += varint(2 * len(to_bytes(value)))
            self.strings += to_bytes(value)


class BatchEncoder:
    """One chunk. `stack` holds the thread's open spans, and is kept up to date."""

    def __init__(self, label_of, stack, start_ns):
        self.label_of, self.stack, self.time = label_of, stack, start_ns
        self.batch = proto.Batch()
        self.chunk = self.batch.chunk
        self.chunk.start_ns = start_ns
        self.chunk.open_before = self.chunk.open_least = len(stack)
        self.inherited = list(stack)
        self.shapes, self.columns = {}, {}
        self.contexts = collections.defaultdict(list)
        self.streams = collections.defaultdict(bytearray)
        for span, next_ns in zip(stack, [span.begin_ns for span in stack[1:]] + [start_ns]):
            span.context = OUTER_CONTEXT
            self.batch.open_labels.append(span.label)
            self.batch.open_gaps_ns.append(next_ns - span.begin_ns)
            self.batch.open_self_ns.append(span.self_ns)

    def add(self, event):
        if event.kind == "annotate":
            self.stack[-1].args.update(event.args)
            if len(self.stack) == self.chunk.open_least:
                self.chunk.annotates_open = True
                return
        self.chunk.events += 1
        self.add_time(event)
        if event.kind == "end":
            self.streams["symbols"].append(0)
            self.close_span()
        else:
            self.act(event, self.add_shape(event))

    def add_time(self, event):
        delta = 0 if event.time is None else event.time - self.time
        self.time += delta
        encoded = varint(delta)
        self.streams["deltas"] += encoded[:1]
        self.streams["delta_rests"] += encoded[1:]
        self.streams["hidden"] += varint(event.hidden)
        if self.stack:
            self.stack[-1].self_ns += delta - event.hidden

    def add_shape(self, event):
        label = 0 if event.name is None else self.label_of(event.name)
        columns = tuple(self.add_value(key, value) for key, value in values_of(event))
        shape = self.shapes.setdefault((KINDS[event.kind], label, columns), len(self.shapes))
        context = self.contexts[self.stack[-1].context if self.stack else OUTER_CONTEXT]
        if shape in context:
            self.streams["symbols"].append(context.index(shape) + 2)
            return shape
        self.streams["symbols"].append(1)
        self.streams["shape_indexes"] += varint(shape)
        if len(context) < CONTEXT_ENTRIES:
            context.append(shape)
        return shape

    def add_value(self, key, value):
        identity = (self.label_of(key), TYPES[type(value)])
        column = self.columns.setdefault(identity, ColumnEncoder(len(self.columns)))
        column.add(value)
        return column.index

    def act(self, event, shape):
        self.chunk.spans += event.kind in ("begin", "activity")
        self.chunk.instants += event.kind == "instant"
        self.chunk.counters += event.kind == "counter"
        if event.kind == "begin":
            self.stack.append(
                OpenSpan(self.label_of(event.name), self.time, dict(event.args), shape % 256))
        elif event.kind == "partial end":
            self.close_span()
        elif event.kind == "activity":
            self.chunk.reach_back_ns = max(self.chunk.reach_back_ns,
                                           self.chunk.start_ns - event.begin_ns)

    def close_span(self):
        self.stack.pop()
        if len(self.stack) < self.chunk.open_least:
            self.chunk.open_least = len(self.stack)
            self.batch.open_ends_ns.append(self.time - self.chunk.start_ns)

    def add_open_value(self, depth, key, value):
        entry = self.batch.open_values.add(depth=depth, key=self.label_of(key),
                                           type=TYPES[type(value)])
        if isinstance(value, str):
            entry.text = to_bytes(value)
        elif isinstance(value, float):
            entry.bits = int.from_bytes(struct.pack("<d", value), "little")
        else:
            entry.bits = value % 2**64

    def finish(self):
        self.chunk.duration_ns = self.time - self.chunk.start_ns
        self.chunk.open_after = len(self.stack)
        for depth, span in enumerate(self.inherited):
            for key, value in span.args.items():
                self.add_open_value(depth, key, value)
        for kind, label, columns in self.shapes:
            self.batch.shape_kinds.append(kind)
            self.batch.shape_labels.append(label)
            self.batch.shape_column_counts.append(len(columns))
            self.batch.shape_columns.extend(columns)
        for (key, value_type), column in self.columns.items():
            self.batch.columns.add(key=key, type=value_type, values=bytes(column.values),
                                   strings=bytes(column.strings))
        if not any(self.streams["hidden"]):
            del self.streams["hidden"]
        for field, data in self.streams.items():
            setattr(self.batch, field, bytes(data))
        return self.batch


def encode_thread(index, events, chunk_events, label_of):
    """Yields the batches of a thread. Annotations after its last timed event join the last one."""
    timed = [place for place, event in enumerate(events) if event.time is not None]
    if not timed:
        return
    stack, time, place, first_event = [], events[0].time, 0, 0
    while place < len(events):
        encoder = BatchEncoder(label_of, stack, time)
        while place < len(events) and (encoder.chunk.events < chunk_events or place > timed[-1]):
            encoder.add(events[place])
            place += 1
        encoder.chunk.thread, encoder.chunk.first_event = index, first_event
        time, first_event = encoder.time, first_event + encoder.chunk.events
        yield encoder.finish()
