"""What trc report writes into its page, against trc stats and the model."""
import collections
import itertools
import json
import math
import re
import string

import pytest

import frames
import model
from test_call_trees import boxes_of, flame_graph
from test_call_trees import shown as shown_whole
from test_random_traces import Case
from traces import (Recording, Thread, activity, annotate, begin, counter, end, frame_mark, instant,
                    one_thread, span)

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
FIGURES = ("count total_ns self_ns min_ns max_ns mean_ns stddev_ns p50_ns p90_ns p99_ns "
           "partial").split()


def shown_name(name, most=300):
    return shown_whole(name[:most]) + ("..." if len(name) > most else "")


class Report:
    """The keys of the page's data are attributes."""

    def __init__(self, trc, *words, **options):
        self.text = trc("report", *words, "-o", "-", **options).stdout.decode()
        self.data = json.loads(re.search(r'application/json">(.*?)</script>', self.text)[1])
        vars(self).update(self.data)
        self.names = [name or "(unnamed)" for name in self.names]
        self.by_name = dict(zip(self.names, self.timers))

    def boxes(self):
        inside = re.search(r'id="flame-graph"[^>]*>(.*)</svg>\n    </div>', self.text, re.S)[1]
        return boxes_of(f'<svg xmlns="http://www.w3.org/2000/svg">{inside}</svg>')

    def spans_of(self, lane):
        """Each is (begin, end, depth, name)."""
        steps, lengths, depths, timers = (self.spans[lane][place::4] for place in range(4))
        return [(start, start + length, depth, self.names[timer]) for start, length, depth, timer
                in zip(itertools.accumulate(steps), lengths, depths, timers)]

    def bins_of(self, lane):
        """The (name, height) of each bin in which something ran."""
        digits = [DIGITS.index(digit) for digit in self.lanes[lane]["bins"]]
        return {number: (self.names[64 * high + low], height) for number, (high, low, height)
                in enumerate(zip(*[iter(digits)] * 3), self.lanes[lane]["first_bin"]) if height}

    def overlaps(self, start, stop):
        """Yields each bin that the time touches, with how much."""
        start = max(start, self.start_ns)
        for number in range((start - self.start_ns) // self.bin_ns,
                            math.ceil((stop - self.start_ns) / self.bin_ns) + 1):
            edge = self.start_ns + number * self.bin_ns
            if (overlap := min(stop, edge + self.bin_ns) - max(start, edge)) > 0:
                yield number, overlap

    def width(self, number):
        return min(self.bin_ns, self.end_ns - self.start_ns - number * self.bin_ns)


def assert_figures_are_those_of_stats(report, stats):
    rows = {shown_name(row["name"]): row for row in stats["spans"]}
    assert {name: [timer[key] for key in FIGURES] for name, timer in report.by_name.items()} == {
        name: [rows[name][key] for key in FIGURES] for name in report.by_name}
    assert (report.timer_count, len(report.timers)) == (len(rows), min(len(rows), 1000))
    assert [report.span_count, report.partial_count, report.whole_ns] == [
        sum(row[key] for row in rows.values()) for key in ("count", "partial", "self_ns")]
    assert (report.overhead_ns, report.instants["count"], report.counters["count"]) == (
        stats.get("overhead_ns", 0), len(stats["instants"]), len(stats["counters"]))


def by_lane(items):
    lanes = collections.defaultdict(list)
    for item in items:
        if item.kind == "span":
            lanes[item.recording.pid, None if item.is_activity else item.thread.tid].append(item)
    return lanes


def time_in_bins(report, items):
    """By bin and name. On a thread, a callee takes its time from its caller."""
    times = collections.defaultdict(collections.Counter)
    for item in items:
        for number, overlap in report.overlaps(item.begin, item.end):
            times[number][item.name] += overlap
            if item.ancestors:
                times[number][item.ancestors[-1].name] -= overlap
    return times


