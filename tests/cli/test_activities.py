"""Activities overlap, end on any thread, and survive what spans survive."""
import errno
import signal
import struct
from random import Random

import pytest

import reader
from scenarios import counts, forks_with_threads

CROWD = 5000
OPEN_AT_ONCE = 4


def activities(trc, path="app.trc"):
    return [line for line in trc.dump(path) if line["event"] == "activity"]


def test_activities_overlap_each_other_and_spans(trc, scenario):
    scenario("overlapping_activities")
    first, second, _ = activities(trc)
    [span_end] = [line["time_ns"] for line in trc.dump("app.trc") if line["event"] == "end"]
    assert first["begin_ns"] < second["begin_ns"] < first["time_ns"] <= span_end < second["time_ns"]
    around = trc.spans("app.trc")["around"]
    assert around["self_ns"] == around["total_ns"]


def test_activities_keep_their_metadata_and_one_never_ended_is_partial(trc, scenario):
    scenario("overlapping_activities")
    assert [(line["name"], line["args"], line.get("partial", False))
            for line in activities(trc)] == [
        ("first", {"path": "a#b,c=d"}, False), ("second", {"n": 7}, False),
        ("endless", {"n": 8}, True)]


def test_the_stream_of_activities_is_not_shown_as_a_thread(trc, scenario):
    scenario("overlapping_activities")
    [process] = trc.info("app.trc")["processes"]
    assert len(process["threads"]) == 1


@pytest.mark.parametrize("consumers", [1, 3])
def test_an_activity_ends_once_and_belongs_to_the_thread_that_began_it(trc, scenario, consumers):
    scenario("handed_over_activities", consumers)
    stats = trc.stats("--by", "thread", "--exclude", "trc.wait", "app.trc")
    assert [(row["name"], row["thread"], row["count"], row["partial"])
            for row in stats["spans"]] == [("request", "producer", CROWD, 0)]
    assert sum(row["count"] for row in stats["instants"]) == CROWD
    assert stats["misuses"] == (consumers - 1) * CROWD
    assert sorted(line["args"]["n"] for line in activities(trc)) == list(range(CROWD))


def test_the_independent_reader_reads_recorded_activities(scenario, tmp_path):
    scenario("handed_over_activities", 1)
    [recording] = reader.read(tmp_path / "app.trc")
    events = [event for thread in recording.threads if thread.holds_activities
              for event in thread.events]
    assert [(event.name, event.args, recording.threads[event.owner].name) for event in events] == [
        ("request", {"n": number}, "producer") for number in range(CROWD)]


def test_a_wrong_handle_is_an_error_and_a_stale_one_is_ignored(trc, scenario):
    assert scenario("misused_activities") == {
        "handle_while_off": 0, "while_off": 0, "earlier": 0, "zero": 0, "first_end": 0,
        "second_end": -errno.EINVAL, "made_up": -errno.EINVAL}
    assert trc.stats("app.trc")["misuses"] == 2
    assert [(line["name"], "partial" in line) for line in activities(trc)] == [
        ("once", False), ("bystander", True)]
    assert trc.spans("earlier.trc")["stale"]["partial"] == 1


def test_an_added_span_has_exactly_its_duration_even_from_before_the_start(trc, scenario):
    durations = [0, 1234, 3600 * 10**9]
    results = scenario("script", *(f"add_span:{ns}" for ns in durations))
    assert list(results.values()) == [0, 0, 0]
    assert [line["time_ns"] - line["begin_ns"] for line in activities(trc)] == durations
    row = trc.spans("app.trc")["added"]
    assert (row["total_ns"], row["self_ns"], row["partial"]) == (sum(durations), sum(durations), 0)


def test_a_negative_duration_is_refused_and_counted(trc, scenario):
    assert scenario("script", "add_span:-1", "add_span:5") == {
        "result1": -errno.EINVAL, "result2": 0}
    assert trc.spans("app.trc")["added"]["total_ns"] == 5
    assert trc.stats("app.trc")["misuses"] == 1


@forks_with_threads
def test_an_activity_open_at_a_fork_stays_the_parents(trc, scenario):
    child = scenario("forked_with_an_activity")["child"]
    assert [[(line["name"], line.get("args"), "partial" in line) for line in activities(trc, path)]
            for path in ("app.trc", f"app.{child}.trc")] == [
        [("parent's", None, False)], [("child's", {"layer": "conv"}, False)]]


@forks_with_threads
def test_a_flow_leads_from_one_process_to_another_through_a_merge(trc, scenario):
    child = scenario("forked_with_an_activity")["child"]
    trc("merge", "app.trc", f"app.{child}.trc", "-o", "both.trc")
    assert [(line["name"], line["args"], line["pid"] == child) for line in trc.dump("both.trc")
            if line["event"] == "instant"] == [
        ("trc.flow_out", {"id": 42}, False), ("trc.flow_in", {"id": 42}, True)]


def test_a_snapshot_shows_an_open_activity_and_leaves_it_open(trc, scenario):
    scenario("activity_flood", 1000)
    for path, partial in [("snapshot.trc", 1), ("app.trc", 0)]:
        assert {name: (row["count"], row["partial"]) for name, row in trc.spans(path).items()} == {
            "long": (1, partial), "short": (1000, 0)}


def test_a_flight_recording_keeps_an_old_activity_that_ends_late_and_its_entity(trc, scenario):
    scenario("activity_flood", 10**6, env={"TRC_KEEP": "4M"})
    assert 0 < counts(trc, "app.trc")["short"] < 10**6
    [row] = trc.stats("--by", "arg:layer", "--include", "long", "app.trc")["spans"]
    assert (row["arg"], row["count"]) == ("conv", 1)
    trc("verify", "app.trc")


def test_in_drop_mode_each_activity_is_recorded_or_counted(trc, scenario):
    scenario("activity_flood", 10**6, env={"TRC_ON_FULL": "drop"})
    stats = trc.stats("app.trc", status=(0, 3))
    assert sum(row["count"] for row in stats["spans"]) + stats["lost"] == 10**6 + 1


def test_a_signal_handler_may_record_an_activity_while_it_interrupts_one(trc, scenario):
    reported = scenario("interrupted_activities")
    assert counts(trc, "app.trc") == {"interrupted": reported["interrupted"],
                                      "in handler": reported["handled"]}


def left_by(calls):
    """The round of each activity, and whether it is open, after so many calls of juggle()."""
    ended = max(0, calls - OPEN_AT_ONCE + 1) // 2
    return [(number, number >= ended) for number in range(calls - ended)]


def assert_holds_returned_calls(lines, returned_calls):
    assert {line["args"]["tag"] for line in lines} <= {"some text"}
    for worker, calls in enumerate(returned_calls):
        own = sorted((line["args"]["round"], "partial" in line) for line in lines
                     if line["args"]["worker"] == worker)
        # The call under way at the kill may or may not have got its event out.
        assert own == left_by(calls) or own == left_by(calls + 1)


@pytest.mark.parametrize("seed", range(20))
def test_a_kill_at_a_random_moment_leaves_each_activity_once(trc, scenario, tmp_path, seed):
    scenario("killed_with_activities", int(2e7 * Random(seed).random()**3), status=-signal.SIGKILL)
    returned_calls = struct.unpack("2Q", (tmp_path / "counts").read_bytes())
    assert_holds_returned_calls(activities(trc), returned_calls)
    if seed % 4 == 0:
        trc("recover", "app.trc", "-o", "clean.trc")
        assert_holds_returned_calls(activities(trc, "clean.trc"), returned_calls)
