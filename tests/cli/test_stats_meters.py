"""What stats makes of meters' readings, the recorder's cost, and misuse."""
import collections
import json
from random import Random

import jsonschema
import pytest

import generator
import model
from comparison import shown, stats_from_csv
from schema import ROOT
from traces import Recording, Thread, Unsigned, annotate, one_thread, span

SCHEMA = json.loads((ROOT / "schemas/stats.schema.json").read_text())
METERS = ["cpu_ns", "rss_bytes", "cycles", "instructions", "r01c7"]


def readings(**values):
    return {f"trc.meter.{name}": Unsigned(value) for name, value in values.items()}


def add_readings(random, thread):
    events = []
    for event in thread.events:
        if event.kind == "end" and random.random() < 0.7:
            names = random.sample(METERS, random.randint(1, len(METERS)))
            events.append(annotate(readings(**{name: random.randrange(2**62) for name in names})))
        events.append(event)
    thread.events = events


def expected_costs(calls):
    whole = [call for call in calls if not call.partial]
    outermost = [call for call in whole if set(calls).isdisjoint(call.ancestors)]
    row = {"metered": sum(any(key.startswith("trc.meter.") for key in call.args) for call in whole)}
    for name in METERS:
        members, combine = (whole, max) if name == "rss_bytes" else (outermost, sum)
        key = f"trc.meter.{name}"
        if values := [call.args[key] for call in members if key in call.args]:
            row[name] = combine(values)
    if "cycles" in row and "instructions" in row:
        row["ipc"] = pytest.approx(row["instructions"] / row["cycles"])
    if overhead_ps := sum(call.recording.span_cost_ps for call in calls):
        row["overhead_ns"] = -(-overhead_ps // 1000)
    return row


@pytest.mark.parametrize("seed", range(30))
def test_meters_and_overhead_equal_the_model(trc, write, tmp_path, seed):
    random = Random(seed)
    recordings = generator.random_trace(random)
    for recording in recordings:
        recording.span_cost_ps = random.choice([0, 7300, 21001])
        for thread in recording.threads:
            add_readings(random, thread)
    config = {"filter": generator.random_window(random, recordings, {}) if seed % 2 else {}}
    calls = collections.defaultdict(list)
    for item in model.select(recordings, config):
        if item.kind == "span":
            calls[shown(item.name)].append(item)
    stats = trc.stats(write(recordings, **generator.random_layout(random)),
                      "-j", random.choice([1, 3]),
                      *generator.filter_words(random, config, tmp_path))
    jsonschema.validate(stats, SCHEMA)
    keys = {*METERS, "metered", "ipc", "overhead_ns"}
    assert {row["name"]: {key: row[key] for key in keys & set(row)} for row in stats["spans"]} == {
        name: expected_costs(members) for name, members in calls.items()}


def test_rates_are_shown_and_a_missing_reading_is_not_zero(trc, write):
    counts = readings(cycles=200, instructions=300, branches=50, branch_misses=1)
    path = write(one_thread(span("sum", 0, 9, args=counts), span("idle", 10, 12)))
    lines = [line.split() for line in trc("stats", path).out.splitlines()]
    assert lines[-3:] == [
        "span metered cycles instructions branches branch_misses ipc branch_miss_rate".split(),
        "sum 1 200 300 50 1 1.50 2.00%".split(), "idle 0 - - - - - -".split()]
    assert stats_from_csv(trc("stats", path, "--csv").stdout)["spans"] == trc.stats(path)["spans"]


def test_scaled_counts_and_unavailable_meters_are_told(trc, write):
    path = write(one_thread(span("sum", 0, 9, args=readings(cycles=5, scaled=1)),
                            unavailable_meters="llc_loads,r01c7"))
    notes = trc("stats", path).err
    assert "scaled" in notes and '"llc_loads" was unavailable' in notes
    stats = trc.stats(path)
    assert (stats["unavailable_meters"], stats["spans"][0]["scaled"]) == (["llc_loads", "r01c7"], 1)


def test_only_rows_with_a_large_overhead_are_marked(trc, write):
    events = span("enough", 0, 100), span("tiny", 100, 199)
    path = write(one_thread(*events, span_cost_ps=10000))
    _, enough, tiny, total = trc("stats", path).out.splitlines()
    assert "*" not in enough and tiny.endswith("*") and "about 20 ns" in total
    assert trc.stats(path, "--top", 1)["overhead_ns"] == 20
    assert trc.spans(path)["tiny"]["total_ns"] == 99
    assert "overhead_ns" not in trc.stats(write(one_thread(*events)))


def test_misuse_is_counted_and_told(trc, write):
    path = write(Recording([Thread(span("a", 0, 1), misuses=3)]))
    assert trc.stats(path)["misuses"] == 3
    assert "misused the recorder, and were ignored: 3" in trc("stats", path).err
