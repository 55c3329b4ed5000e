"""TRC_MODE=summary: a small file that is always whole."""
import signal

import pytest

import command
import scenarios

SUMMARY = {"TRC_MODE": "summary"}
COUNTS = {"work": 4, "round": 80000, "recurse": 200000, "leaf": 240000, "abandoned": 3,
          "request": 1, "given": 1, "named": 1, "left inside": 1}


@pytest.fixture
def summarize(scenario):
    def run(*words, env=None, **options):
        return scenario(*words, program="queries", env={**SUMMARY, **(env or {})}, **options)
    return run


def partials(trc, path):
    return {name: row["partial"] for name, row in trc.spans(path).items() if row["partial"]}


def test_a_summary_counts_spans_instants_and_counters(summarize, scenario, trc):
    summarize("plain")
    assert scenario.files() == {"app.trc"}
    trc("verify", "app.trc")
    assert scenarios.counts(trc, "app.trc") == COUNTS
    assert partials(trc, "app.trc") == {"abandoned": 3, "left inside": 1}
    stats = trc.stats("app.trc")
    assert stats["instants"] == [{"name": "tick", "count": 80000}]
    assert sorted(stats["counters"], key=lambda row: row["name"]) == [
        {"name": "level", "count": 80000, "min": -5, "max": 19994, "mean": 9994.5, "last": 19994},
        {"name": "ratio", "count": 80000, "min": 0, "max": 4999.75, "mean": 2499.875,
         "last": 4999.75}]


@pytest.mark.parametrize("words", [[], ["without_a_flush"]])
def test_a_killed_program_leaves_its_last_copy(summarize, scenario, trc, words):
    summarize("killed", *words, status=-signal.SIGKILL)
    assert scenario.files() == {"app.trc"}
    stats = trc.stats("app.trc")
    assert not stats["damaged"] and stats["unfinished"]
    assert "all that came later is missing" in trc("stats", "app.trc").err
    assert {row["name"]: (row["count"], row["partial"]) for row in stats["spans"]} == {
        "open": (1, 1), "kept": (1000, 0)}


def test_an_open_span_is_partial_only_in_the_copy_made_meanwhile(summarize, trc):
    summarize("flushed")
    assert partials(trc, "early.trc") == {"open": 1}
    assert partials(trc, "app.trc") == {}
    assert scenarios.counts(trc, "app.trc") == {"open": 1, "later": 3}


def test_summaries_merge(summarize, trc):
    for name in ("a.trc", "b.trc"):
        summarize("plain", env={"TRC_OUTPUT": name})
    trc("merge", "a.trc", "b.trc", "-o", "both.trc")
    assert scenarios.counts(trc, "both.trc") == {name: 2 * n for name, n in COUNTS.items()}
    assert trc.stats("both.trc") == trc.stats("a.trc", "b.trc")


def test_a_pipe_gets_one_summary(trc):
    piped = command.run([scenarios.PROGRAMS / "queries", "plain"],
                        env={**SUMMARY, "TRC_OUTPUT": "/dev/stdout"}).stdout
    assert scenarios.counts(trc, "-", input=piped) == COUNTS


def test_a_second_recording_keeps_the_first(summarize, trc):
    summarize("twice", env={"TRC_OUTPUT": "app.trc"})
    assert scenarios.counts(trc, "app.trc") == {"first": 2, "second": 3}


def test_sixty_four_timers_take_kilobytes(summarize, trc, tmp_path):
    summarize("many_timers", 50000)
    assert scenarios.counts(trc, "app.trc") == {f"timer{i}": 50000 for i in range(64)}
    assert (tmp_path / "app.trc").stat().st_size < 32 << 10


def test_late_threads_are_folded_into_one(summarize, trc, tmp_path):
    summarize("short_threads", 20000)
    assert scenarios.counts(trc, "app.trc") == {"short": 40000, "given": 20000}
    rows = trc.stats("app.trc", "--by", "thread")["spans"]
    assert len({row["tid"] for row in rows}) <= 257
    assert "other threads" in {row["thread"] for row in rows}
    assert (tmp_path / "app.trc").stat().st_size < 32 << 10


@pytest.mark.unsanitized("a sanitizer keeps freed memory")
def test_memory_does_not_grow_with_the_number_of_threads(summarize):
    (few,), (many,) = (summarize("short_threads", count).values() for count in (2000, 40000))
    assert many < 1.5 * few
