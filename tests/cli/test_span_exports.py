"""trc export --csv, --perfetto and --max-spans."""
import collections
import csv
import io
import json
import sqlite3
import subprocess

import pytest

import model
from comparison import shown
from schema import compile_schema
from test_export import events_of, export, many_spans, spans_of, with_activities
from test_random_traces import Case
from traces import (FLOW_IN, FLOW_OUT, Recording, Thread, Unsigned, counter, flow_in, flow_out,
                    instant, one_thread, span)

perfetto = compile_schema("perfetto")


def csv_rows(trc, *words):
    text = trc("export", "--csv", *words).stdout.decode()
    return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))


def frozen(args):
    return tuple(sorted((key, shown(value)) for key, value in args.items()))


def spans_in_csv(rows):
    """Each span with the (name, begin) of its ancestors, counted."""
    by_id = {row["id"]: row for row in rows}
    assert sorted(map(int, by_id)) == list(range(1, len(rows) + 1))

    def ancestors(row):
        parent = row["parent_id"] and by_id[row["parent_id"]]
        return (*ancestors(parent), (parent["name"], int(parent["begin_ns"]))) if parent else ()

    return collections.Counter(
        (row["process"], row["thread"], row["kind"], row["name"], ancestors(row),
         *(int(row[key]) for key in "pid tid begin_ns duration_ns self_ns partial".split()),
         frozen(json.loads(row["metadata"]))) for row in rows)


def spans_in_model(items):
    return collections.Counter(
        (item.recording.name, item.thread.name, "activity" if item.is_activity else "span",
         shown(item.name), tuple((shown(outer.name), outer.begin) for outer in item.ancestors),
         item.recording.pid, item.thread.tid, item.begin, item.end - item.begin, item.self_ns,
         item.partial, frozen(item.args)) for item in items if item.kind == "span")


@pytest.mark.parametrize("seed", range(40))
def test_csv_has_the_spans_of_the_model(trc, write, tmp_path, seed):
    case = Case(f"csv {seed}", write, tmp_path)
    expected = spans_in_model(model.select(case.recordings, case.config))
    assert spans_in_csv(csv_rows(trc, *case.words())) == expected


def test_csv_loads_into_sqlite_with_parents_and_metadata(trc, write):
    path = write(one_thread(span("main", 0, 100, span("skipped", 5, 60, span(
        'read, "all"', 10, 30, args={"path": 'a"b\n', "bytes": 7}))), rank=3), chunk_events=2)
    rows = csv_rows(trc, path, "--exclude", "skipped")
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE spans ({', '.join(f'{key} NUMERIC' for key in rows[0])})")
    database.executemany(f"INSERT INTO spans VALUES (:{', :'.join(rows[0])})", rows)
    assert database.execute("""
        SELECT parent.name, parent.self_ns, child.name, child.duration_ns, child.rank,
               json_extract(child.metadata, '$.path'), json_extract(parent.metadata, '$.path')
        FROM spans child JOIN spans parent ON child.parent_id = parent.id
    """).fetchall() == [("main", 45, 'read, "all"', 20, 3, 'a"b\n', None)]


def test_csv_that_outgrows_the_buffer_stays_in_order(trc, write):
    rows = csv_rows(trc, write(many_spans(400, "n" * 50000), chunk_events=400), "-j", 3)
    assert [(row["id"], row["parent_id"]) for row in rows] == [
        *((str(i), "1") for i in range(2, 402)), ("1", "")]


