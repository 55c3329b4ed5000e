"""TRC_METERS, on a program whose use of the machine is known."""
import pytest

import command
import reader
from scenarios import PROGRAMS

PREFIX = "trc.meter."


def record(scenario, meters):
    """The metadata of each span by its name, and the meters that the machine lacks."""
    scenario(program="metered", env={"TRC_OUTPUT": "app.trc", "TRC_METERS": meters})
    [recording] = reader.read(scenario.folder / "app.trc")
    spans = {event.name: {key.removeprefix(PREFIX): value for key, value in event.args.items()}
             for thread in recording.threads for event in thread.events if event.kind == "begin"}
    return spans, set(recording.unavailable_meters.replace(",", " ").split())


def test_only_the_chosen_meters_are_recorded(scenario):
    assert record(scenario, "")[0]["work"] == {}
    spans, unavailable = record(scenario, "CPU, major-faults")
    assert set(spans["work"]) == {"cpu_ns", "user_ns", "system_ns", "major_faults"}
    assert unavailable == set()


def test_cpu_time_covers_what_the_program_measured_and_includes_children(scenario):
    spans, _ = record(scenario, "cpu")
    assert spans["spin"]["cpu_ns"] >= spans["spin"]["used_ns"]
    assert spans["work"]["cpu_ns"] >= spans["spin"]["cpu_ns"] + spans["touch"]["cpu_ns"]
    assert spans["spin"]["user_ns"] + spans["spin"]["system_ns"] > 0


def test_faults_belong_to_the_thread_that_took_them(scenario):
    spans, _ = record(scenario, "faults,switches,rss")
    touch = spans["touch"]
    assert spans["join"]["faults"] < touch["pages"] <= touch["faults"] <= spans["work"]["faults"]
    assert spans["join"]["switches"] >= 1
    assert touch["rss_bytes"] >= touch["bytes"] // 2


def test_a_perf_event_is_counted_or_else_named_as_unavailable(scenario):
    spans, unavailable = record(scenario, "task_clock,page_faults,instructions")
    least = {"task_clock_ns": 1, "page_faults": spans["touch"]["pages"], "instructions": 1}
    assert set(spans["work"]) - {"scaled"} == set(least) - unavailable
    assert unavailable <= set(least)
    assert all(spans["work"][name] >= least[name] for name in set(least) - unavailable)


def test_stats_shows_the_cpu_time_that_was_recorded(trc, scenario):
    spans, _ = record(scenario, "cpu")
    assert trc.spans("app.trc")["spin"]["cpu_ns"] == spans["spin"]["cpu_ns"]


def test_an_unknown_meter_is_named_and_the_program_runs_on(tmp_path):
    result = command.run([PROGRAMS / "metered"], cwd=tmp_path,
                         env={"TRC_OUTPUT": "app.trc", "TRC_METERS": "cpu,cylces"})
    assert 'no meter is named "cylces"' in result.err


@pytest.mark.parametrize("mode", ["trace", "summary"])
def test_readings_are_summed_over_whole_outermost_calls(trc, scenario, mode):
    scenario("metered", program="queries", env={"TRC_MODE": mode, "TRC_METERS": "faults,rss"})
    rows = trc.spans("app.trc")
    assert {name: rows[name]["metered"] for name in ("outer", "touch", "left inside")} == {
        "outer": 2, "touch": 6, "left inside": 0}
    assert 2 * 1000 <= rows["touch"]["faults"] <= rows["outer"]["faults"]
    threads = trc.stats("app.trc", "--by", "thread", "--include", "touch")["spans"]
    assert rows["touch"]["rss_bytes"] == max(row["rss_bytes"] for row in threads)
    assert 1000 * 4096 // 2 < rows["touch"]["rss_bytes"] < 2 * rows["outer"]["rss_bytes"]


def test_meters_leave_the_program_some_descriptors(trc, scenario):
    assert scenario("more_threads_than_descriptors", program="queries",
                    env={"TRC_METERS": "rss,task_clock"}) == {"can_open": 1}
    assert trc.spans("app.trc")["stay"]["metered"] == 530
