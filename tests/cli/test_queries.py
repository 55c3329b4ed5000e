"""<trc_query.h>: what a program is told equals what its trace says."""
import errno
import json

import pytest

import scenarios

MODES = pytest.mark.parametrize("mode", ["trace", "summary"])


@pytest.fixture
def queries(scenario):
    return lambda *words, mode="trace": scenario(*words, program="queries", env={"TRC_MODE": mode})


def answers(folder):
    return [json.loads(line) for line in (folder / "queried.json").read_text().splitlines()]


def by_name(rows, keys):
    return {row["name"]: {key: row[key] for key in keys} for row in rows}


@MODES
@pytest.mark.parametrize("words", [[], ["after_the_stop"]])
def test_queried_figures_equal_those_of_stats(queries, trc, tmp_path, mode, words):
    queries("figures", *words, mode=mode)
    everyone, main = answers(tmp_path)
    keys = set(everyone[0])
    assert by_name(everyone, keys)["leaf"]["count"] == 4 * 20000 * 3
    assert by_name(everyone, keys) == by_name(trc.stats("app.trc")["spans"], keys)
    rows = trc.stats("app.trc", "--by", "thread")["spans"]
    assert by_name(main, keys) == by_name([row for row in rows if row["thread"] == "main"], keys)


def test_the_table_has_each_timer_with_the_greatest_total_first(queries, tmp_path):
    queries("figures")
    timers = answers(tmp_path)[0]
    titles, *lines = (tmp_path / "table.txt").read_text().splitlines()
    assert titles.split()[:4] == ["name", "count", "total", "self"]
    totals = [timer["total_ns"] for timer in timers]
    assert totals == sorted(totals, reverse=True)
    rows = [line.rsplit(None, 15) for line in lines]
    assert [(row[0], int(row[1])) for row in rows] == [(t["name"], t["count"]) for t in timers]
    assert next(row[2:4] for row in rows if row[0] == "given") == ["12.3", "us"]


@MODES
def test_a_query_that_has_no_answer_says_why(queries, mode):
    assert queries("refusals", mode=mode) == {
        "before": -errno.ENOTSUP, "unasked": -errno.ENOTSUP, "earlier": -errno.ENOENT,
        "unknown_name": -errno.ENOENT, "unknown_thread": -errno.ENOENT, "no_name": -errno.EINVAL}


@pytest.mark.parametrize("mode, in_file", [("trace", 7), ("summary", 2)])
def test_a_reset_forgets_ended_spans_and_keeps_open_ones(queries, trc, mode, in_file):
    assert queries("reset", mode=mode) == {"before": 5, "listed": 0, "after": 2, "around": 1}
    assert trc.spans("app.trc")["a"]["count"] == in_file


@MODES
def test_the_history_has_the_last_frames_but_for_paused_and_reset_ones(queries, tmp_path, mode):
    queries("frames", mode=mode)
    games = [timer for history in answers(tmp_path) for timer in history if timer["name"] == "game"]
    assert [[frame[0] for frame in game["frames"]] for game in games] == [
        [7, 6, 5, 4], [10, 7, 6, 5], [11]]
    assert [game["last"] for game in games] == [7, 10, 11]
    assert all(frame[1] == frame[2] for game in games for frame in game["frames"])


def test_the_history_puts_each_timer_under_its_main_caller(queries, tmp_path):
    queries("frames")
    tree = [(timer["name"], timer["parent"], timer["depth"]) for timer in answers(tmp_path)[0]]
    loners = {("load", "", 0), ("present", "", 0)}
    assert loners < set(tree)
    assert [timer for timer in tree if timer not in loners] == [
        ("game", "", 0), ("work", "game", 1), ("round", "work", 2),
        ("recurse", "round", 3), ("leaf", "round", 3), ("swap", "game", 1)]


def test_each_frame_of_the_history_equals_that_window_of_the_trace(queries, trc, tmp_path):
    queries("frames")
    history = answers(tmp_path)[0]
    for age, number in enumerate([7, 6, 5, 4]):
        stats = trc.stats("app.trc", "--frame", number)
        rows = {row["name"]: row for row in stats["spans"]}
        assert {timer["name"]: timer["frames"][age][1:4] for timer in history} == {
            name: [stats["duration_ns"], row["total_ns"], row["self_ns"]]
            for name, row in rows.items()}
        calls = {timer["name"]: timer["frames"][age][4] for timer in history}
        assert [calls[name] for name in ("game", "round", "swap", "load")] == [0, number + 2, 1, 1]
    for timer in history:
        assert timer["means"] == [sum(frame[i] for frame in timer["frames"]) / 4 for i in (2, 3, 4)]


def test_frames_keep_their_numbers_and_lengths_across_a_pause(queries, trc, tmp_path):
    queries("paused_frames")
    frames = answers(tmp_path)[0][0]["frames"]
    assert [frame[:2] for frame in frames] == [
        [number, trc.stats("app.trc", "--frame", number)["duration_ns"]] for number in (7, 6, 2, 1)]


@MODES
def test_a_thread_keeps_its_activities_however_many_short_threads_end_them(queries, trc, mode):
    assert queries("thread_per_request", 600, mode=mode) == {"requests": 600}
    [row] = trc.stats("app.trc", "--by", "thread")["spans"]
    assert (row["thread"], row["count"]) == ("queries", 600)


@scenarios.forks_with_threads
def test_a_forked_child_is_told_only_of_its_own_spans(queries):
    assert queries("forked") == {"at_first": -errno.ENOENT, "later": 2}


def test_a_child_with_its_parents_pid_is_not_told_the_parents_figures(queries):
    assert queries("forked_with_same_pid") == {"in_child": -errno.ENOTSUP}


def test_a_name_cannot_upset_the_table(queries, tmp_path):
    queries("odd_names")
    lines = (tmp_path / "table.txt").read_text().splitlines()
    assert [line.split()[0] for line in lines] == ["name", "two?lines?[31m?", "größe"]
    assert len({len(line) for line in lines}) == 1


def test_the_table_says_how_many_events_were_dropped(queries, trc, tmp_path):
    queries("too_deep", 500000, mode="summary")
    dropped = 500000 - trc.spans("app.trc")["deep"]["count"]
    lines = (tmp_path / "table.txt").read_text().splitlines()
    assert lines[-1] == f"events that the recorder dropped: {dropped}"