class Timeline:
    """Reads a Perfetto trace by the rules of its sequence, and pairs its slices."""

    def __init__(self, data):
        self.tracks, self.events, self.flows = {}, [], []
        self.stacks = collections.defaultdict(list)
        for packet in perfetto.Trace.FromString(data).packet:
            assert packet.trusted_packet_sequence_id
            if packet.sequence_flags & 1:
                self.names, self.keys = {}, {}
                self.default = packet.trace_packet_defaults.track_event_defaults.track_uuid
            for entry in packet.interned_data.event_names:
                self.names[entry.iid] = entry.name.decode()
            for entry in packet.interned_data.debug_annotation_names:
                self.keys[entry.iid] = entry.name.decode()
            if packet.HasField("track_descriptor"):
                track = packet.track_descriptor
                assert self.tracks.setdefault(track.uuid, track) == track
            if packet.HasField("track_event"):
                assert packet.sequence_flags == 2
                self.take(packet.track_event, packet.timestamp)
        assert not any(self.stacks.values())

    def args_of(self, event):
        values = {note.name.decode() or self.keys[note.name_iid]:
                  getattr(note, note.WhichOneof("value")) for note in event.debug_annotations}
        return {key: value.decode() if isinstance(value, bytes) else value
                for key, value in values.items()}

    def take(self, event, ns):
        track, args = self.tracks[event.track_uuid or self.default], self.args_of(event)
        owner = self.tracks[track.parent_uuid] if track.parent_uuid else track
        tid = owner.thread.tid
        if event.type == event.BEGIN:
            self.stacks[track.uuid].append((self.names[event.name_iid], ns, frozen(args)))
        elif event.type == event.END:
            self.events.append(("span" if owner is track else "activity", tid,
                                *self.stacks[track.uuid].pop(), ns, args == {"trc.partial": True}))
        elif event.type == event.INSTANT:
            self.events.append(("instant", tid, self.names[event.name_iid], ns, frozen(args)))
            self.flows += [(FLOW_OUT, ns, identity) for identity in event.flow_ids]
            self.flows += [(FLOW_IN, ns, identity) for identity in event.terminating_flow_ids]
        else:
            assert track.HasField("counter")
            is_whole = event.HasField("counter_value")
            self.events.append(("counter", owner.process.pid, track.name.decode(), ns,
                                event.counter_value if is_whole else event.double_counter_value))


def timeline(trc, *words):
    return Timeline(trc("export", "--perfetto", *words).stdout)


def event_of(item, origin_ns):
    name, ns = shown(item.name), origin_ns + item.begin
    if item.kind == "counter":
        return "counter", item.recording.pid, name, ns, item.args["value"]
    if item.kind == "instant":
        return "instant", item.thread.tid, name, ns, frozen(item.args)
    return ("activity" if item.is_activity else "span", item.thread.tid, name, ns,
            frozen(item.args), origin_ns + item.end, item.partial)


@pytest.mark.parametrize("seed", range(30))
def test_perfetto_has_the_events_and_flows_of_the_model(trc, write, tmp_path, seed):
    case = Case(f"perfetto {seed}", write, tmp_path)
    items, origin_ns = model.select(case.recordings, case.config), min(
        model.origins(case.recordings))
    read = timeline(trc, *case.words())
    assert collections.Counter(read.events) == collections.Counter(
        event_of(item, origin_ns) for item in items)
    assert sorted(read.flows) == sorted((item.name, origin_ns + item.begin, item.args["id"])
                                        for item in items if item.name in (FLOW_OUT, FLOW_IN))


def test_perfetto_names_threads_and_gives_each_activity_a_track(trc, write):
    tracks = timeline(trc, write(with_activities())).tracks
    assert [(track.process.pid, track.process.process_name) for track in tracks.values()
            if track.HasField("process")] == [(100, b"app")]
    assert [(track.thread.pid, track.thread.tid, track.thread.thread_name)
            for track in tracks.values() if track.HasField("thread")] == [
        (100, 100, b"main"), (100, 101, b"io")]
    assert [(track.name, tracks[track.parent_uuid].thread.tid) for track in tracks.values()
            if track.name] == [(b"given", 100), (b"request", 101), (b"request", 101)]


def test_perfetto_has_the_rank_in_the_name_of_a_process(trc, write):
    path = write([one_thread(span("a", 0, 1), id=rank + 1, rank=rank) for rank in (0, 7)])
    assert [track.process.process_name for track in timeline(trc, path).tracks.values()
            if track.HasField("process")] == [b"app (rank 0)", b"app (rank 7)"]


def test_perfetto_keeps_strings_whose_sizes_take_one_two_or_three_bytes(trc, write):
    values = [{"text": "x" * size} for size in (*range(95, 130), 16383, 16384)]
    path = write(one_thread(*(instant(1, "i", args) for args in values)))
    assert [event[-1] for event in timeline(trc, path).events] == list(map(frozen, values))


