"""Measurements of reading Chrome JSON."""

import shutil
from functools import partial
from pathlib import Path
from typing import Iterator

from figures import Figure, Line, Ratio, Skipped, Target
from processes import Command, peak_mib, run
from reading import elapsed_ms, new_trace
from recorders import TRC
from workspace import Workspace, remove

NODE_PARSE = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))"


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
