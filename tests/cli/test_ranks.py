"""Ranks: where they come from, --by rank and --balance."""
import collections
import csv
import json
import signal
import statistics
from fractions import Fraction
from random import Random

import jsonschema
import pytest

import generator
import model
from comparison import shown
from scenarios import processes
from schema import ROOT
from traces import Recording, Thread, one_thread, span

SCHEMA = json.loads((ROOT / "schemas/balance.schema.json").read_text())


def job(*times_ns):
    return [one_thread(span("work", 0, ns), span("wait", ns, 100), id=rank + 1, pid=50 + rank,
                       rank=rank) for rank, ns in enumerate(times_ns)]


def test_rows_by_rank_join_a_ranks_processes_and_keep_the_rest_apart(trc, write):
    trace = write(job(10, 30) + [one_thread(span("work", 0, 5), id=8, pid=8, rank=1),
                                 one_thread(span("work", 0, 2), id=9, pid=9)])
    rows = trc.stats(trace, "--by", "rank", "--include", "work")["spans"]
    assert [(row["rank"], row["total_ns"]) for row in rows] == [(1, 35), (0, 10), (None, 2)]
    table = trc("stats", trace, "--by", "RANK", "--include", "work").out
    assert [line.split()[1] for line in table.splitlines()] == ["rank", "1", "0", "-"]


def test_the_slow_rank_heads_the_balance(trc, write):
    trace = write(job(10, 10, 90, 10))
    work, wait = trc.stats(trace, "--balance")["spans"]
    assert work == {"name": "work", "ranks": 4, "count": 4, "lost_ns": 60, "mean_ns": 30,
                    "stddev_ns": 35, "min_ns": 10, "min_rank": 0, "min_pid": 50,
                    "min_thread": "main", "min_tid": 100, "max_ns": 90, "max_rank": 2,
                    "max_pid": 52, "max_thread": "main", "max_tid": 100}
    assert (wait["lost_ns"], wait["min_rank"]) == (20, 2)
    assert "90 ns  rank 2  main (100)" in trc("stats", trace, "--balance").out.splitlines()[1]
    rows = list(csv.DictReader(trc("stats", trace, "--balance", "--csv").out.splitlines()))
    assert rows[0] == {"kind": "span", **{key: str(value) for key, value in work.items()}}
    assert trc.stats(trace, "--balance", "--sort", "mean", "--top", 1)["spans"] == [wait]


def test_one_process_has_its_threads_compared(trc, write):
    threads = [Thread(span("work", 0, ns), ns, f"worker {ns}") for ns in (20, 80)]
    result = trc.stats(write(Recording(threads)), "--balance")
    assert result["threads"] == result["spans"][0]["threads"] == 2
    assert (result["spans"][0]["max_thread"], result["spans"][0]["lost_ns"]) == ("worker 80", 30)


def test_slices_of_a_thread_add_up_before_they_are_compared(trc, write):
    trace = write(job(10, 60))
    trc("filter", trace, "--to", "30ns", "-o", "early.trc")
    trc("filter", trace, "--from", "30ns", "-o", "late.trc")
    assert [row["max_ns"] for row in trc.stats("early.trc", "late.trc", "--balance")["spans"]] == [
        row["max_ns"] for row in trc.stats(trace, "--balance")["spans"]]


def test_a_trace_without_spans_has_no_balance(trc, write):
    trace = write(one_thread())
    assert trc("stats", trace, "--balance").out == "no spans\n"
    assert trc.stats(trace, "--balance")["spans"] == []


def expected_loads(recordings):
    """By name: each member's busiest thread's total time."""
    spans = [item for item in model.select(recordings, {}) if item.kind == "span"]

    def rank_of(item):
        return ("pid", item.recording.pid) if item.recording.rank is None else item.recording.rank

    by_rank = len(set(map(rank_of, spans))) > 1
    totals = collections.defaultdict(lambda: collections.defaultdict(collections.Counter))
    for item in spans:
        is_outermost = all(other.name != item.name for other in item.ancestors)
        member = rank_of(item) if by_rank else id(item.thread)
        totals[shown(item.name)][member][id(item.thread)] += is_outermost * (item.end - item.begin)
    return {name: [max(threads.values()) for threads in members.values()]
            for name, members in totals.items()}


@pytest.mark.parametrize("seed", range(25))
def test_the_balance_of_random_traces_matches_the_model(trc, write, seed):
    random = Random(seed)
    recordings = generator.random_full_trace(random)
    for recording in recordings:
        recording.rank = random.choice([None, 0, 1, 2])
    result = trc.stats(write(recordings, **generator.random_layout(random)), "--balance")
    jsonschema.validate(result, SCHEMA)
    loads = expected_loads(recordings)
    assert sorted(row["name"] for row in result["spans"]) == sorted(loads)
    for row in result["spans"]:
        times = loads[row["name"]]
        mean = int(Fraction(sum(times), len(times)) + Fraction(1, 2))
        assert (row.get("ranks") or row["threads"], row["min_ns"], row["max_ns"], row["mean_ns"],
                row["lost_ns"]) == (len(times), min(times), max(times), mean, max(times) - mean)
        assert row["stddev_ns"] == pytest.approx(statistics.pstdev(times), abs=0.5001)
    lost = [row["lost_ns"] for row in result["spans"]]
    assert lost == sorted(lost, reverse=True)


@pytest.mark.parametrize("env", [{}, {"TRC_MODE": "summary"}, {"TRC_KEEP": "1M"}])
def test_a_program_can_set_its_rank_while_it_records(trc, scenario, env):
    scenario("set_rank", "stop", env={"PMI_RANK": 3, **env})
    assert [process["rank"] for process in processes(trc, "app.3.trc")] == [5]
    assert [process["rank"] for process in processes(trc, "later.5.trc")] == [5]


def test_a_rank_that_the_program_set_survives_its_death(trc, scenario, tmp_path):
    scenario("set_rank", "die", status=-signal.SIGKILL)
    assert processes(trc, "app.trc")[0]["rank"] == 5
    (tmp_path / "app.trc.live").unlink()
    assert processes(trc, "app.trc", status=3)[0]["rank"] == 5
