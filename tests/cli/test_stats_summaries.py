"""How stats selects from recordings made in summary mode, and what it refuses."""
import pytest

from traces import one_thread, span


@pytest.fixture
def summary(scenario):
    scenario("plain", program="queries", env={"TRC_MODE": "summary"})
    return "app.trc"


def counts(trc, *words):
    return {name: row["count"] for name, row in trc.spans(*words).items()}


def test_a_summary_is_renamed_and_then_selected(trc, summary):
    assert counts(trc, summary, "--rename", "^(leaf|round)$=rest", "--include", "re*",
                  "--exclude", "request") == {"rest": 320000, "recurse": 200000}


def test_a_summary_is_split_and_selected_by_thread(trc, summary):
    rows = trc.stats(summary, "--by", "thread", "--include", "round")["spans"]
    assert [row["count"] for row in rows] == [20000] * 4
    assert counts(trc, summary, "--thread", rows[0]["tid"])["round"] == 20000


def test_a_summary_adds_to_the_events_of_another_process(trc, write, summary):
    events = write(one_thread(span("work", 0, 5), pid=1))
    assert counts(trc, summary, events)["work"] == 5
    assert counts(trc, summary, events, "--process", 1, "--tree") == {"work": 1}


@pytest.mark.parametrize("words", [
    "--from 1ms", "--to 1ms", "--frame 1", "--under work", "--where a==1", "--min-duration 1ns",
    "--max-depth 1", "--tree", "--callers work", "--frames", "--by arg:a"])
def test_what_needs_events_is_refused(trc, summary, words):
    result = trc("stats", summary, *words.split(), status=1)
    assert "app.trc: a summary has no" in result.err and not result.out
