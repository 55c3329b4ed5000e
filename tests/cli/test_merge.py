"""Several recordings on one timeline."""
import dataclasses
import resource

import pytest

import command
import frames
from traces import instant, one_thread, span

FIRST = one_thread(span("a", 0, 100, span("b", 10, 30)), id=1)
# The same pid, tid and label indexes, which stand for other names.
SECOND = one_thread(span("b", 0, 7, span("c", 1, 2)), id=2)
BOTH = {"a": 100, "b": 27, "c": 1}


def totals(trc, *words, **options):
    return {name: row["total_ns"] for name, row in trc.spans(*words, **options).items()}


def test_equal_pids_tids_and_label_indexes_do_not_collide(trc, write):
    trc("merge", write(FIRST), write(SECOND), "-o", "out.trc")
    assert totals(trc, "out.trc") == BOTH
    assert len(trc.info("out.trc")["processes"]) == 2


@pytest.mark.parametrize("by", ["thread", "process"])
def test_runs_with_equal_ids_keep_their_own_rows(trc, write, by):
    rows = trc.stats(write(FIRST), write(SECOND), "--by", by, "--include", "b")["spans"]
    assert sorted(row["total_ns"] for row in rows) == [7, 20]


def test_files_joined_by_cat_are_a_trace(trc, write, tmp_path):
    (tmp_path / "cat.trc").write_bytes(write(FIRST).read_bytes() + write(SECOND).read_bytes())
    assert totals(trc, "cat.trc") == BOTH
    trc("verify", "cat.trc")


def test_a_recording_cut_short_does_not_hide_the_one_after_it(trc, write, tmp_path):
    cut = write(FIRST, finish="nothing").read_bytes()
    (tmp_path / "cat.trc").write_bytes(cut + write(SECOND).read_bytes())
    assert totals(trc, "cat.trc", status=3) == BOTH


def test_the_same_recording_given_twice_counts_once_with_a_note(trc, write):
    assert trc("merge", write(FIRST), write(SECOND), write(FIRST), "-o", "out.trc").err
    assert totals(trc, "out.trc") == BOTH


def test_stats_count_a_recording_once_that_is_also_in_a_merged_file(trc, write):
    words = [write([FIRST, SECOND]), write(FIRST)]
    assert totals(trc, *words) == BOTH
    assert trc("stats", *words).err


def test_an_early_copy_of_a_recording_adds_nothing_to_the_finished_one(trc, write, tmp_path):
    whole = write(FIRST, chunk_events=1)
    early = frames.chunks(whole.read_bytes())[1]
    (tmp_path / "early.trc").write_bytes(whole.read_bytes()[:early.stop])
    assert totals(trc, "early.trc", whole, status=(0, 3)) == {"a": 100, "b": 20}


@pytest.mark.parametrize("one, other", [(["--to", "20ns"], ["--from", "20ns"]),
                                        (["--include", "a"], ["--include", "b"])])
def test_two_slices_of_one_recording_both_count(trc, write, one, other):
    trc("filter", write(FIRST), *one, "-o", "one.trc")
    trc("filter", write(FIRST), *other, "-o", "other.trc")
    trc("merge", "one.trc", "other.trc", "-o", "out.trc")
    assert totals(trc, "out.trc") == {"a": 100, "b": 20}


def test_chunks_are_copied_byte_for_byte(trc, write, tmp_path):
    paths = [write(FIRST, chunk_events=1), write(SECOND, chunk_events=3)]
    trc("merge", *paths, "-o", "out.trc")
    merged = (tmp_path / "out.trc").read_bytes()
    chunks = [chunk.data for path in paths for chunk in frames.chunks(path.read_bytes())]
    assert [merged.count(chunk) for chunk in chunks] == [1] * 6


@pytest.mark.parametrize("boots, expected_ns", [
    ((b"a" * 16, b"a" * 16), 500), ((b"a" * 16, b"b" * 16), 9000), ((b"", b""), 9000)])
def test_one_boot_aligns_by_the_monotonic_clock_and_others_by_the_wall_clock(
        trc, write, boots, expected_ns):
    early = one_thread(instant(0, "early"), id=1, boot_id=boots[0])
    late = one_thread(instant(0, "late"), id=2, boot_id=boots[1],
                      monotonic_ns=early.monotonic_ns + 500, wall_ns=early.wall_ns + 9000)
    trc("merge", write(late), write(early), "-o", "out.trc")
    assert [(line["name"], line["time_ns"]) for line in trc.dump("out.trc")] == [
        ("early", 0), ("late", expected_ns)]


def test_a_trace_can_come_through_a_pipe_and_leave_through_one(trc, write):
    merged = trc("merge", "-", write(SECOND), "-o", "-", input=write(FIRST).read_bytes()).stdout
    assert totals(trc, "-", input=merged) == BOTH


def test_the_output_may_be_one_of_the_inputs(trc, write):
    path = write(FIRST)
    trc("merge", path, write(SECOND), "-o", path)
    assert totals(trc, path) == BOTH


def test_merge_applies_a_filter(trc, write):
    trc("merge", write(FIRST), write(SECOND), "--exclude", "b", "-o", "out.trc")
    assert totals(trc, "out.trc") == {"a": 100, "c": 1}


def test_more_files_than_descriptors_can_be_merged(trc, write):
    paths = [write(dataclasses.replace(FIRST, id=number)) for number in range(1, 201)]
    trc("merge", *paths, "-o", "out.trc", preexec_fn=command.limit(resource.RLIMIT_NOFILE, 64))
    assert trc.spans("out.trc")["a"]["count"] == 200
