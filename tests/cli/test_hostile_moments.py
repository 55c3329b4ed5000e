"""The recorder in signal handlers, destructors, crowds of threads and other awkward places."""
import errno
import os
import signal
import time

import pytest

from scenarios import counts, processes, tree_paths

FLAT_KIB = 4096
measures_memory = pytest.mark.unsanitized("a sanitizer's own memory counts as the program's")


def test_spans_in_signal_handlers_that_interrupt_others_are_all_recorded(trc, scenario):
    emitted = scenario("interrupted_spans")
    stats = trc.stats("--by", "arg:signal", "--exclude", "trc.wait", "app.trc")
    assert {(row["name"], row["arg"]): (row["count"], row["partial"])
            for row in stats["spans"]} == {
        ("work", "none"): (emitted["work"], 0), ("handler", signal.SIGUSR1): (2000, 0),
        ("handler", signal.SIGUSR2): (2000, 0)}
    assert (stats["lost"], stats["unmatched_ends"]) == (0, 0)


def test_the_writer_takes_none_of_the_programs_signals(trc, scenario):
    scenario("blocked_signals")
    assert counts(trc, "app.trc") == {"work": 6}


def test_threads_may_record_through_repeated_starts_and_stops(trc, scenario):
    scenario("stop_among_threads", 20)
    assert scenario.files() == {f"{number}.trc" for number in range(20)}
    for name in scenario.files():
        assert tree_paths(trc, name) - {"inner"} == {"outer", "outer/inner"}
    assert trc.stats(*scenario.files())["unmatched_ends"] == 0


@pytest.mark.parametrize("attempt", range(5))
def test_threads_may_still_record_during_exit(trc, scenario, attempt):
    scenario("exit_among_threads")
    assert tree_paths(trc, "app.trc") == {"outer", "outer/inner"}
    assert counts(trc, "app.trc")["outer"] >= 200
    assert scenario.files() == {"app.trc"}


@pytest.mark.unsanitized("ThreadSanitizer's own thread keeps the process alive", only="thread")
def test_a_program_whose_main_thread_calls_pthread_exit_still_exits(trc, scenario):
    scenario("main_thread_exits")
    assert counts(trc, "app.trc") == {"main": 1, "worker": 3}


def test_a_span_left_open_ends_with_its_thread(trc, scenario):
    scenario("thread_exits_in_span")
    assert [(line["event"], line.get("partial")) for line in trc.dump("app.trc")] == [
        ("begin", None), ("end", True), ("instant", None)]


@pytest.mark.parametrize("linkage", ["shared", "static"])
def test_spans_in_constructors_and_thread_destructors_are_recorded(trc, scenario, linkage):
    scenario(program=f"lifetimes_{linkage}", env={"TRC_OUTPUT": "app.trc"})
    assert counts(trc, "app.trc") == {
        "constructor": 1, "work": 1, "thread_local destructor": 1, "key destructor": 2}


def test_the_file_stays_where_it_was_after_chdir(trc, scenario, tmp_path):
    scenario("change_folder")
    assert (scenario.files(), os.listdir(tmp_path / "elsewhere")) == ({"app.trc", "elsewhere"}, [])
    assert counts(trc, "app.trc") == {"work": 2}


def test_a_program_that_closes_all_descriptors_is_unharmed_and_recorded(trc, scenario, tmp_path):
    scenario("close_descriptors")
    assert (tmp_path / "own.txt").read_bytes() == b"x" * 16
    assert counts(trc, "app.trc") == {"work": 200001}


def test_short_threads_are_each_recorded_as_their_own(trc, scenario):
    scenario("short_threads", 1000)
    assert [thread["spans"] for thread in processes(trc, "app.trc")[0]["threads"]].count(1) == 1000


@measures_memory
def test_memory_stays_flat_over_100000_short_threads(trc, scenario):
    short, long = (scenario("short_threads", count)["peak_kib"] for count in (10000, 100000))
    assert counts(trc, "app.trc") == {"brief": 100000}
    assert long < short + FLAT_KIB


@measures_memory
def test_memory_stays_flat_with_a_new_string_in_every_span(trc, scenario):
    short, long = (scenario("new_strings", count)["peak_kib"] for count in (300000, 3000000))
    assert counts(trc, "app.trc", "--where", "id ~ request *00000 of*") == {"request": 30}
    assert long < short + FLAT_KIB


def test_1000_live_threads_lose_nothing(trc, scenario):
    scenario("live_threads", 1000)
    rows = trc.stats("--by", "thread", "--include", "work", "app.trc")["spans"]
    assert {row["thread"]: row["count"] for row in rows} == {
        f"worker {number}": 500 for number in range(1000)}


def test_recursion_50000_deep_is_recorded_whole(trc, scenario):
    scenario("deep_recursion", 50000)
    row = trc.spans("app.trc")["recurse"]
    assert (row["count"], row["partial"], row["total_ns"]) == (50000, 0, row["max_ns"])
    tree = trc.stats("--tree", "--include", "recurse", "app.trc")["spans"]
    assert tree[-1]["depth"] == 49999


def test_null_empty_and_huge_names_are_recorded(trc, scenario):
    scenario("odd_names")
    lines = trc.dump("--exclude", "trc.wait", "app.trc")
    assert [(line["name"], line.get("args") or {}) for line in lines if line["event"] != "end"] == [
        ("(null)", {"string": "(null)", "(null)": 1}), ("", {}), ("n" * 100000, {}),
        ("long value", {"string": "v" * 256 * 1024})]
    assert lines[0]["thread"] == "t" * 127
    assert trc.stats("app.trc")["shortened"] >= 1


@pytest.mark.unsanitized("a sanitizer has its own malloc")
def test_a_handler_that_holds_the_lock_that_the_writer_needs_does_not_hang(trc, scenario):
    reported = scenario("handler_locks_the_writer_out", env={"MALLOC_ARENA_MAX": "1"})
    assert reported == {"stop": -errno.EDEADLK}
    assert 0 < counts(trc, "app.trc", status=3)["handler"] < 200000


def test_a_thread_with_blocked_signals_waits_for_a_stalled_pipe(trc, scenario, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with scenario.running("record_with_signals_blocked", "pipe", 2000000):
        with open(tmp_path / "pipe", "rb") as pipe:
            time.sleep(6)
            (tmp_path / "app.trc").write_bytes(pipe.read())
    assert counts(trc, "app.trc")["work"] == 2000000