def assert_lane_is_that_of_the_model(report, lane, items):
    assert sorted(report.spans_of(lane)) == sorted(
        (item.begin, item.end, item.depth, shown_name(item.name)) for item in items)
    bins, times = report.bins_of(lane), time_in_bins(report, items)
    busy = {number: sum(names.values()) for number, names in times.items()}
    peak = max([1, *(-(-ns // report.width(number)) for number, ns in busy.items())])
    assert report.lanes[lane]["peak"] == peak
    assert {number: height for number, (_, height) in bins.items()} == {
        number: -(-63 * ns // (peak * report.width(number))) for number, ns in busy.items()}
    for number, (name, _) in bins.items():
        most = max(times[number].values())
        assert name in [shown_name(other) for other, ns in times[number].items()
                        if ns == most or items[0].is_activity]


@pytest.mark.parametrize("seed", range(25))
def test_a_report_equals_stats_and_the_model_for_any_jobs_chunks_and_order(trc, write, tmp_path,
                                                                           seed):
    case = Case(f"report {seed}", write, tmp_path)
    case.config = case.config if seed % 3 else {}
    report, other = Report(trc, *case.words()), Report(trc, *case.words())
    assert_figures_are_those_of_stats(report, trc.stats(*case.words()))
    assert [box[:3] for box in report.boxes()] == [
        (tuple(shown_name(name, 150) for name in box.path), *box[1:3])
        for box in flame_graph(trc, *case.words())]
    items = model.select(case.recordings, case.config)
    lanes = by_lane(items)
    for number, lane in enumerate(report.lanes):
        assert_lane_is_that_of_the_model(report, number,
                                         lanes.pop((lane["pid"], lane.get("tid")), []))
    assert not lanes and report.has_every_span
    for name, timer in report.by_name.items():
        calls = sorted((item.begin - item.end, item.begin) for item in items
                       if item.kind == "span" and shown_name(item.name) == name)
        assert [(-call[1], call[0]) for call in timer["slowest"]] == calls[:5]
        assert sum(timer["bars"]) == len(calls)
    assert {(plot["pid"], plot["name"] or "(unnamed)") for plot in report.plots} == {
        (item.recording.pid, shown_name(item.name)) for item in items if item.kind == "counter"}
    for key in "paths", "path_count", "notes":
        del report.data[key], other.data[key]
    assert report.data == other.data


def repeated(name, start, count, length, period):
    return [event for time in range(start, start + count * period, period)
            for event in span(name, time, time + length)]


@pytest.mark.parametrize("chunk_events", [7, 60000])
def test_a_bin_goes_to_the_timer_with_the_most_time_not_the_longest_call(trc, write, chunk_events):
    events = [span("long", 1000, 1300), repeated("many", 1300, 40, 10, 15),
              span("blip", 5000, 5001)]
    report = Report(trc, write(one_thread(*events, end_ns=16384000), chunk_events=chunk_events))
    assert report.bins_of(0) == {1: ("many", math.ceil(63 * 0.7)), 5: ("blip", 1)}


def test_overlapping_activities_raise_the_peak_of_their_lane(trc, write):
    activities = [activity("request", 2000, 3000), activity("session", 1000, 5000)]
    recording = Recording([Thread([]), Thread(activities, tid=0, holds_activities=True)],
                          end_ns=16384000)
    report = Report(trc, write(recording))
    assert (report.lanes[0]["kind"], report.lanes[0]["peak"]) == ("activities", 2)
    assert report.bins_of(0) == {1: ("session", 32), 2: ("request", 63), 3: ("session", 32),
                                 4: ("session", 32)}


def test_the_slowest_calls_have_their_metadata_even_if_it_comes_in_a_later_chunk(trc, write):
    calls = [span("read", 100 * n, 100 * n + length, instant(100 * n, "i"), annotate({"ok": True}),
                  args={"n": n, "path": "a\n", "secret": 1})
             for n, length in enumerate([5, 9, 7, 9, 1, 8, 6])]
    (trc.folder / "trc.yaml").write_text("redact: [secret]\n")
    report = Report(trc, write(one_thread(*calls), chunk_events=1), "-c", "trc.yaml", "-j", 3)
    assert [(call[0], set(call[4].split(", "))) for call in report.by_name["read"]["slowest"]] == [
        (100 * n, {f"n={n}", 'path="a\\n"', "ok=true"}) for n in (1, 3, 5, 2, 6)]
    assert "secret" not in report.text


def test_a_histogram_has_each_call_in_the_bar_of_its_duration(trc, write):
    events = repeated("t", 0, 3, 10, 100) + repeated("t", 300, 2, 13, 100)
    timer, = Report(trc, write(one_thread(events))).timers
    assert (timer["first_bucket"], timer["bar_buckets"], timer["bars"]) == (10, 1, [3, 0, 0, 2])


def test_a_plot_keeps_the_extremes_and_the_last_of_the_values_that_it_merges(trc, write):
    values = [counter(time, "queue", value) for time, value in
              [(1, 5), (2, -90), (3, math.inf), (4, 70.5), (5, 6), (5000, 2)]]
    plot, = Report(trc, write(one_thread(values, end_ns=2048000), chunk_events=2), "-j", 3).plots
    assert plot["points"] == [[5, 6, -90, 70.5], [5000, 2]]


def test_of_too_many_counters_the_first_by_name_are_plotted_whole(trc, write):
    values = [counter(100 * turn + n, f"c{49 - n:02}", turn)
              for turn in range(3) for n in range(50)]
    report = Report(trc, write(one_thread(values), chunk_events=9), "-j", 3)
    assert report.has_more_plots
    assert [(plot["name"], len(plot["points"])) for plot in report.plots] == [
        (f"c{n:02}", 3) for n in range(32)]


def frame_loop(count, spike):
    """Every frame takes 100 ns, but for the one that collects garbage for 900 more."""
    events, time = [], 0
    for number in range(1, count + 1):
        events += span("draw", time, time + 60, span("light", time + 10, time + 30))
        events += span("collect", time + 60, time + 960) if number == spike else []
        time += 1000 if number == spike else 100
        events.append(frame_mark(time, number))
    return one_thread(events)


@pytest.mark.parametrize("window", [[], ["--from", "100ns"], ["--to", "150us"]])
def test_binned_frames_keep_their_spike_and_the_figures_of_stats(trc, write, window):
    words = [write(frame_loop(1800, spike=1001), chunk_events=500), *window]
    report = Report(trc, *words)
    assert_figures_are_those_of_stats(report, trc.stats(*words))
    spike, = (bar for bar in report.frames["bars"] if bar["duration_ns"] > 100)
    assert (spike["number"], spike["count"], spike["mean_ns"], spike["self_ns"]) == (
        1001, 3, 400, 960)
    assert [(report.names[timer], ns) for timer, ns in spike["timers"]] == [
        ("collect", 900), ("draw", 40), ("light", 20)]
    assert sum(bar["count"] for bar in report.frames["bars"]) == report.frames["count"]
    assert report.frames["slowest"][0]["number"] == 1001


def test_frames_of_several_processes_cost_only_their_section(trc, write):
    first, second = frame_loop(3, spike=2), frame_loop(3, spike=2)
    second.id = second.pid = 2
    report = Report(trc, write([first, second]))
    assert "frames" not in report.data and "--process" in report.frame_trouble
    assert report.by_name["draw"]["count"] == 6


def ranks(count, timers):
    return [one_thread(*(span(f"t{n}", 9000 * n, 9000 * n + 10 * n + rank + 1)
                         for n in range(timers)),
                       id=rank + 1, pid=rank + 1, rank=2 * rank) for rank in range(count)]


@pytest.mark.parametrize("count, timers", [(3, 2), (50, 450)])
@pytest.mark.parametrize("as_summary", [False, True])
def test_the_heat_map_has_the_self_time_of_the_largest_timers_on_each_rank(trc, write, count,
                                                                           timers, as_summary):
    path = write(ranks(count, timers))
    if as_summary:
        trc("stats", path, "--save", path)
    report = Report(trc, path)
    assert report.ranks["numbers"] == list(range(0, 2 * count, 2))
    assert [(report.names[row["timer"]], row["self_ns"]) for row in report.ranks["rows"]] == [
        (f"t{n}", [10 * n + rank + 1 for rank in range(count)])
        for n in reversed(range(timers))][:20]


def test_a_summary_gives_figures_and_no_timeline(trc, write):
    trc("stats", write(frame_loop(50, spike=7)), "--save", "summary.trc")
    report = Report(trc, "summary.trc")
    assert_figures_are_those_of_stats(report, trc.stats("summary.trc"))
    assert (report.summary_count, report.lanes, report.boxes()) == (1, [], [])
    assert "summary has no" in trc("report", "summary.trc", "--to", "1us", "-o", "x", status=1).err
    assert not (trc.folder / "x").exists()


def crowd(count):
    """As many names and paths in `main`, whose durations rise, and then one wide path."""
    events, time = [begin(0, "main")], 0
    for n in range(count):
        events += span(f"n{n}", time, time + 3 + n // 100, span("leaf", time, time + 1),
                       args={"n": n})
        time += 3 + n // 100
    return one_thread(events, span("wide", time, 3 * time, span("main", time, 2 * time)),
                      end(3 * time)), time


def test_too_many_names_paths_and_spans_are_folded_and_what_is_shown_stays_exact(trc, write):
    recording, time = crowd(45000)
    path = write(recording, chunk_events=20000)
    report = Report(trc, path, "-j", 3)
    assert report.text == Report(trc, path, "-j", 1).text
    assert_figures_are_those_of_stats(report, trc.stats(path))
    assert report.names[:2] == ["main", "wide"] and len(report.names) == 4095
    assert report.by_name["n44999"]["slowest"][0][4] == "n=44999"
    totals = {box.path: box.total for box in report.boxes()}
    assert report.is_tree_folded and totals["main", "wide", "main"] == time
    assert sum(total for path, total in totals.items() if len(path) == 2) == 3 * time
    assert all(total == 3 + int(path[1][1:]) // 100 for path, total in totals.items()
               if len(path) == 2 and path[1][0] == "n")
    assert (report.has_every_span, report.least_ns, len(report.spans[0])) == (False, 3, 4 * 45003)
    assert set(report.lanes[0]["bins"][2::3]) == {DIGITS[63]}


def test_the_threads_with_the_fewest_events_share_a_lane(trc, write):
    threads = [Thread(repeated("work", 0, 1 if tid <= 10 else 2, 300, 300), tid=tid)
               for tid in range(1, 1034)]
    report = Report(trc, write(Recording(threads)))
    assert [lane.get("tid") for lane in report.lanes] == [*range(11, 1034), None]
    assert (report.sharing, report.lanes[-1]["peak"], report.spans[-1]) == (10, 10, [])
    assert report.bins_of(1023) == {number: ("work", 63) for number in range(150)}


@pytest.mark.unsanitized("it is about size, and writing its input is slow")
def test_the_timeline_gives_way_so_that_the_page_stays_under_5_mb(trc, write):
    def long_span(n):
        start = n * 10**13
        return span(f"{n % 1000}" + "<" * 200, start, start + 10**12 + n * 10**8)

    report = Report(trc, write(one_thread(*map(long_span, range(75000)))))
    assert len(report.text) <= 5 * 10**6
    assert not report.has_every_span
    assert len(report.spans[0]) == 4 * (75000 - (report.least_ns - 10**12) // 10**8) > 0


def test_damage_is_told_in_the_page_as_on_the_terminal(trc, write):
    path = write(one_thread(repeated("t", 0, 6, 5, 10)), chunk_events=4)
    path.write_bytes(frames.flip(path.read_bytes(), frames.chunks(path.read_bytes())[1].stop - 6))
    report = Report(trc, path, status=3)
    assert report.is_damaged and report.by_name["t"]["count"] == 4
    assert "".join(f"trc: {note}\n" for note in report.notes) == trc("stats", path, status=3).err


def version(solve_ns, last, **fields):
    return one_thread(span("main", 0, 1000, span("solve", 0, solve_ns, span("read", 0, 50)),
                           span("read", 800, 880), span(last, 900, 930)), **fields)


def changes(report):
    return [(change.get("name") or report.names[change["timer"]], change["base"]["self_ns"],
             change["self_ns"], change["verdict"]) for change in report.comparison["changes"]]


def changes_in_diff(trc, *words):
    rows = json.loads(trc("diff", "--figure", "self", "--json", *words).out)["spans"]
    return [(row["name"], (row["base"] or {}).get("self_ns", 0),
             (row["new"] or {}).get("self_ns", 0), row["verdict"]) for row in rows]


def base_tips(report):
    return {box.path: box.tooltip.partition("; ")[2] for box in report.boxes()}


def test_a_base_gives_the_rows_of_diff_and_each_path_its_earlier_total(trc, write):
    old, new = write(version(400, "gone")), write(version(600, "fresh"))
    report = Report(trc, new, "--base", old)
    assert changes(report) == changes_in_diff(trc, old, new)
    assert ("gone", 30, 0, "went") in changes(report)
    assert base_tips(report) == {
        ("main",): "was 1.00 us (+0.0%)", ("main", "fresh"): "new",
        ("main", "read"): "was 80 ns (+0.0%)", ("main", "solve"): "was 400 ns (+50.0%)",
        ("main", "solve", "read"): "was 50 ns (+0.0%)"}
    assert base_tips(Report(trc, new, "--base", old, "--exclude", "solve"))[
        "main", "read"] == "was 130 ns (+0.0%)"


def test_a_folder_of_runs_as_the_base_tells_noise_from_change(trc, write):
    (trc.folder / "old").mkdir()
    for run, solve_ns in enumerate([380, 400, 420], 1):
        write(version(solve_ns, "end", id=run)).rename(trc.folder / f"old/{run}.trc")
    new = write(version(410, "end"))
    report = Report(trc, new, "--base", "old")
    assert changes(report) == changes_in_diff(trc, "old", new)
    assert ("solve", 350, 360, "noise") in changes(report)
    assert base_tips(report)["main", "solve"] == "was 400 ns (+2.5%)"


def test_a_summary_as_the_base_compares_timers_and_no_paths(trc, write):
    trc("stats", write(version(400, "end")), "--save", "old.trc")
    report = Report(trc, write(version(600, "end")), "--base", "old.trc")
    assert ("solve", 350, 550, "slower") in changes(report)
    assert not report.comparison["has_paths"] and set(base_tips(report).values()) == {""}


def test_a_timer_too_small_for_the_table_still_shows_as_the_largest_change(trc, write):
    def run(shrunk_ns):
        return write(one_thread(*(span(f"n{n}", 10 * n, 10 * n + 5) for n in range(5000)),
                                span("shrunk", 50000, 50000 + shrunk_ns)))

    assert changes(Report(trc, run(1), "--base", run(900)))[0] == ("shrunk", 900, 1, "faster")


def test_a_damaged_or_missing_base_is_told(trc, write):
    new, old = write(version(600, "end")), write(version(400, "end"), chunk_events=4)
    old.write_bytes(frames.flip(old.read_bytes(), frames.chunks(old.read_bytes())[1].stop - 6))
    comparison = Report(trc, new, "--base", old, status=3).comparison
    assert comparison["is_damaged"] and old.name in comparison["notes"][0]
    assert "absent.trc" in trc("report", new, "--base", "absent.trc", "-o", "x", status=1).err
    assert not (trc.folder / "x").exists()


def test_a_report_needs_a_file_to_write(trc, write):
    assert "-o run.html" in trc("report", write(frame_loop(1, 1)), status=2).err
