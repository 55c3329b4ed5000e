"""trc export --chrome."""
import decimal
import gzip
import json
import math
import zlib

import pytest

from command import parse_json
from traces import (Recording, Thread, Unsigned, activity, begin, counter, flow_in, flow_out,
                    frame_mark, instant, one_thread, span)


def export(trc, *words):
    data = trc("export", "--chrome", *words).stdout
    parse_json(data)
    return json.loads(data, parse_float=decimal.Decimal)


def events_of(document, phases):
    return [event for event in document["traceEvents"] if event["ph"] in phases]


def spans_of(document):
    """Sorted (begin, end, name), in exact nanoseconds."""
    spans, stacks = [], {}
    for event in events_of(document, "XBE"):
        stack = stacks.setdefault(event["tid"], [])
        if event["ph"] == "X":
            spans.append((event["ts"] * 1000, (event["ts"] + event["dur"]) * 1000, event["name"]))
        elif event["ph"] == "B":
            stack.append(event)
        else:
            opening = stack.pop()
            assert opening["name"] == event["name"]
            spans.append((opening["ts"] * 1000, event["ts"] * 1000, event["name"]))
    assert not any(stacks.values())
    return sorted(spans)


def tracks_of(document):
    return {event["name"]: (event["pid"], event["tid"]) for event in events_of(document, "XB")}


def many_spans(count, name="step"):
    return one_thread(span("main", 0, 10 * count + 10,
                           *(span(name, 10 * i + 1, 10 * i + 5) for i in range(count))))


@pytest.mark.parametrize("chunk_events", [1, 3, 1000])
def test_times_are_exact_after_a_year(trc, write, chunk_events):
    year = 365 * 86400 * 10**9
    path = write(one_thread(span("main", 0, year + 12345, span("a", 1, 10001),
                                 span("b", year + 1, year + 10))), chunk_events=chunk_events)
    document = export(trc, path)
    assert spans_of(document) == [
        (0, year + 12345, "main"), (1, 10001, "a"), (year + 1, year + 10, "b")]
    assert document["baseTimeNanoseconds"] == 17 * 10**17


def test_only_a_span_that_touches_no_other_event_is_one_event(trc, write):
    path = write(one_thread(span("main", 0, 900, span("a", 100, 300), span("b", 300, 400),
                                 span("alone", 500, 600), span("empty", 700, 700))))
    assert [event["name"] for event in events_of(export(trc, path), "X")] == ["alone"]


def test_a_time_with_more_digits_is_the_same_nanosecond_whether_rounded_or_cut(trc, write):
    """Perfetto cuts. In doubles, 15.32 + (126.39 - 15.32) is not 126.39."""
    path = write(one_thread(span("a", 15320, 126390), span("b", 126390, 200000)))
    times = [event["ts"] * 1000 for event in events_of(export(trc, path), "BE")]
    assert times[1] == times[2] != 126390
    assert list(map(math.floor, times)) == list(map(round, times)) == [
        15320, 126390, 126390, 200000]


def test_metadata_instants_counters_and_names_are_kept(trc, write):
    args = {"n": -3, "u": Unsigned(2**64 - 1), "x": 0.5, "ok": True, "path": 'a"b'}
    document = export(trc, write(one_thread(span(
        "main", 0, 9, instant(1, "miss", {"x": float("nan")}), counter(2, "depth", 7), args=args))))
    events = events_of(document, "MBiC")
    assert [(event["ph"], event["name"], event["args"]) for event in events] == [
        ("M", "process_name", {"name": "app"}), ("M", "thread_name", {"name": "main"}),
        ("B", "main", args), ("i", "miss", {"x": "NaN"}), ("C", "depth", {"value": 7})]


def test_a_recorded_counter_keeps_its_name_through_an_export(trc, scenario):
    scenario(program="c_macros_shared", env={"TRC_OUTPUT": "app.trc"})
    trc("export", "--chrome", "app.trc", "-o", "app.json")
    assert {row["name"]: row["last"] for row in trc.stats("app.json")["counters"]} == {
        "whole": 3, "fraction": -0.25, "name 0": 2, "name 1": 2}


