"""Measurements of reading Chrome JSON."""

import gzip
import json
import os
import random
import shutil
from functools import partial
from pathlib import Path
from typing import Iterator

from figures import Figure, Line, Ratio, Skipped, Target
from processes import Command, Failure, peak_mib, run
from reading import elapsed_ms, new_trace
from recorders import TRC
from workspace import Workspace, remove

NODE_PARSE = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))"
BLOCK_SPANS = 50_000
BYTES_PER_SPAN = 5  # so the large run's 1,000M spans become 5 GB


def new_json(workspace: Workspace, spans: int) -> Path:
    path = workspace.new_path("trace.json")
    run([workspace.trc, "export", "--chrome", new_trace(workspace, TRC, spans)], path)
    return path


def json_stats(workspace: Workspace, rate: Target, memory: Target, node: Target) -> Iterator[Line]:
    """At the usual 10M spans, the two files have about 1 GB and 100 MB."""
    large, small = (new_json(workspace, workspace.spans * 12 // parts) for parts in (10, 100))
    commands: dict[str, Command] = {"large": [workspace.trc, "stats", large],
                                    "small": [workspace.trc, "stats", small]}
    if shutil.which("node"):
        commands["node"] = ["node", "-e", NODE_PARSE, small]
    best = workspace.best(
        {who: partial(elapsed_ms, workspace, command) for who, command in commands.items()})
    large_mb, small_mb = large.stat().st_size / 1e6, small.stat().st_size / 1e6
    yield Figure(f"trc stats, {large_mb:,.0f} MB", large_mb / best["large"] * 1000, "MB/s",
                 target=rate)
    yield Figure("its peak memory", peak_mib(commands["large"]), "MiB", target=memory)
    yield Figure(f"trc stats, {small_mb:,.0f} MB", best["small"], "ms")
    if "node" in best:
        yield Figure("Node's JSON.parse", best["node"], "ms",
                     Ratio(best["node"] / best["small"], "trc's"), node)
    else:
        yield Skipped("Node")
    remove(large)


def shuffled_block(generator: random.Random) -> bytes:
    """Spans all over the trace's time. Each ts ends in NNNNN, for the number of the block."""
    lines = []
    for slot in range(1, BLOCK_SPANS + 1):
        head = f'{{"pid":1,"tid":{slot % 16},"name":"function_{slot % 61}","ts":{slot}NNNNN'
        if slot % 4:
            lines.append(f'{head}.125,"ph":"X","dur":0.5,"args":{{"data":{{"bytes":{slot}}}}}}},\n')
        else:
            lines += [f'{head}.125,"ph":"B"}},\n', f'{head}.625,"ph":"E"}},\n']
    generator.shuffle(lines)
    return "".join(lines).encode()


def write_shuffled(path: Path, size: int) -> int:
    """Returns how many spans it wrote."""
    generator = random.Random(1)
    blocks = [shuffled_block(generator) for _ in range(7)]
    numbers = list(range(-(-size // len(blocks[0]))))
    generator.shuffle(numbers)
    with path.open("wb") as file:
        file.write(b"[")
        for number in numbers:
            file.write(generator.choice(blocks).replace(b"NNNNN", b"%05d" % number))
    return len(numbers) * BLOCK_SPANS


def shuffled_memory(workspace: Workspace, target: Target) -> Iterator[Line]:
    path, report = workspace.new_path("shuffled.json"), workspace.new_path("stats.json")
    for spans in filter(None, (workspace.spans, workspace.large_spans)):
        written = write_shuffled(path, spans * BYTES_PER_SPAN)
        label = f"trc stats, {path.stat().st_size / 1e6:,.0f} MB"
        peak = peak_mib([workspace.trc, "stats", "--json", path], report)
        remove(path)
        rows = json.loads(report.read_text())["spans"]
        if sum(row["self_ns"] for row in rows) != written * 500:
            raise Failure("trc does not find every span")
        yield Figure(label, peak, "MiB", target=target)


def gzipped_size(path: Path) -> int:
    data = path.read_bytes()
    return len(data if data.startswith(b"\x1f\x8b") else gzip.compress(data, 6))


def imported_size(workspace: Workspace, target: Target) -> Iterator[Line]:
    """Real traces belong to other projects, so JSON_TRACES names a folder of them."""
    if not (folder := os.environ.get("JSON_TRACES")):
        yield Skipped("real traces", "JSON_TRACES names no folder of them")
        return
    paths = sorted([*Path(folder).glob("*.json"), *Path(folder).glob("*.json.gz")])
    if not paths:
        raise Failure(f"{folder} has no .json or .json.gz files")
    output, before, after = workspace.new_path("imported.trc"), 0, 0
    for path in paths:
        run([workspace.trc, "import", path, "-o", output])
        gzipped, imported = gzipped_size(path), output.stat().st_size
        before, after = before + gzipped, after + imported
        yield Figure(path.name, imported / 1000, "kB", Ratio(imported / gzipped, "gzip's"))
    yield Figure(f"all {len(paths)} files", after / 1000, "kB", Ratio(after / before, "gzip's"),
                 target)
