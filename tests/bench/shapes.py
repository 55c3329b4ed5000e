"""Traces of shapes that differ from the usual workload."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from processes import Failure, capture, run
from reading import shared_trace
from recorders import TRC_FRAMES
from workspace import Workspace, remove

RECORDED = ("plain", "names", "threads", "recursion", "arguments", "counters", "activities")
ENOUGH_C = Path("/usr/share/doc/zlib1g-dev/examples/enough.c")


@dataclass(frozen=True)
class Trace:
    shape: str
    path: Path
    events: int
    decoded_bytes: int
    has_frames: bool


def describe(workspace: Workspace, shape: str, path: Path) -> Trace:
    stats = json.loads(capture([workspace.trc, "stats", "--json", path])[0])
    if stats["lost"]:
        raise Failure(f"{path} has lost {stats['lost']:,} events")
    events = sum(row["count"] for kind in ("spans", "instants", "counters") for row in stats[kind])
    decoded = workspace.new_path("decoded")
    run(["zstd", "-dcq", path], decoded)
    size = decoded.stat().st_size
    remove(decoded)
    return Trace(shape, path, events, size,
                 any(row["name"] == "trc.frame" for row in stats["instants"]))


def record(workspace: Workspace, program: str, shape: str, events: int, path: Path) -> float:
    """Returns the callers' time in ns."""
    return float(capture([workspace.program(program), shape, str(events), path])[0])


@cache
def recorded(workspace: Workspace, shape: str, events: int) -> Trace:
    path = workspace.new_path(f"{shape}.trc")
    record(workspace, "shapes", shape, events, path)
    return describe(workspace, shape, path)


@cache
def usual(workspace: Workspace, events: int) -> Trace:
    return describe(workspace, "usual", shared_trace(workspace, TRC_FRAMES, events))


@cache
def milliseconds(workspace: Workspace, events: int) -> Trace:
    """Recording these would take an hour, so they are imported."""
    source, path = workspace.new_path("slow.json"), workspace.new_path("slow.trc")
    random = Random(1)
    with source.open("w") as file:
        file.write("[")
        for event in range(events):
            file.write(f'{{"ph":"X","name":"step {random.randrange(16)}","ts":{event * 10**4},'
                       f'"dur":{random.uniform(1000, 9000):.3f}}},\n')
    run([workspace.trc, "import", source, "-o", path])
    remove(source)
    return describe(workspace, "milliseconds", path)


@cache
def real_program(workspace: Workspace, events: int) -> Trace:
    """Every function call of zlib's example that counts Huffman codes."""
    program, path = workspace.new_path("enough"), workspace.new_path("enough.trc")
    run(["cc", "-O2", "-finstrument-functions", ENOUGH_C, "-o", program])
    symbols = max(round(80 * (events / 2e6) ** 0.33), 8)
    run([workspace.trc, "record", "-o", path, program, str(symbols), "9", "15"])
    return describe(workspace, "real program", path)


def all_shapes(workspace: Workspace, events: int) -> list[Trace]:
    return [*(recorded(workspace, shape, events) for shape in RECORDED),
            milliseconds(workspace, events),
            *([real_program(workspace, events)] if ENOUGH_C.exists() else [])]
