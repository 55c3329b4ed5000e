"""trc export --dot, as Graphviz reads it."""
import json
import shutil

import pytest

from command import run
from traces import (Entity, EntityValue, Link, Recording, Thread, activity, annotate, instant,
                    one_thread, span)

pytestmark = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")

NET, CONV, POOL = map(EntityValue, range(3))
ENTITIES = [Entity(NET, "net", "network"), Entity(CONV, "conv", "layer"),
            Entity(POOL, "pool", "layer")]


def lay_out(trc, *words):
    result = run(["dot", "-Tjson"], input=trc("export", "--dot", *words).stdout)
    assert not result.err
    return json.loads(result.out)


def drawn(item):
    return [step["text"] for step in item["_ldraw_"] if step["op"] == "T"]


def entities_of(graph):
    return [item for item in graph.get("objects", []) if "guid" in item]


def times_of(graph):
    return {drawn(item)[0]: int(item["total_ns"]) for item in entities_of(graph)}


def inference():
    main = span("run", 0, 1000,
                span("a", 100, 400, span("b", 110, 300, span("c", 120, 200, args={"x": CONV})),
                     args={"layer": CONV, "again": CONV}),
                span("d", 500, 600, annotate({"layer": CONV})),
                span("e", 700, 800, args={"layer": 2, "name": "pool", "other": EntityValue(9)}),
                instant(900, "f", {"layer": POOL}), args={"net": NET})
    activities = [activity("g", 150, 170, args={"layer": CONV})]
    return Recording([Thread(main), Thread(activities, tid=0, holds_activities=True)],
                     entities=ENTITIES)


@pytest.mark.parametrize("jobs", [1, 4])
@pytest.mark.parametrize("chunk_events", [1, 2, 3, 1000])
def test_an_entity_has_the_time_of_its_outermost_spans(trc, write, chunk_events, jobs):
    graph = lay_out(trc, write(inference(), chunk_events=chunk_events), "-j", jobs)
    assert times_of(graph) == {"net": 1000, "conv": 300 + 100 + 20, "pool": 0}
    assert [drawn(item) for item in entities_of(graph)] == [
        ["net", "network", "1.00 us in 1 span"], ["conv", "layer", "420 ns in 4 spans"],
        ["pool", "layer"]]


def test_the_filter_decides_which_time_counts(trc, write):
    path = write(inference())
    assert times_of(lay_out(trc, path, "--exclude", "a"))["conv"] == 80 + 100 + 20
    assert times_of(lay_out(trc, path, "--from", "350ns")) == {"net": 650, "conv": 150, "pool": 0}


def test_the_four_kinds_of_link_differ(trc, write):
    links = [Link(NET, "owns", CONV), Link(POOL, "executes after", CONV),
             Link(POOL, "consumes data of", CONV), Link(CONV, "is labelled", "fp16")]
    graph = lay_out(trc, write(one_thread(entities=ENTITIES, links=links)))
    names = [drawn(item)[0] for item in graph["objects"]]
    assert sorted((names[edge["tail"]], *drawn(edge), names[edge["head"]])
                  for edge in graph["edges"]) == [
        ("conv", "is labelled", "fp16"), ("net", "owns", "conv"),
        ("pool", "consumes data of", "conv"), ("pool", "executes after", "conv")]
    assert len({edge.get("style") for edge in graph["edges"]}) == 4


@pytest.mark.parametrize("name, shown", [
    ('"]; a -> b', '"]; a -> b'), ("\\N\\", "\\N\\"), ("<b>&lt;{|}", "<b>&lt;{|}"),
    ("\0\n\udcff", "\\x00\\n\\xff"), ("é" * 20000, "é" * 800 + "...")], ids=range(5))
def test_any_name_stays_text(trc, write, name, shown):
    recording = one_thread(entities=[Entity(0, name, name)], links=[Link(0, "is labelled", name)])
    _, entity, label = lay_out(trc, write(recording))["objects"]
    assert ("".join(drawn(entity)), "".join(drawn(label))) == (shown * 2, shown)


def test_processes_are_apart_and_slices_are_together(trc, write):
    def part(begin_ns, end_ns, **fields):
        return one_thread(span("a", begin_ns, end_ns, args={"net": NET}), entities=ENTITIES[:1],
                          start_ns=begin_ns, **fields)

    path = write([part(0, 10, id=1), part(5, 105, id=2, pid=200), part(20, 50, id=3, run=1)])
    graph = lay_out(trc, path)
    assert [(*drawn(cluster), *(graph["objects"][i]["total_ns"] for i in cluster["nodes"]))
            for cluster in graph["objects"][:2]] == [("app[100]", "40"), ("app[200]", "100")]
    assert times_of(lay_out(trc, path, "--process", 200)) == {"net": 100}


def test_a_trace_without_entities_is_an_empty_graph(trc, write):
    assert "objects" not in lay_out(trc, write(one_thread(span("a", 0, 1))))


def test_only_a_graph_with_no_entities_points_to_the_formats_for_calls(trc, write):
    assert "--flamegraph" in trc("export", "--dot", write(one_thread(span("a", 0, 1)))).err
    assert trc("export", "--dot", write(one_thread(entities=ENTITIES))).err == ""