def test_names_of_any_bytes_give_valid_json_and_stay_distinct(trc, write):
    names = [bytes([byte]).decode("utf-8", "surrogateescape") for byte in range(256)]
    document = export(trc, write(one_thread(*(instant(0, name) for name in names))))
    assert [event["name"] for event in events_of(document, "i")] == [
        bytes([byte]).decode("utf-8", "backslashreplace") for byte in range(256)]


def test_partial_spans_are_marked(trc, write):
    path = write(one_thread(begin(0, "open"), span("cut", 10, 30), span("whole", 40, 50),
                            end_ns=99))
    document = export(trc, path, "--from", "20ns")
    assert spans_of(document) == [(20, 30, "cut"), (20, 99, "open"), (40, 50, "whole")]
    assert [event["name"] for event in events_of(document, "XBE")
            if event.get("args") == {"trc.partial": True}] == ["cut", "open"]


def test_a_filter_that_matches_nothing_gives_valid_json(trc, write):
    path = write(many_spans(1))
    assert spans_of(export(trc, path, "--include", "other")) == []
    assert export(trc, path, "--thread", "other")["traceEvents"] == []


def test_ids_that_collide_or_are_out_of_range_are_replaced_and_others_kept(trc, write):
    def run(number, pid, *tids):
        threads = [Thread(span(f"{number}.{tid}", 0, 1), tid=tid) for tid in tids]
        return Recording(threads, id=number, pid=pid, monotonic_ns=10**12 + number)

    path = write([run(1, 7, 7, 8), run(2, 7, 7, 8, 0), run(3, 1, 2, 2**31)])
    tracks = tracks_of(export(trc, path))
    assert (tracks["1.7"], tracks["1.8"], tracks["3.2"]) == ((7, 7), (7, 8), (1, 2))
    assert len({pid for pid, _ in tracks.values()}) == 3
    assert len({tid for _, tid in tracks.values()}) == 7
    assert all(0 < number < 2**31 for track in tracks.values() for number in track)


@pytest.mark.parametrize("second_start, tids", [(50, 1), (49, 2)])
def test_slices_of_a_thread_share_a_tid_unless_they_overlap(trc, write, second_start, tids):
    slices = [one_thread(span("a", 0, 50), id=2, run=1),
              one_thread(span("b", second_start, 90), id=3, run=1, start_ns=second_start)]
    tracks = tracks_of(export(trc, write(slices))).values()
    assert {pid for pid, _ in tracks} == {100}
    assert len({tid for _, tid in tracks}) == tids


def test_gzip_is_one_member_with_the_same_bytes_for_any_number_of_jobs(trc, write, tmp_path):
    path = write(many_spans(3000), chunk_events=500)
    plain = trc("export", "--chrome", path, "-j", 1).stdout
    trc("export", "--chrome", path, "-j", 4, "-o", "out.json.GZ")
    member = zlib.decompressobj(wbits=31)
    assert member.decompress((tmp_path / "out.json.GZ").read_bytes()) == plain
    assert member.eof and not member.unused_data


def test_a_chunk_whose_json_outgrows_the_buffer_stays_in_order(trc, write, tmp_path):
    name = "n" * 50000
    trc("export", "--chrome", write(many_spans(400, name), chunk_events=400), "-j", 3, "-o", "a.gz")
    with gzip.open(tmp_path / "a.gz") as file:
        events = events_of(json.load(file, parse_float=decimal.Decimal), "XB")
    assert [event["ts"] * 1000 for event in events] == [0] + [10 * i + 1 for i in range(400)]


def test_a_format_is_required(trc, write):
    assert "--chrome" in trc("export", write(many_spans(1)), status=2).err