def test_a_counter_too_large_for_perfetto_becomes_a_double(trc, write):
    path = write(one_thread(counter(1, "n", Unsigned(2**63 - 1)), counter(2, "n", Unsigned(2**63))))
    assert [event[-1] for event in timeline(trc, path).events] == [2**63 - 1, 2.0**63]


def test_perfetto_takes_an_imported_counters_number_and_not_its_other_fields(trc, tmp_path):
    (tmp_path / "in.json").write_text(json.dumps([
        {"ph": "C", "pid": 1, "tid": 1, "name": "heap", "cat": "memory", "ts": 1,
         "args": {"used": 7, "free": 2.5}}]))
    assert sorted(event[-1] for event in timeline(trc, "in.json").events) == [2.5, 7]


def test_perfetto_writes_a_name_once_and_only_if_it_is_kept(trc, write):
    data = trc("export", "--perfetto", write(many_spans(50)), "--exclude", "main").stdout
    assert (data.count(b"step"), data.count(b"main")) == (1, 1)  # the thread is "main" too


@pytest.mark.parametrize("seed", range(30))
def test_max_spans_keeps_the_longest_for_any_jobs_and_chunks(trc, write, tmp_path, seed):
    case = Case(f"longest {seed}", write, tmp_path)
    items = [item for item in model.select(case.recordings, case.config) if item.kind == "span"]
    durations = sorted((item.end - item.begin for item in items), reverse=True)
    most = case.random.choice([1, len(items) // 2 + 1, max(len(items) - 2, 1), len(items) + 1])
    rows = csv_rows(trc, *case.words(), "--max-spans", most)
    assert sorted((int(row["duration_ns"]) for row in rows), reverse=True) == durations[:most]
    assert not spans_in_csv(rows) - spans_in_model(items)
    assert csv_rows(trc, *case.words(), "--max-spans", most) == rows


@pytest.mark.parametrize("chunk_events", [1, 4, 1000])
def test_of_equally_long_spans_the_first_stay_and_the_rest_is_reported(trc, write, chunk_events):
    first = span("main", 0, 90, span("outer", 10, 20, span("inner", 10, 20)), span("short", 30, 31))
    path = write(Recording([Thread(first), Thread(span("other", 0, 10), tid=101)]),
                 chunk_events=chunk_events)
    words = [path, "--max-spans", 2, "-j", 3]
    assert spans_of(export(trc, *words)) == [(0, 90, "main"), (10, 20, "outer")]
    assert [event[2] for event in timeline(trc, *words).events] == ["outer", "main"]
    assert trc("export", "--csv", *words).err == (
        "trc: kept the longest 2 of 5 spans; left out 3 of 10 ns or less\n")
    assert trc("export", "--csv", path, "--max-spans", 5).err == ""


def test_max_spans_keeps_instants_and_the_flows_of_kept_spans(trc, write):
    short = span("short", 1, 5, flow_out(2, 7), instant(3, "i"))
    path = write(one_thread(span("main", 0, 90, short, flow_in(6, 8))), chunk_events=2)
    events = events_of(export(trc, path, "--max-spans", 1), "sfi")
    assert [event["ph"] for event in events] == ["i", "f"]


@pytest.mark.parametrize("words", [["--csv", "--max-spans", 0], ["--csv", "--max-spans", "many"],
                                   ["--dot", "--max-spans", 5]])
def test_a_senseless_max_spans_is_refused(trc, write, words):
    assert "--max-spans" in trc("export", *words, write(many_spans(1)), status=2).err


def test_only_an_export_too_big_for_viewers_gets_a_hint(trc, write):
    path = write(many_spans(600, "n" * 500000))

    def message(*words):
        return trc("export", *words, path, stdout=subprocess.DEVNULL).err

    assert "286 MiB, which a viewer may refuse; try --max-spans" in message("--chrome")
    assert "viewer" not in message("--chrome", "--max-spans", 10)
    assert message("--perfetto") == ""
