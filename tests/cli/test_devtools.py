"""Chrome DevTools' importer finds the same spans in an export. Run `npm install` in devtools/."""
import json
import pathlib
import random
import shutil

import pytest

from command import run
from traces import (Recording, Thread, activity, begin, counter, end, flow_in, flow_out, frame_mark,
                    instant, one_thread, span)

FOLDER = pathlib.Path(__file__).parent / "devtools"

pytestmark = [
    pytest.mark.skipif(not shutil.which("node"), reason="node is not installed"),
    pytest.mark.skipif(not (FOLDER / "node_modules").exists(),
                       reason="@paulirish/trace_engine is not installed in tests/cli/devtools"),
]


def read_by_devtools(path):
    return json.loads(run(["node", FOLDER / "spans.js", path]).out)


def found_spans(trc, path):
    trc("export", "--chrome", path, "-o", "out.json")
    return sorted(read_by_devtools(trc.folder / "out.json")["spans"])


def recorded_spans(recording):
    spans = []
    for thread in recording.threads:
        stack = []
        for event in thread.events:
            if event.kind == "begin":
                stack.append(event)
            elif event.kind == "end":
                opening = stack.pop()
                spans.append([thread.tid, len(stack), opening.name, opening.time, event.time])
    return sorted(spans)


def random_events(generator, count):
    """On a clock with steps of 10 ns, so that many spans touch. None is empty."""
    events, time, depth = [], 0, 0
    while len(events) < count or depth:
        if len(events) < count and (not depth or generator.random() < 0.5):
            events.append(begin(time, f"f{len(events)}"))
            depth += 1
        else:
            time += 10 if events[-1].kind == "begin" else 0
            events.append(end(time))
            depth -= 1
        time += generator.choice([0, 10, 70, 1230])
    return events


def test_spans_that_touch_are_siblings(trc, write):
    recording = one_thread(span("main", 0, 900, span("a", 100, 300), span("b", 300, 400),
                                span("c", 500, 600, args={"n": 1}), instant(700, "miss"),
                                counter(800, "queue", 2)))
    assert found_spans(trc, write(recording)) == recorded_spans(recording)


def test_random_call_trees_keep_their_nesting(trc, write):
    generator = random.Random(1)
    recording = Recording([Thread(random_events(generator, 2000), tid=tid) for tid in (100, 101)])
    assert found_spans(trc, write(recording, chunk_events=300)) == recorded_spans(recording)


def test_activities_flows_and_frames_leave_the_call_trees_alone(trc, write):
    main = span("main", 0, 900, span("send", 100, 300, flow_out(300, 2**64 - 1)),
                frame_mark(400, 1))
    worker = span("take", 500, 600, flow_in(500, 2**64 - 1))
    activities = [activity("given", -50, 200), activity("request", 150, 550, owner=1)]
    recording = Recording([Thread(main), Thread(worker, tid=101),
                           Thread(activities, tid=0, holds_activities=True)])
    assert found_spans(trc, write(recording)) == recorded_spans(recording)


def test_the_ends_of_flows_pair_up_once_they_have_what_devtools_binds_to(trc, write):
    """It wants an event of the flow's category at each end, and the events in order of time."""
    first, second = 2**64 - 1, 2**64 - 2
    client = span("ask", 0, 900, flow_out(100, first), flow_in(800, second))
    server = span("serve", 200, 700, flow_in(300, first), flow_out(600, second))
    path = trc.folder / "out.json"
    trc("export", "--chrome", "-o", path, write(
        [one_thread(client), Recording([Thread(server, tid=200)], id=2, pid=200)]))
    assert read_by_devtools(path)["arrows"] == []  # as trc-export(1) says
    events = json.loads(path.read_text())["traceEvents"]
    events += [{**event, "ph": "i"} for event in events if event["ph"] in "sf"]
    path.write_text(json.dumps({"traceEvents": sorted(events, key=lambda event: event["ts"])}))
    assert sorted(read_by_devtools(path)["arrows"]) == [[100, 100, 200, 300], [200, 600, 100, 800]]