@pytest.mark.parametrize("name, flag", [
    ("a.json", "--chrome"), ("a.csv.JSON.gz", "--chrome"), ("a.pftrace", "--perfetto"),
    ("a.csv", "--csv"), ("a.pb.gz", "--pprof"), ("a.folded", "--folded"), ("a.svg", "--flamegraph"),
    ("a.dot", "--dot")])
def test_the_name_of_the_output_can_stand_for_the_format(trc, write, tmp_path, name, flag):
    path = write(many_spans(1))
    trc("export", path, "-o", name)
    trc("export", path, "-o", f"with flag {name}", flag)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"with flag {name}").read_bytes()


def test_a_flag_wins_over_the_name_and_an_unknown_name_needs_one(trc, write, tmp_path):
    path = write(many_spans(1))
    trc("export", "--csv", path, "-o", "a.json")
    assert (tmp_path / "a.json").read_text().startswith("id,")
    for words in ["-o", ".gz"], ["-o", "a.txt"], ["--csv", "--chrome", "-o", "a.json"]:
        assert "one format" in trc("export", path, *words, status=2).err


def with_activities(**fields):
    activities = [activity("given", -1500, 20, args={"n": 1}), activity("request", 10, 30, owner=1),
                  activity("request", 15, 50, owner=1, partial=True)]
    return Recording([Thread(span("main", 0, 50)), Thread([], tid=101, name="io"),
                      Thread(activities, tid=7, name="hidden", holds_activities=True)], **fields)


def test_an_activity_is_a_pair_on_the_thread_that_began_it(trc, write):
    document = export(trc, write(with_activities()))
    assert [(event["ph"], event["tid"], event["name"], event["ts"] * 1000, event.get("args"))
            for event in events_of(document, "be")] == [
        ("b", 100, "given", -1500, {"n": 1}), ("e", 100, "given", 20, None),
        ("b", 101, "request", 10, None), ("e", 101, "request", 30, None),
        ("b", 101, "request", 15, None), ("e", 101, "request", 50, {"trc.partial": True})]
    assert {event["tid"] for event in document["traceEvents"]} == {100, 101}


def test_ids_of_activities_are_unique_whatever_the_jobs_and_chunks(trc, write):
    recordings = [with_activities(), with_activities(id=2)]
    pairs = events_of(export(trc, write(recordings), "-j", 1), "be")
    keys = [(event["cat"], event["id"]) for event in pairs]
    assert keys[::2] == keys[1::2] and len(set(keys)) == 6
    assert events_of(export(trc, write(recordings, chunk_events=1), "-j", 4), "be") == pairs


@pytest.mark.parametrize("identity", [0, 2**53 + 1, 2**64 - 1])
def test_a_flow_joins_spans_of_two_processes(trc, write, identity):
    producer = one_thread(span("send", 0, 20, flow_out(10, identity)))
    consumer = Recording([Thread(span("take", 30, 50, flow_in(40, identity)), tid=200)], id=2,
                         pid=200)
    start, finish = events_of(export(trc, write([producer, consumer])), "sfi")
    shared = {"name": "flow", "cat": "flow", "id": hex(identity)}
    assert start == {"ph": "s", "pid": 100, "tid": 100, "ts": decimal.Decimal("0.01"), **shared}
    assert finish == {"ph": "f", "pid": 200, "tid": 200, "ts": decimal.Decimal("0.04"), "bp": "e",
                      **shared}


def test_a_flow_mark_at_the_edge_of_its_span_stays_inside_it(trc, write):
    path = write(one_thread(span("main", 0, 50, span("a", 10, 20, flow_out(20, 1)),
                                 span("b", 20, 30, flow_in(20, 1)))))
    assert "".join(event["ph"] for event in events_of(export(trc, path), "XBEsf")) == "BBsEBfEE"


def test_frame_marks_cross_the_whole_view(trc, write):
    document = export(trc, write(one_thread(instant(5, "miss"), frame_mark(10, 1))))
    assert [(event["s"], event.get("args")) for event in events_of(document, "i")] == [
        ("t", None), ("g", {"number": 1})]
