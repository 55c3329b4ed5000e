"""Reading a program that still runs."""
import shutil
import time

import command
from scenarios import counts, processes, progress

AT_THE_HANG = {"main": 1, "before": 5, "stuck": 1}


def counts_in_a_copy(trc, folder):
    shutil.copy(folder / "app.trc", folder / "copy.trc")
    return counts(trc, "copy.trc", status=3)


def test_info_shows_where_a_program_is_stuck_without_disturbing_it(trc, scenario):
    with scenario.waiting("hang"):
        [process] = processes(trc, "app.trc")
        assert (process["ending"], process["live_file"]) == ("running", True)
        main, stuck = process["threads"][0]["open"]
        assert (main["name"], stuck["name"], stuck["args"]) == ("main", "stuck", {"lock": "db"})
        assert "stuck" in trc("info", "app.trc").out
        assert counts(trc, "app.trc") == AT_THE_HANG
    assert counts(trc, "app.trc") == {**AT_THE_HANG, "after": 5}


def test_after_a_flush_the_trc_file_alone_has_every_event(trc, scenario, tmp_path):
    with scenario.waiting("hang", "flush"):
        assert counts_in_a_copy(trc, tmp_path) == AT_THE_HANG


def test_the_trc_file_alone_catches_up_with_an_idle_program(trc, scenario, tmp_path):
    with scenario.waiting("hang"):
        deadline = time.monotonic() + command.HANG_SECONDS / 4
        while counts_in_a_copy(trc, tmp_path) != AT_THE_HANG:
            assert time.monotonic() < deadline
            time.sleep(0.1)


def test_reading_a_busy_program_gives_all_events_up_to_some_moment(trc, scenario):
    with scenario.running("flood", "app.trc", 10**6) as process:
        assert process.stdout.readline() == "start 0\n"
        seen = 0
        while process.poll() is None:
            rounds = progress(trc, "app.trc")
            assert rounds.start == 0 and len(rounds) >= seen
            seen = len(rounds)
    assert progress(trc, "app.trc") == range(10**6)
