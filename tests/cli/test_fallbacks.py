"""Recording on a machine that lacks a trusted counter, shared mappings or a quick disk."""
import pytest

import reader
from scenarios import PROGRAMS, counts, processes

pytestmark = pytest.mark.unsanitized("a sanitizer's runtime must be loaded first")


def lacking(what):
    return {"LD_PRELOAD": PROGRAMS / "lesser_machine.so", "LACKS": what}


def test_without_a_trusted_counter_times_are_the_monotonic_clocks_own(scenario, tmp_path):
    clock = scenario("timed_sleep", env=lacking("clock"))
    [recording] = reader.read(tmp_path / "app.trc")
    begin, end = (recording.monotonic_ns + event.time for event in recording.threads[0].events)
    assert clock["before_begin"] <= begin <= clock["after_begin"]
    assert clock["before_end"] <= end <= clock["after_end"]


def test_without_a_trusted_counter_a_crash_still_loses_nothing(trc, scenario):
    scenario("die", "_exit", status=7, env=lacking("clock"))
    assert processes(trc, "app.trc")[0]["clock"] == "system"
    assert counts(trc, "app.trc")["work"] == 1000


def test_without_shared_mappings_recording_works_from_memory_and_says_so(trc, scenario):
    scenario("timed_sleep", env=lacking("mappings"))
    assert scenario.files() == {"app.trc"}
    assert processes(trc, "app.trc")[0]["live_file"] is False
    assert sum(counts(trc, "app.trc").values()) == 1


def test_a_disk_that_stalls_under_the_recorders_lock_is_waited_for(trc, scenario):
    scenario("record_beside_a_latecomer", env=lacking("speed"))
    assert counts(trc, "app.trc", "--exclude", "trc.wait") == {"work": 400000, "late": 1}
