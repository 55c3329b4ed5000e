"""Files at each limit of trc(5) are read, and files past one are refused in little memory."""
import resource

import pytest
import zstandard

import command
import writer
from batch_writer import varint
from schema import proto
from traces import Recording, instant, one_thread, span

MIB = 2**20
OPENING = writer.encode(one_thread(span("f", 0, 1)), finish="nothing")


def with_frames(*bodies):
    return OPENING + b"".join(
        writer.frame(proto.Record(recording=1, **body).SerializeToString()) for body in bodies)


def next_chunk(**fields):
    return {"thread": 0, "first_event": 2, "start_ns": 1, "label_count": 1, **fields}


def many_events(count):
    return with_frames({"batch": proto.Batch(
        chunk=next_chunk(events=count, instants=count), shape_kinds=[proto.KIND_INSTANT],
        shape_labels=[0], shape_column_counts=[0], symbols=b"\1" + b"\2" * (count - 1),
        shape_indexes=b"\0", deltas=bytes(count))})


def many_open_spans(count):
    return with_frames({"batch": proto.Batch(
        chunk=next_chunk(events=1, open_before=count, open_least=count - 1, open_after=count - 1),
        open_labels=[0] * count, open_gaps_ns=[0] * count, open_self_ns=[0] * count,
        open_ends_ns=[0], symbols=b"\0", deltas=b"\0")})


def many_values(events, keys):
    labels = [writer.label_entry(f"k{key}") for key in range(keys)]
    return with_frames({"labels": proto.LabelTable(first_index=1, labels=labels)}, {
        "batch": proto.Batch(
            chunk=next_chunk(events=events, instants=events, label_count=keys + 1),
            shape_kinds=[proto.KIND_INSTANT], shape_labels=[0], shape_column_counts=[keys],
            shape_columns=range(keys), symbols=b"\1" + b"\2" * (events - 1), shape_indexes=b"\0",
            deltas=bytes(events),
            columns=[proto.Column(key=key + 1, values=bytes(events)) for key in range(keys)])})


def long_labels(count):
    return with_frames(*({"labels": proto.LabelTable(
        first_index=index, labels=[writer.label_entry(str(index).ljust(MIB))])}
        for index in range(1, count + 1)))


def bomb(size, states_size=True):
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    stream = compressor.compressobj(size=size if states_size else -1)
    parts = [stream.compress(bytes(min(MIB, size - done))) for done in range(0, size, MIB)]
    return OPENING + b"".join(parts) + stream.flush()


def many_empty_labels(count):
    """Two bytes each in the frame, and many times that once parsed."""
    table = b"\x08\x01" + b"\x12\x00" * count
    record = proto.Record(recording=1).SerializeToString() + b"\x2a" + varint(len(table)) + table
    return OPENING + writer.frame(record)


AT_A_LIMIT = {
    "events in a chunk": lambda: many_events(65535),
    "keys on an event": lambda: many_values(1, 1024),
    "values in a chunk": lambda: many_values(1024, 1024),
    "name": lambda: writer.encode(one_thread(span("n" * MIB, 0, 1)), finish="nothing"),
    "text of labels": lambda: long_labels(63),
}
PAST_A_LIMIT = {
    "frame": lambda: bomb(32 * MIB + 1),
    "bomb": lambda: bomb(1024 * MIB),
    "events in a chunk": lambda: many_events(65536),
    "values in a chunk": lambda: many_values(1025, 1024),
    "open spans": lambda: many_open_spans(500001),
    "keys on an event": lambda: many_values(1, 1025),
    "name": lambda: writer.encode(one_thread(span("n" * (MIB + 1), 0, 1))),
    "labels": lambda: with_frames({"labels": proto.LabelTable(
        first_index=MIB, labels=[writer.label_entry("one too many")])}),
    "labels in one table": lambda: many_empty_labels(15 * MIB),
    "text of labels": lambda: long_labels(65),
    "time": lambda: writer.encode(one_thread(instant(2**61 + 1, "late"))),
    "time before the start": lambda: writer.encode(one_thread(instant(-2**61 - 1, "early"))),
    "end": lambda: writer.encode(Recording([], end_ns=2**62)),
}


@pytest.mark.parametrize("limit", AT_A_LIMIT)
def test_a_file_at_a_limit_is_read(trc, tmp_path, limit):
    ending = writer.frame(proto.Record(
        recording=1, end=proto.End(ending=proto.ENDING_STOPPED)).SerializeToString())
    (tmp_path / "big.trc").write_bytes(AT_A_LIMIT[limit]() + ending)
    stats = trc.stats("big.trc", status=(0, 3))
    assert stats["spans"] and stats["lost"] == 0


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(trc, tmp_path, limit):
    (tmp_path / "big.trc").write_bytes(PAST_A_LIMIT[limit]())
    result = trc("stats", "big.trc", status=1)
    assert "big.trc" in result.err and not result.out


@pytest.mark.unsanitized("a sanitizer's own memory counts as the program's")
@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_refusing_a_file_takes_less_than_256_mib(trc, tmp_path, limit):
    (tmp_path / "big.trc").write_bytes(PAST_A_LIMIT[limit]())
    result = trc("stats", "-j", "2", "big.trc", status=(1, 3),
                 preexec_fn=command.limit(resource.RLIMIT_DATA, 256 * MIB))
    assert "out of memory" not in result.err and "allocate" not in result.err


def test_a_bomb_that_hides_its_size_is_not_taken_for_a_frame(trc, tmp_path):
    (tmp_path / "big.trc").write_bytes(bomb(1024 * MIB, states_size=False))
    assert "big.trc" in trc("stats", "big.trc", status=(1, 3)).err
