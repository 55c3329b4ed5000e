"""A damaged file gives the right answer or says that it cannot, and loses no more than it must."""
import re

import pytest

import frames
import writer
from command import parse_json
from comparison import assert_stats_match
from traces import Recording, Thread, annotate, counter, instant, one_thread, span

SMALL = [
    Recording([Thread(span("main", 0, 900, span("read", 10, 300, args={"path": "a"}),
                           annotate({"n": 5}), instant(400, "tick")), tid=1),
               Thread([counter(50, "depth", 3)], tid=2, name="io")], id=1),
    one_thread(span("other", 5, 60), id=2, pid=200)]
# Three chunks of two spans each: s0 and s1, s2 and s3, s4 and s5.
FLAT = one_thread(*(span(f"s{n}", 10 * n, 10 * n + 5) for n in range(6)))


def damaged(data, *targets):
    for frame in targets:
        data = frames.flip(data, frame.stop - 6)
    return data


def assert_right_or_flagged(trc, tmp_path, variants):
    (tmp_path / "trace.trc").write_bytes(writer.encode(SMALL, chunk_events=3))
    words = ["stats", "--json", "--by", "thread", "-j", "1", "trace.trc"]
    right = parse_json(trc(*words).stdout)
    assert_stats_match(right, SMALL, by="thread")
    for place, data in enumerate(variants):
        (tmp_path / "trace.trc").write_bytes(data)
        result = trc(*words, status=(0, 1, 3))
        if result.returncode == 0:
            assert parse_json(result.stdout) == right, place
        else:
            assert "trace.trc" in result.err, place
        if result.returncode == 3:
            assert parse_json(result.stdout)["damaged"], place
        yield result.returncode


def test_a_cut_at_any_length_is_right_or_flagged(trc, tmp_path):
    data = writer.encode(SMALL, chunk_events=3)
    cuts = (data[:length] for length in range(len(data)))
    statuses = list(assert_right_or_flagged(trc, tmp_path, cuts))
    assert 1 not in statuses[frames.chunks(data)[0].stop:]


def test_a_bit_flipped_in_any_byte_is_right_or_flagged(trc, tmp_path):
    data = writer.encode(SMALL, chunk_events=3)
    flips = (frames.flip(data, offset, offset % 8) for offset in range(len(data)))
    assert 1 not in list(assert_right_or_flagged(trc, tmp_path, flips))


@pytest.mark.parametrize("finish", ["footer", "index", "nothing"])
def test_damage_costs_only_the_chunk_that_it_touches(trc, tmp_path, finish):
    data = writer.encode(FLAT, chunk_events=4, finish=finish)
    (tmp_path / "bad.trc").write_bytes(damaged(data, frames.chunks(data)[1]))
    rows = trc.spans("bad.trc", status=3)
    assert {name: row["total_ns"] for name, row in rows.items()} == dict(s0=5, s1=5, s4=5, s5=5)
    assert re.search(r"\b4 events", trc("stats", "bad.trc", status=3).err)


def test_a_span_across_a_damaged_chunk_is_still_counted_once(trc, tmp_path):
    data = writer.encode(one_thread(span("main", 0, 100, FLAT.threads[0].events)), chunk_events=4)
    (tmp_path / "bad.trc").write_bytes(damaged(data, frames.chunks(data)[1]))
    row = trc.spans("bad.trc", status=3)["main"]
    assert (row["count"], row["total_ns"]) == (1, 100)


@pytest.mark.parametrize("lost", [1, 2])
def test_a_slice_of_a_damaged_trace_has_the_same_self_times(trc, tmp_path, lost):
    data = writer.encode(one_thread(span("main", 0, 100, FLAT.threads[0].events)), chunk_events=4)
    (tmp_path / "bad.trc").write_bytes(damaged(data, frames.chunks(data)[lost]))
    trc("filter", "bad.trc", "--include", "main", "-o", "slice.trc", status=3)
    for name in "bad.trc", "slice.trc":
        assert trc.spans(name, status=3)["main"]["self_ns"] == 100 - 6 * 5


def test_damage_to_any_one_frame_that_is_not_a_chunk_costs_no_event_or_name(trc, tmp_path):
    data = writer.encode(FLAT, chunk_events=4, index_chunks=2)
    for frame in frames.split(data):
        if not frame.first.HasField("batch"):
            (tmp_path / "bad.trc").write_bytes(damaged(data, frame))
            assert_stats_match(trc.stats("--by", "thread", "bad.trc", status=(0, 3)), [FLAT],
                               by="thread")


def test_a_chunk_that_was_cut_out_is_noticed(trc, tmp_path):
    data = writer.encode(FLAT, chunk_events=4)
    gone = frames.chunks(data)[1]
    (tmp_path / "bad.trc").write_bytes(data[:gone.start] + data[gone.stop:])
    assert set(trc.spans("bad.trc", status=3)) == {"s0", "s1", "s4", "s5"}


def test_verify_lists_each_finding_with_its_offset(trc, tmp_path):
    data = writer.encode(FLAT, chunk_events=4)
    first, sound, last = frames.chunks(data)
    (tmp_path / "bad.trc").write_bytes(damaged(data, first, last))
    result = trc("verify", "bad.trc", status=3)
    numbers = set(map(int, re.findall(r"\d+", (result.out + result.err).replace(",", ""))))
    assert {first.start, last.start} <= numbers


def test_verify_finds_damage_in_every_frame_and_the_footer(trc, tmp_path):
    data = writer.encode(FLAT, chunk_events=4, index_chunks=2)
    for offset in [frame.stop - 6 for frame in frames.split(data)] + [len(data) - 1]:
        (tmp_path / "bad.trc").write_bytes(frames.flip(data, offset))
        trc("verify", "bad.trc", status=3)


@pytest.mark.parametrize("words", [["dump"], ["export", "--chrome"], ["stats", "--tree"]])
def test_every_reader_goes_on_past_damage_and_exits_3(trc, tmp_path, words):
    data = writer.encode(FLAT, chunk_events=4)
    (tmp_path / "bad.trc").write_bytes(damaged(data, frames.chunks(data)[1]))
    assert "s5" in trc(*words, "bad.trc", status=3).out


@pytest.mark.parametrize("words", [["merge"], ["filter", "--exclude", "s0"]])
def test_a_file_made_from_a_damaged_one_still_says_so(trc, tmp_path, words):
    data = writer.encode(FLAT, chunk_events=4)
    (tmp_path / "bad.trc").write_bytes(damaged(data, frames.chunks(data)[1]))
    trc(*words, "bad.trc", "-o", "out.trc", status=3)
    assert set(trc.spans("out.trc", status=3)) - {"s0"} == {"s1", "s4", "s5"}


def test_recover_makes_a_clean_file_that_counts_what_was_lost(trc, tmp_path):
    data = writer.encode(FLAT, chunk_events=4)
    (tmp_path / "bad.trc").write_bytes(damaged(data, frames.chunks(data)[1]))
    trc("recover", "bad.trc", "-o", "out.trc", status=3)
    assert set(trc.spans("out.trc")) == {"s0", "s1", "s4", "s5"}
    assert trc.stats("out.trc")["lost"] == 4 and "missing" in trc("stats", "out.trc").err
