"""However a program dies, every event whose call had returned is in its trace exactly once."""
import shutil
import signal
import struct
from random import Random

import pytest

import command
from scenarios import counts, processes

TAGS = ["red", "green", "a longer shade of blue"]
CALLS_PER_ROUND = 5
BATCHES = 10
KILLS_PER_BATCH = 10 if command.sanitizers() else 100
DEATHS = {"_exit": 7, "abort": -signal.SIGABRT, int(signal.SIGSEGV): -signal.SIGSEGV,
          int(signal.SIGKILL): -signal.SIGKILL, int(signal.SIGTERM): -signal.SIGTERM}


def left_by(worker, calls):
    """The rows that the first calls of work() in deaths.c give."""
    rounds, step = divmod(calls, CALLS_PER_ROUND)
    outers, values, inners = (rounds + (step > place) for place in range(3))
    rows = {(f"outer {worker}", tag): (len(range(place, outers, 3)),
                                       int(step > 0 and rounds % 3 == place))
            for place, tag in enumerate(TAGS)}
    rows["inner", worker] = (inners, int(step == 3))
    rows[f"progress {worker}", None] = (values, 0, values - 1, pytest.approx((values - 1) / 2))
    return {key: row for key, row in rows.items() if row[0]}


def assert_holds_returned_calls(trc, path, returned_calls):
    stats = trc.stats("--by", "arg:tag", "--exclude", "trc.wait", path)
    rows = {(row["name"], row["arg"]): (row["count"], row["partial"]) for row in stats["spans"]}
    rows.update({(row["name"], None): (row["count"], row["min"], row["max"], row["mean"])
                 for row in stats["counters"]})
    for worker, calls in enumerate(returned_calls):
        own = {key: rows.pop(key) for key in list(rows)
               if key == ("inner", worker) or key[0].endswith(f" {worker}")}
        # The call under way at the kill may or may not have got its event out.
        assert own in (left_by(worker, calls), left_by(worker, calls + 1))
    assert (rows, stats["lost"], stats["unmatched_ends"]) == ({}, 0, 0)


def random_kill(random):
    """A phase, a delay from 10 us up, and the rounds of work."""
    phase, longest_ns, rounds = random.choice([
        ("start", 2e6, 100), ("work", 3e7, 10**5), ("work", 3e7, 10**5), ("work", 5e6, 2000),
        ("stop", 5e6, 50), ("stop", 1e7, 10000)])
    return phase, int(1e4 + longest_ns * random.random()**3), rounds


@pytest.mark.parametrize("seed", range(BATCHES))
def test_a_kill_at_a_random_moment_loses_and_repeats_nothing(trc, scenario, tmp_path, seed):
    random = Random(seed)
    for number in range(KILLS_PER_BATCH):
        for path in tmp_path.iterdir():
            path.unlink()
        words = random_kill(random)
        print("killed", *words)
        scenario("killed", *words, status=-signal.SIGKILL)
        started, *returned_calls = struct.unpack("4Q", (tmp_path / "counts").read_bytes())
        if not started:
            trc("stats", "app.trc", status=(0, 1, 3))
            continue
        assert_holds_returned_calls(trc, "app.trc", returned_calls)
        if number % 10 == 0:
            trc("recover", "app.trc", "-o", "clean.trc")
            assert_holds_returned_calls(trc, "clean.trc", returned_calls)


@pytest.mark.parametrize("how", DEATHS)
def test_info_shows_the_stack_at_a_death(trc, scenario, how):
    scenario("die", how, status=DEATHS[how])
    [process] = processes(trc, "app.trc")
    [thread] = process["threads"]
    assert (process["ending"], thread["name"]) == ("died", "doomed")
    assert [(span["name"], span.get("args") or {}) for span in thread["open"]] == [
        ("main", {}), ("last", {"path": "input.txt", "line": 42})]
    assert {name: (row["count"], row["partial"]) for name, row in trc.spans("app.trc").items()} == {
        "main": (1, 1), "work": (1000, 0), "last": (1, 1)}
    assert trc("stats", "app.trc").err


def test_recover_folds_both_files_into_one_that_stands_alone(trc, scenario):
    scenario("die", "_exit", status=7)
    trc("recover", "app.trc", "-o", "clean.trc")
    assert trc.dump("clean.trc") == trc.dump("app.trc")
    assert processes(trc, "clean.trc")[0]["ending"] == "died"
    trc("verify", "clean.trc")


def test_a_recovered_file_beside_its_original_counts_once(trc, scenario):
    scenario("die", "_exit", status=7)
    trc("recover", "app.trc", "-o", "clean.trc")
    assert counts(trc, "app.trc", "clean.trc")["work"] == 1000


def test_naming_the_live_file_beside_its_trace_changes_nothing(trc, scenario):
    scenario("die", "_exit", status=7)
    assert counts(trc, "app.trc", "app.trc.live")["work"] == 1000
    assert "name that instead" in trc("stats", "app.trc.live", status=1).err


def test_a_slice_beside_its_original_is_said_to_count_twice(trc, scenario):
    scenario("die", "_exit", status=7)
    trc("filter", "app.trc", "--include", "work", "-o", "slice.trc")
    assert "count twice" in trc("stats", "slice.trc", "app.trc").err


def test_a_dead_programs_trace_without_its_live_file_is_flagged(trc, scenario, tmp_path):
    scenario("die", "_exit", status=7)
    shutil.copy(tmp_path / "app.trc", tmp_path / "alone.trc")
    assert processes(trc, "alone.trc", status=3)[0]["ending"] == "cut short"


def test_a_restart_keeps_the_record_of_a_crash(trc, scenario):
    scenario("die", "_exit", status=7)
    scenario("three_spans", "app.trc", "again")
    assert scenario.files() == {"app.trc", "app.trc.old", "app.trc.old.live"}
    assert counts(trc, "app.trc.old") == {"main": 1, "work": 1000, "last": 1}


def test_the_live_file_of_another_run_is_not_mixed_in(trc, scenario, tmp_path):
    scenario("die", "_exit", status=7)
    scenario("three_spans", "other.trc", "other")
    (tmp_path / "other.trc").replace(tmp_path / "app.trc")
    assert counts(trc, "app.trc") == {"other": 3}
