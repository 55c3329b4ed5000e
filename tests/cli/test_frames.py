"""stats --frames and --frame, against a model that takes each frame as a time window."""
import collections
import csv
import io
import json
from random import Random

import jsonschema
import pytest

import generator
import model
import reader
from comparison import assert_stats_match, shown
from schema import ROOT
from traces import Recording, Thread, begin, end, frame_mark, one_thread, span

SCHEMA = json.loads((ROOT / "schemas/frames.schema.json").read_text())
FILTERS = [{}, {}, {"exclude": ["main", "db.*"]}, {"threads": ["main"]}, {"max_depth": 2},
           {"under": ["net.*"]}, {"where": ["bytes >= 4096"]}]
GAME = one_thread(span("update", 0, 40, span("physics", 10, 30)), frame_mark(100, 1),
                  begin(150, "load"), frame_mark(200, 2), frame_mark(600, 3), end(650),
                  frame_mark(700, 4), span("quit", 700, 720))


def random_game(random):
    """A recording, and the times at which its frames begin and end."""
    recording = generator.random_recording(random, 0, 150)
    times = generator.random_moments(random, [recording], random.choice([2, 9, 40]))
    times = sorted(times + random.sample(times, 1))
    recording.threads.append(Thread([frame_mark(time, number + 1)
                                     for number, time in enumerate(times)], 77, "marker"))
    if random.random() < 0.5:
        generator.add_activities(random, recording)
    return recording, [0] + times


def shares_of_frame(spans, recording, keys, start, stop):
    """Self time, total time and calls, by name."""
    shares = collections.defaultdict(lambda: [0, 0, 0])
    for item in model.select([recording], {"filter": {**keys, "from": start, "to": stop}}):
        if item.kind == "span":
            shares[shown(item.name)][0] += item.self_ns
    for item in spans:
        if item.name not in [outer.name for outer in item.ancestors]:
            shares[shown(item.name)][1] += max(0, min(item.end, stop) - max(item.begin, start))
        shares[shown(item.name)][2] += start <= item.begin < stop
    return shares


