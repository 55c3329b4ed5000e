"""Chrome JSON that is imported and exported again shows the same in a viewer."""
import json
import os
import pathlib
import random
import shutil

import pytest

from command import parse_json, run
from shown import assert_same

KEYS = ["a", "b", "a.b", "data", "b.", ".", "", "id", "trc", "trc.own", "a~1", 'q"\\', "\u20ac"]
SCALARS = [None, True, False, 0, -7, 2**63, -2**63, 2**64, -10**30, 0.1, 1.0, -2.5e-300, 1e22,
           123456.789012345, 0.30000000000000004, "", "text", "null", "[1]", "[no]", "{}", "12",
           str(2**64), "true", "line\n\0\U0001f600", '},{"ph":"X","ts":1}', {}, []]
REAL_TRACES = sorted(pathlib.Path(os.environ["JSON_TRACES"]).glob("*.json*")) if os.environ.get(
    "JSON_TRACES") else []


def round_trip(trc, original, *options):
    (trc.folder / "original").write_bytes(original)
    trc("import", "original", "-o", "imported.trc", *options)
    exported = trc("export", "--chrome", "imported.trc").stdout
    parse_json(exported)
    assert_same(original, exported)
    return exported


class Maker:
    """Every event has a moment of its own, but for spans that touch or begin together."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.events = []
        self.ids = iter(range(1, 10**9))
        self.now = self.random.choice([-500, 0, 1712195498123456])

    def tick(self):
        self.now += self.random.randrange(1, 4)
        return self.now

    def value(self, depth):
        kind = self.random.randrange(6) if depth else None
        if kind == 0:
            return [self.value(depth - 1) for _ in range(self.random.randrange(3))]
        return self.args(depth - 1) if kind in (1, 2) else self.random.choice(SCALARS)

    def args(self, depth=3):
        keys = self.random.sample(KEYS, self.random.randrange(5))
        return {key: self.value(depth) for key in keys}

    def maybe(self, **fields):
        return {key: value for key, value in fields.items() if self.random.random() < 0.5}

    def name(self):
        return self.random.choice(["", "work", "a b", "[x]", "\u00e9\t"])

    def add(self, phase, thread, ts=None, **fields):
        ts = self.tick() if ts is None else ts
        self.events.append({"ph": phase, **thread, "ts": ts, **fields})

    def usual(self):
        return {"name": self.name(), **self.maybe(
            args=self.args(), cat=self.random.choice(["io", "a,b", "flow"]), cname="good",
            tts=self.now % 10**6, stack=["0x1", "0x2"], **{".file": "[a.rs]"})}

    def end_fields(self):
        return self.maybe(args={"late": self.value(2)}, tts=self.now % 10**6 + 5)

    def span(self, thread, depth):
        begin, fields = self.tick(), self.usual()
        is_pair = self.random.random() < 0.5
        if is_pair:
            self.add("B", thread, begin, **fields)
        for _ in range(self.random.randrange(4) if depth else 0):
            self.thing(thread, depth - 1)
        if is_pair:
            self.add("E", thread, **self.end_fields())
            return
        fields |= self.maybe(tdur=3) if "tts" in fields else {}
        if self.random.random() < 0.2:
            fields |= {"bind_id": hex(next(self.ids)), **self.maybe(flow_in=True, flow_out=True)}
        self.add("X", thread, begin, dur=self.now - begin + self.random.randrange(2), **fields)

    def activity(self, thread, _):
        number = next(self.ids)
        shared = self.random.choice([{"id": number}, {"id": hex(number)},
                                     {"id2": {"local": number}}, {"id2": {"global": hex(number)}}])
        shared |= {"cat": "net", **self.maybe(scope="realm")}
        begin, step, end = self.random.choice(["bne", "STF", "SpF"])
        names = ["outer", "inner"][:self.random.randrange(1, 3)]
        for name in names:
            self.add(begin, thread, **self.usual() | shared | {"name": name})
        self.add(step, thread, **self.usual() | shared)
        for name in reversed(names[self.random.random() < 0.1:]):
            self.add(end, thread, name=name, **shared, **self.end_fields())

    def instant(self, thread, _):
        self.add(self.random.choice("iiiIRNODP"), thread, **self.usual(),
                 **self.maybe(s=self.random.choice("tpg"), id="0x7"))

    def counter(self, thread, _):
        series = self.random.sample(["value", "used", "a.b", "work", "x y", ""],
                                    self.random.randrange(1, 4))
        self.add("C", thread, name=self.name(), **self.maybe(cat="memory", id=7, cname="bad"),
                 args={key: self.random.choice([3, -0.5, "2.25"]) for key in series})

    def flow(self, thread, _):
        shared = {"id": next(self.ids), "cat": "hop", "name": self.name()}
        for phase in self.random.choice(["sf", "stf", "sttf", "s", "f"]):
            self.add(phase, thread, **shared, **self.maybe(args=self.args(), bp="e"))
            thread = self.random.choice(self.threads)

    def thing(self, thread, depth):
        makers = [self.span] * 4 + [self.activity, self.instant, self.counter, self.flow]
        self.random.choice(makers)(thread, depth)

    def describe(self, party, kind):
        given = self.maybe(name=f"{kind} {next(self.ids)}", sort_index=self.random.randrange(-3, 9),
                           **{"labels": "CPU,tab"} if kind == "process" else {})
        self.events += [{"ph": "M", **party, "name": f"{kind}_{what}", "args": {what: value}}
                        for what, value in given.items()]

    def document(self, count):
        pids = self.random.sample([0, 1, 77, -1, "GPU", 2**40], 3)
        self.threads = [{"pid": pid, "tid": tid} for pid in pids
                        for tid in self.random.sample([0, 1, 5, "stream 7"], 2)]
        for pid in pids:
            self.describe({"pid": pid}, "process")
        for thread in self.threads:
            self.describe(thread, "thread")
        for _ in range(count):
            self.thing(self.random.choice(self.threads), 3)
        self.add("B", self.threads[0], **self.usual())
        self.add("X", self.threads[1], name="endless")
        for name in ("first", "overlaps"):
            self.add("X", self.threads[2], name=name, dur=10, args=self.args())
        if self.random.random() < 0.5:
            self.random.shuffle(self.events)
        events = [dict(self.random.sample(list(event.items()), len(event)))
                  for event in self.events]
        return json.dumps(
            {"traceEvents": events, **self.maybe(baseTimeNanoseconds=10**17, distributedInfo={
                "backend": "nccl", "rank": self.random.randrange(3)})},
            indent=self.random.choice([None, 1]), ensure_ascii=self.random.random() < 0.5).encode()


@pytest.mark.parametrize("seed", range(25))
def test_a_random_trace_comes_back_the_same_and_again_from_its_export(trc, seed):
    original = Maker(seed).document(60)
    assert_same(original, trc("export", "--chrome", "-", input=round_trip(trc, original)).stdout)


def test_a_filter_that_keeps_everything_changes_nothing(trc):
    round_trip(trc, Maker(100).document(200), "--exclude", "nothing has this name")


def test_the_number_of_workers_changes_no_byte(trc):
    original = Maker(101).document(2000)
    (trc.folder / "in.json").write_bytes(original)
    results = {trc("import", "in.json", "-o", "-", "-j", jobs).stdout for jobs in (1, 2, 7)}
    assert len(results) == 1
    assert_same(original, trc("export", "--chrome", "-", input=results.pop()).stdout)


def instant(args):
    return {"ph": "i", "name": "a", "pid": 1, "tid": 1, "ts": 0, "args": args}


@pytest.mark.parametrize("args", [
    {"a.b": 1, "a": {"b": 2}}, {"trc": {"category": 1}}, "__stripped__", [1, {"a": None}],
    {"many": {str(number): {"x": number} for number in range(3000)}, "few": 1},
    json.loads('{"a":' * 200 + "1" + "}" * 200), {"k" * 3000: {"inner": 1}}], ids=range(7))
def test_odd_arguments_come_back(trc, args):
    round_trip(trc, json.dumps([instant(args)]).encode())


def test_the_arguments_of_a_begin_and_its_end_share_their_objects(trc):
    events = [instant({"data": {"a": 1}, "n": 2}) | {"ph": "B"},
              instant({"data": {"b": [3]}}) | {"ph": "E", "ts": 1}]
    assert b'"args":{"data":{"a":1,"b":[3]},"n":2}' in round_trip(trc, json.dumps(events).encode())


def test_what_strict_json_lacks_comes_back_as_text_and_a_huge_number_as_itself(trc):
    text = b'[{"ph":"i","ts":0,"args":{"list":[NaN,-inf,01,"\xff",word,,{"a":1,}],"huge":1e999}}]'
    assert (rb'{"list":["NaN","-Infinity",1,"\\xff","word",{"a":1}],"huge":1e999}'
            in trc("export", "--chrome", "-", input=text).stdout)


def test_filters_and_groups_reach_nested_values_and_keys_with_dots(trc):
    events = [instant(args) | {"ph": "X", "ts": 2 * ts, "dur": 1} for ts, args in enumerate([
        {"data": {"size": 5}}, {"data.size": 5}, {"data": {"size": 7, "secret": "x"}}])]
    (trc.folder / "in.json").write_text(json.dumps(events))
    assert trc.spans("in.json", "--where", "data.size > 6")["a"]["count"] == 1
    assert {row["arg"]: row["count"]
            for row in trc.stats("in.json", "--by", "arg:data.size")["spans"]} == {5: 2, 7: 1}
    (trc.folder / "trc.yaml").write_text('redact: ["data.secret"]')
    exported = trc("export", "--chrome", "in.json", "-c", "trc.yaml").stdout
    assert b'{"data":{"size":7}}' in exported


def test_the_series_of_a_counter_stay_one_event_across_chunks(trc):
    events = [instant({"a": ts, "b": 1, "c": 2, "d": 3, "e": 4, "f": 5, "g": 6})
              | {"ph": "C", "ts": ts} for ts in range(12000)]
    round_trip(trc, json.dumps(events).encode())


def test_the_ranks_and_ids_of_two_files_stay_apart(trc):
    for rank in (0, 1):
        events = [instant({}) | {"ph": phase, "cat": "c", "id": 1, "ts": rank + 2 * place}
                  for place, phase in enumerate("bnesf")]
        (trc.folder / f"{rank}.json").write_text(
            json.dumps({"distributedInfo": {"rank": rank}, "traceEvents": events}))
    trc("export", "--chrome", "0.json", "1.json", "-o", "both.json")
    ids = {}
    for event in parse_json((trc.folder / "both.json").read_bytes())["traceEvents"]:
        if "id" in event:
            ids.setdefault(event["id"], []).append((event["pid"], event["ph"]))
    assert sorted("".join(sorted(phase for _, phase in uses)) for uses in ids.values()) == [
        "ben", "ben", "fs", "fs"]
    assert sorted(process["rank"] for process in trc.info("both.json")["processes"]) == [0, 1]


# Each is written as its producer writes it.
PRODUCERS = {
    "ninjatracing": '[{"name": "a.o", "cat": "targets", "ph": "X", "ts": "1000", "dur": "25000",'
                    ' "pid": "0", "tid": "0", "args": {}}]',
    "go": '{"displayTimeUnit":"ns","traceEvents":[{"name":"G1 main","ph":"X","ts":5.25,"dur":3,'
          '"pid":0,"tid":0,"cname":"grey"},{"name":"Heap","ph":"C","ts":6,"pid":1,"tid":0,'
          '"args":{"Allocated":4,"NextGC":9}},{"name":"unblock","ph":"s","ts":6,"pid":0,"tid":0,'
          '"id":1},{"name":"unblock","ph":"t","ts":7,"pid":0,"tid":1,"id":1}],"stackFrames":{}}',
    "typescript": '[\n{"pid":1,"tid":1,"ph":"B","cat":"program","ts":231742.99999999997,'
                  '"name":"createProgram","args":{"configFilePath":null}},\n{"pid":1,"tid":1,'
                  '"ph":"E","cat":"program","ts":431743.10000000003,"name":"createProgram"}\n]',
    "viztracer": '{"traceEvents":[{"pid":7,"tid":7,"ts":9.5,"ph":"X","cat":"fee","dur":0.125,'
                 '"name":"f (a.py:1)"}],"viztracer_metadata":{"overflow":false,'
                 '"baseTimeNanoseconds":1700000000000000000},"file_info":{"files":{}}}',
    "jax": '{"displayTimeUnit":"ns","metadata":{"highres-ticks":true},"traceEvents":[{"ph":"X",'
           '"pid":701,"tid":3052381952,"ts":12.345678,"dur":1e-06,"name":"$api.py:1 f"},{}]}',
    "onnxruntime": '[\n{"cat" : "Node","pid" :5,"tid" :5,"dur" :9,"ts" :3,"ph" : "X","name" :"c",'
                   '"args" : {"input_type_shape" : [{"float":[1,3]}],"output_size" : "12"}}\n]',
    "tracing-chrome": '[\n{".file":"a.rs",".line":4,"cat":"app","id":1,"name":"f","ph":"b",'
                      '"pid":1,"tid":0,"ts":1.5,"args":{"log.target":"x"}},\n{".file":"a.rs",'
                      '".line":4,"cat":"app","id":1,"name":"f","ph":"e","pid":1,"tid":0,"ts":2}',
}


@pytest.mark.parametrize("producer", PRODUCERS)
def test_the_ways_of_other_producers_come_back(trc, producer):
    round_trip(trc, PRODUCERS[producer].encode())


def test_clangs_trace_comes_back(trc):
    (trc.folder / "a.c").write_text("#include <stdio.h>\nint main(void) { puts(\"\"); }")
    run(["clang-22", "-ftime-trace", "-ftime-trace-granularity=0", "-c", "a.c"], cwd=trc.folder)
    round_trip(trc, (trc.folder / "a.json").read_bytes())


@pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is not installed")
def test_cmakes_trace_comes_back(trc):
    (trc.folder / "CMakeLists.txt").write_text(
        'cmake_minimum_required(VERSION 4.4)\nproject(a NONE)\nset(list "[1]" "a\\"b")\n')
    run(["cmake", "-G", "Ninja", "-B", "out", "--profiling-format=google-trace",
         "--profiling-output=a.json"], cwd=trc.folder)
    round_trip(trc, (trc.folder / "a.json").read_bytes())


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_nodes_trace_comes_back(trc):
    run(["node", "--trace-event-categories", "v8,node,node.async_hooks,node.fs.sync", "-e",
         "console.time('t'); console.count('c'); setTimeout(() => console.timeEnd('t'), 1)"],
        cwd=trc.folder)
    round_trip(trc, (trc.folder / "node_trace.1.log").read_bytes())


if REAL_TRACES:
    @pytest.mark.parametrize("path", REAL_TRACES, ids=lambda path: path.name)
    def test_a_real_trace_comes_back(trc, path):
        round_trip(trc, path.read_bytes())
