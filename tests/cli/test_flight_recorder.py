"""TRC_KEEP bounds the disk and keeps the newest events."""
import contextlib
import os
import re
import signal

import frames
from scenarios import processes, progress

KEEP = {"TRC_KEEP": "4M"}
KEEP_BYTES = 4 * 2**20
# About 18 MB of trace.
ROUNDS = 600000
CLOCK_SLACK_NS = 100000


def assert_only_the_newest_rounds(trc, path):
    rounds = progress(trc, path)
    assert rounds.start > 0 and rounds.stop == ROUNDS and len(rounds) > 10000


def bytes_on_disk(folder):
    """By inode, since a file may be renamed between two looks."""
    sizes = {}
    for name in os.listdir(folder):
        with contextlib.suppress(FileNotFoundError):
            status = os.stat(folder / name)
            sizes[status.st_ino] = 0 if name.endswith(".live") else status.st_size
    return sum(sizes.values())


def test_the_newest_events_are_kept_within_the_bound(trc, scenario, tmp_path):
    with scenario.running("flood", "app.trc", ROUNDS, env=KEEP) as process:
        while process.poll() is None:
            # One look can span several replacements of the file, so it must show twice.
            assert min(bytes_on_disk(tmp_path), bytes_on_disk(tmp_path)) <= KEEP_BYTES
    assert (process.reported["stop"], scenario.files()) == (0, {"app.trc"})
    assert bytes_on_disk(tmp_path) <= KEEP_BYTES
    assert_only_the_newest_rounds(trc, "app.trc")
    assert trc.spans("app.trc")["main"]["count"] == 1
    trc("verify", "app.trc")


def test_after_a_kill_an_old_span_has_its_name_and_true_begin(trc, scenario, tmp_path):
    with scenario.waiting("flood", "app.trc", ROUNDS, "wait", env=KEEP,
                          status=-signal.SIGKILL) as process:
        process.kill()
    assert_only_the_newest_rounds(trc, "app.trc")
    [main] = processes(trc, "app.trc")[0]["threads"][0]["open"]
    assert (main["name"], main["args"]) == ("main", {"job": "flood"})
    header = next(frames.split((tmp_path / "app.trc").read_bytes())).first.header
    begin_ns = header.monotonic_ns + header.start_ns + main["begin_ns"]
    assert process.reported["before_main"] - CLOCK_SLACK_NS <= begin_ns
    assert begin_ns <= process.reported["after_main"] + CLOCK_SLACK_NS


def test_filter_takes_a_snapshot_from_outside(trc, scenario):
    with scenario.waiting("flood", "app.trc", ROUNDS, "wait", env=KEEP):
        trc("filter", "--from", "-1000s", "app.trc", "-o", "snapshot.trc")
    assert_only_the_newest_rounds(trc, "snapshot.trc")
    assert trc.spans("snapshot.trc")["main"]["partial"] == 1


def test_a_busy_flight_recording_reads_without_gaps(trc, scenario):
    with scenario.running("flood", "app.trc", 2 * ROUNDS, env=KEEP) as process:
        assert process.stdout.readline() == "start 0\n"
        newest = 0
        while process.poll() is None:
            before, newest = newest, progress(trc, "app.trc").stop
            assert newest >= before


def test_trc_snapshot_takes_one_from_inside_and_recording_goes_on(trc, scenario):
    assert scenario("flood", "app.trc", ROUNDS, "snapshot", env=KEEP)["snapshot"] == 0
    assert_only_the_newest_rounds(trc, "snapshot.trc")
    assert [trc.spans(path)["main"]["partial"] for path in ("snapshot.trc", "app.trc")] == [1, 0]


def test_a_snapshot_of_an_ordinary_recording_holds_everything_so_far(trc, scenario):
    assert scenario("flood", "app.trc", 50000, "snapshot")["snapshot"] == 0
    assert progress(trc, "snapshot.trc") == range(50000)
    assert processes(trc, "snapshot.trc")[0]["ending"] == "running"


def test_no_gate_passes_once_the_start_is_gone(trc, scenario, tmp_path):
    scenario("flood", "app.trc", ROUNDS, env=KEEP)
    (tmp_path / "trc.yaml").write_text("budgets: {name: main, count: 1}")
    trc("stats", "app.trc", "--save", "summary.trc")
    trc("filter", "app.trc", "--include", "main", "-o", "slice.trc")
    trc("filter", "slice.trc", "--from", "1ms", "-o", "again.trc")
    for path in ("app.trc", "summary.trc", "slice.trc", "again.trc"):
        assert "oldest events are gone" in trc("check", "-c", "trc.yaml", path, status=3).err
        trc("diff", path, path, "--fail-above", "5%", status=3)


def test_a_slice_says_that_the_start_is_gone_even_if_it_keeps_nothing(trc, scenario):
    scenario("flood", "app.trc", ROUNDS, env=KEEP)
    trc("filter", "app.trc", "--include", "absent", "-o", "unnamed.trc")
    trc("filter", "app.trc", "--to", "0", "-o", "early.trc")
    trc("stats", "app.trc", "--include", "absent", "--save", "summary.trc")
    for path in ("unnamed.trc", "early.trc", "summary.trc"):
        result = trc("stats", path)
        assert result.out == "no events\n" and "oldest events are gone" in result.err
        trc("verify", path)


def test_threads_that_are_gone_as_a_whole_are_missed_too(trc, scenario):
    scenario("jobs", 600, env=KEEP)
    assert trc.spans("app.trc")["outer"]["count"] < 600 * 1000
    assert "oldest events are gone" in trc("stats", "app.trc").err
    assert trc.stats("app.trc")["incomplete"]


def test_the_window_that_the_note_names_has_no_gap_and_passes_a_gate(trc, scenario, tmp_path):
    scenario("flood", "app.trc", ROUNDS, env=KEEP)
    (tmp_path / "trc.yaml").write_text("budgets: {name: main, count: 1}")
    window = re.search(r"it is whole (--from) (\S+)", trc("stats", "app.trc").err).groups()
    trc("filter", "app.trc", *window, "-o", "slice.trc")
    for words in (("app.trc", *window), ("slice.trc",)):
        assert trc("check", "-c", "trc.yaml", *words).err == ""
        rounds = progress(trc, *words)
        assert rounds.stop == ROUNDS and len(rounds) > 1000


def test_a_snapshot_is_no_more_readable_than_its_trace(scenario, tmp_path):
    (tmp_path / "app.trc").touch(0o600)
    assert scenario("flood", "app.trc", 10, "snapshot")["snapshot"] == 0
    assert (tmp_path / "snapshot.trc").stat().st_mode & 0o777 == 0o600


def test_a_span_that_a_thread_left_open_stays_while_it_reaches_the_whole_part(trc, scenario):
    scenario("quiet_thread", env=KEEP)
    assert trc.spans("app.trc")["left open"]["count"] == 1