def expected_output(recording, keys, bounds, numbers):
    spans = [item for item in model.select([recording], {"filter": keys}) if item.kind == "span"]
    frames = {number: shares_of_frame(spans, recording, keys, *bounds[number - 1:number + 1])
              for number in numbers}
    rows = {}
    for name in {shown(item.name) for item in spans}:
        selfs, totals, calls = zip(*(frame[name] for frame in frames.values()))
        if any(totals + calls):
            rows[name] = {
                "name": name, "self_mean_ns": (sum(selfs) + len(frames) // 2) // len(frames),
                "total_mean_ns": (sum(totals) + len(frames) // 2) // len(frames),
                "self_worst_ns": max(selfs), "total_worst_ns": max(totals),
                "worst_frame": next(number for number, frame in frames.items()
                                    if frame[name][0] == max(selfs) and any(frame[name])),
                "calls_mean": sum(calls) / len(frames), "calls_worst": max(calls)}

    def slow_frame(number):
        grew = [{"name": name, "self_ns": frames[number][name][0],
                 "self_mean_ns": row["self_mean_ns"]}
                for name, row in rows.items() if frames[number][name][0] > row["self_mean_ns"]]
        grew.sort(key=lambda each: (each["self_mean_ns"] - each["self_ns"], each["name"]))
        return {"frame": number, "start_ns": bounds[number - 1],
                "duration_ns": bounds[number] - bounds[number - 1], "grew": grew[:3]}

    return rows, sorted(map(slow_frame, numbers), key=lambda frame: -frame["duration_ns"])[:5]


@pytest.mark.parametrize("seed", range(60))
def test_frames_equal_the_model(trc, write, tmp_path, seed):
    random = Random(seed)
    recording, bounds = random_game(random)
    keys = random.choice(FILTERS)
    words = generator.filter_words(random, {"filter": keys}, tmp_path)
    first, last = 1, len(bounds) - 1
    if seed % 3 == 0:
        first, last = sorted(random.choices(range(1, len(bounds)), k=2))
        words += ["--frame", f"{first}..{last}"]
    rows, slowest = expected_output(recording, keys, bounds, range(first, last + 1))
    for jobs in (1, 3):
        stats = trc.stats(write(recording, **generator.random_layout(random)), "--frames",
                          "-j", jobs, *words)
        assert {row["name"]: row for row in stats["spans"]} == rows
        assert stats["slowest"] == slowest
        assert [stats["frames"][key] for key in ("count", "first", "last", "max_ns")] == [
            last - first + 1, first, last, slowest[0]["duration_ns"]]
    jsonschema.validate(stats, SCHEMA)


@pytest.mark.parametrize("seed", range(15))
def test_a_range_of_frames_is_a_time_window(trc, write, tmp_path, seed):
    random = Random(seed)
    recording, bounds = random_game(random)
    first, last = sorted(random.sample(range(1, len(bounds)), 2))
    words = generator.filter_words(random, {"filter": {"frame": f"{first}..{last}"}}, tmp_path)
    stats = trc.stats(write(recording, **generator.random_layout(random)), *words)
    assert_stats_match(stats, [recording],
                       {"filter": {"from": bounds[first - 1], "to": bounds[last]}})


def test_a_span_across_frames_is_split_and_called_once(trc, write):
    stats = trc.stats(write(GAME), "--frames")
    assert [row["name"] for row in stats["spans"]] == ["load", "physics", "update"]
    assert stats["spans"][0] == {
        "name": "load", "self_mean_ns": 125, "self_worst_ns": 400, "worst_frame": 3,
        "total_mean_ns": 125, "total_worst_ns": 400, "calls_mean": 0.25, "calls_worst": 1}
    assert stats["frames"] == {"count": 4, "first": 1, "last": 4, "mean_ns": 175, "min_ns": 100,
                               "p50_ns": 100, "p90_ns": 400, "p99_ns": 400, "max_ns": 400}


def test_the_table_and_the_csv_show_the_same_frames(trc, write):
    lines = [line.split() for line in trc("stats", write(GAME), "--frames").out.splitlines()]
    assert "load 125 ns 400 ns 3 125 ns 400 ns 0.25 1".split() in lines
    assert "3 400 ns load 400 ns 275 ns".split() in lines
    frames, load = csv.DictReader(io.StringIO(
        trc("stats", write(GAME), "--frames", "--csv", "--top", 1).out))
    assert (frames["kind"], frames["max_ns"], frames["self_mean_ns"]) == ("frames", "400", "")
    assert (load["kind"], load["name"], load["self_mean_ns"]) == ("span", "load", "125")


def test_time_that_a_filter_hid_stays_out_of_self_time(trc, write):
    trc("filter", write(GAME), "--exclude", "physics", "-o", "less.trc")
    update = trc.spans("less.trc", "--frames")["update"]
    assert (update["self_worst_ns"], update["total_worst_ns"]) == (20, 40)


def test_hidden_time_across_marks_is_spread_evenly(trc, write):
    events = [begin(0, "wait"), end(400)._replace(hidden=200)]
    marks = [frame_mark(100, 1), frame_mark(200, 2), frame_mark(400, 3)]
    path = write(Recording([Thread(events), Thread(marks, 101)]))
    assert [trc.spans(path, "--frames", "--frame", frames)["wait"]["self_worst_ns"]
            for frames in ("1", "2", "1..3")] == pytest.approx([50, 50, 100], abs=1)


def test_marks_are_found_even_if_renamed_and_redacted(trc, write):
    stats = trc.stats(write(GAME), "--frames", "--rename", "^trc=x", "--redact", "*")
    assert stats["frames"]["count"] == 4


def test_a_frame_whose_start_is_missing_does_not_count(trc, write):
    path = write(one_thread(*(frame_mark(10 * number, number) for number in (5, 6, 9, 10))))
    assert [frame["frame"] for frame in trc.stats(path, "--frames")["slowest"]] == [6, 10]
    assert "6..10, with gaps" in trc("stats", path, "--frame", 9, status=1).err


def test_every_command_takes_a_frame(trc, write):
    assert {line["name"] for line in trc.dump(write(GAME), "--frame", 3)} == {"load", "trc.frame"}
    trc("filter", write(GAME), "--frame", 3, "-o", "three.trc")
    assert trc.spans("three.trc")["load"]["total_ns"] == 400


@pytest.mark.parametrize("frames", ["1", "2", "3", "4", "1..2", "2..4"])
def test_a_slice_of_frames_has_them_whole(trc, write, frames):
    expected = trc.stats(write(GAME), "--frames", "--frame", frames)
    trc("filter", write(GAME), "--frame", frames, "-o", "some.trc")
    trc("filter", "some.trc", "--exclude", "quit", "-o", "again.trc")
    for path in ("some.trc", "again.trc"):
        stats = trc.stats(path, "--frames", "--frame", frames)
        assert (stats["frames"], stats["spans"]) == (expected["frames"], expected["spans"])


@pytest.mark.parametrize("seed", range(30))
def test_the_frames_of_a_slice_equal_the_model(trc, write, seed):
    random = Random(seed)
    recording = generator.random_recording(random, 0, 150)
    generator.add_activities(random, recording)
    moments = set(generator.random_moments(random, [recording], 40))
    bounds = [0, *sorted(moments - {item.begin for item in model.select([recording], {})})]
    marks = [frame_mark(time, number) for number, time in enumerate(bounds) if number]
    recording.threads.append(Thread(marks, 77))
    first, last = sorted(random.choices(range(1, len(bounds)), k=2))
    trc("filter", write(recording), "--frame", f"{first}..{last}", "-o", "some.trc")
    rows, _ = expected_output(recording, {}, bounds, range(first, last + 1))
    assert trc.spans("some.trc", "--frames") == rows


def test_slices_of_adjacent_frames_add_up(trc, write):
    for frames in ("1..2", "3..4"):
        trc("filter", write(GAME), "--frame", frames, "-o", f"{frames}.trc")
    assert trc.spans("1..2.trc", "3..4.trc", "--frames") == trc.spans(write(GAME), "--frames")


def test_a_slice_that_ends_in_a_frame_of_no_length_has_the_one_before(trc, write):
    path = write(one_thread(frame_mark(10, 1), frame_mark(30, 2), frame_mark(30, 3)))
    trc("filter", path, "--frame", "2..3", "-o", "some.trc")
    assert trc.stats("some.trc", "--frames")["frames"]["max_ns"] == 20


def test_a_slice_that_is_cut_again_loses_its_last_frame(trc, write):
    trc("filter", write(GAME), "--frame", "2..3", "-o", "some.trc")
    trc("filter", "some.trc", "--to", "-1ns", "-o", "less.trc")
    assert trc.stats("less.trc", "--frames")["frames"]["last"] == 2


def test_a_missing_frame_is_an_error_that_gives_the_range(trc, write):
    assert "frames 1..4" in trc("stats", write(GAME), "--frame", "2..5", status=1).err


@pytest.mark.parametrize("words", [["--frames"], ["--frame", 1]])
def test_a_trace_without_frames_says_so(trc, write, words):
    assert "no frames" in trc("stats", write(one_thread(span("a", 0, 1))), *words, status=1).err


def test_one_of_several_processes_with_frames_must_be_chosen(trc, write):
    path = write([GAME, Recording([Thread([frame_mark(5, 1)])], id=2, pid=200)])
    assert "--process" in trc("stats", path, "--frames", status=1).err
    assert trc.stats(path, "--frames", "--process", 200)["frames"]["count"] == 1


@pytest.mark.parametrize("words", [
    "--frame 0", "--frame 3..2", "--frame 1..", "--frame x", "--frame 1 --from 1ns",
    "--frames --tree", "--frames --by thread", "--frames --sort p99"])
def test_senseless_flags_about_frames_are_usage_errors(trc, write, words):
    assert "frame" in trc("stats", write(GAME), *words.split(), status=2).err


@pytest.mark.parametrize("seed", range(12))
def test_marks_that_a_chunk_lists_apart_give_the_same_frames(trc, write, seed):
    random = Random(seed)
    events, _ = generator.random_events(random, 3000)
    times = sorted(random.sample(range(len(events)), 9))
    for number, place in reversed(list(enumerate(times, 1))):
        time = next((event.time for event in events[place::-1] if event.time is not None), 0)
        events.insert(place + 1, frame_mark(time, number))
    unlisted = write(one_thread(events), chunk_events=500)
    trc("filter", unlisted, "--redact", "?*[!r]", "-o", "listed.trc")
    records = reader.records(trc.folder / "listed.trc")
    assert sum(len(record.batch.marks) for record in records) >= 4 * len(times)
    for view in (["--frames"], ["--frame", "3..5"]):
        assert trc.stats("listed.trc", *view) == trc.stats(unlisted, *view)


def test_a_slice_that_starts_within_the_first_frame_does_not_count_it(trc, write):
    trc("filter", write(GAME), "--from", "70ns", "-o", "slice.trc")
    frames = trc.stats("slice.trc", "--frames")["frames"]
    assert (frames["first"], frames["count"], frames["min_ns"]) == (2, 3, 100)


def test_a_slice_with_all_metadata_redacted_keeps_its_frames(trc, write):
    path = write(GAME)
    trc("filter", path, "--redact", "*", "-o", "slice.trc")
    assert trc.stats("slice.trc", "--frames") == trc.stats(path, "--frames")
