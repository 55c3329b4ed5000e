"""Files that are missing, foreign or from another version, and outputs that cannot be written."""
import os
import resource
from random import Random

import pytest

import command
import writer
from batch_writer import varint
from comparison import assert_dump_matches
from traces import Recording, instant, one_thread, span

TRACE = one_thread(span("f", 0, 100, span("g", 10, 30, args={"n": 1})))
PRINTERS = [["stats"], ["dump"], ["info"], ["export", "--chrome"]]
WRITERS = [["merge"], ["filter", "--exclude", "x"], ["recover"], ["export", "--chrome"]]
FOREIGN = {"empty": b"", "text": b"hello, world\n" * 9, "noise": Random(1).randbytes(5000),
           "other zstd": writer.COMPRESSOR.compress(b"hello, world\n" * 9)}
UNKNOWN_FIELD = varint(99 << 3 | 2) + b"\3new"


def assert_one_line(result, *words):
    assert result.out == "" and len(result.err.splitlines()) == 1
    assert all(word in result.err for word in words), result.err


@pytest.mark.parametrize("words", PRINTERS + [["verify"], ["merge", "-o", "out.trc"]], ids=" ".join)
def test_a_missing_file_gets_one_line_with_its_name_and_the_cause(trc, words):
    assert_one_line(trc(*words, "gone.trc", status=1), "gone.trc", "No such file")


@pytest.mark.parametrize("kind", FOREIGN)
def test_a_file_that_is_no_trace_gets_one_line_with_its_name(trc, write, tmp_path, kind):
    (tmp_path / "odd.trc").write_bytes(FOREIGN[kind])
    result = trc("stats", write(TRACE), "odd.trc", status=1)
    assert_one_line(result, "odd.trc", "empty" if kind == "empty" else "not a")


def test_a_folder_gets_one_line_with_its_name(trc, tmp_path):
    (tmp_path / "folder").mkdir()
    assert_one_line(trc("stats", "folder", status=1), "folder")


def test_a_recording_with_no_events_is_a_trace(trc, write):
    stats = trc.stats(write(Recording([], end_ns=50)))
    assert (stats["spans"], stats["duration_ns"]) == ([], 50)


@pytest.mark.parametrize("finish", ["footer", "nothing"])
def test_a_newer_major_version_is_refused_by_name(trc, write, finish):
    path = write(one_thread(span("f", 0, 1), major_version=27), finish=finish)
    assert_one_line(trc("stats", path, status=1), "version 27")


def test_unknown_fields_are_skipped(trc, write):
    def extend(record):
        getattr(record, record.WhichOneof("body")).MergeFromString(UNKNOWN_FIELD)
        return record.SerializeToString() + UNKNOWN_FIELD

    assert_dump_matches(trc.dump(write(TRACE, chunk_events=1, serialise=extend)), [TRACE])


def test_unknown_records_are_skipped_within_a_frame_and_in_their_own(trc, tmp_path):
    class NewerWriter(writer.RecordingWriter):
        def add_tables(self, thread_index):
            known = writer.proto.Record(recording=TRACE.id, process=writer.process_of(TRACE))
            unknown = writer.proto.Record(recording=TRACE.id).SerializeToString() + UNKNOWN_FIELD
            self.data += writer.frame(unknown) + writer.frame(unknown, known.SerializeToString())
            super().add_tables(thread_index)

    newer = NewerWriter(TRACE, writer.proto.Record.SerializeToString)
    (tmp_path / "newer.trc").write_bytes(newer.write(2, None, "footer", False))
    assert_dump_matches(trc.dump("newer.trc"), [TRACE])
    trc("verify", "newer.trc")


def test_a_name_may_hold_a_zero_byte(trc, write):
    path = write(one_thread(span("a\0b", 0, 1), span("a\0c", 1, 2)))
    assert set(trc.spans(path)) == {"a\0b", "a\0c"}


def test_values_that_are_not_finite_leave_json_valid(trc, write):
    args = {"nan": float("nan"), "infinite": float("-inf")}
    path = write(one_thread(span("f", 0, 1, args=args)))
    assert set(trc.dump(path)[0]["args"]) == set(args)
    assert len(trc.stats("--by", "arg:nan", path)["spans"]) == 1


@pytest.mark.parametrize("words", PRINTERS, ids=" ".join)
def test_a_full_standard_output_is_a_failure(trc, write, words):
    with open("/dev/full", "wb") as full:
        assert "No space left" in trc(*words, write(TRACE), stdout=full, status=1).err


def test_a_closed_pipe_is_not_success(trc, write):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open(write_end, "wb") as pipe:
        trc("dump", write(TRACE), stdout=pipe, status=(1, -13))


@pytest.mark.parametrize("words", WRITERS, ids=" ".join)
def test_a_failed_write_leaves_the_old_file_whole_and_nothing_else(trc, write, tmp_path, words):
    random = Random(1)
    path = write(one_thread([instant(n, "i", {"n": random.getrandbits(60)}) for n in range(999)]))
    (tmp_path / "out").write_text("old")
    result = trc(*words, path, "-o", "out", status=1,
                 preexec_fn=command.limit(resource.RLIMIT_FSIZE, 2000))
    assert "out" in result.err and (tmp_path / "out").read_text() == "old"
    assert set(os.listdir(tmp_path)) == {path.name, "out"}
