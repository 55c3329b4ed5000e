"""Measurements of trc report: its time, memory and size, and the browser's time."""

import json
import shutil
import subprocess
from functools import partial
from pathlib import Path
from typing import Iterator

from figures import Figure, Line, Ratio, Skipped, Target
from processes import Command, Failure, peak_mib
from reading import elapsed_ms, shared_trace
from recorders import TRC, TRC_FRAMES, Workload, trc_variant
from recording import MAX_WORK_NS
from workspace import Workspace, remove

DEVTOOLS = Path(__file__).resolve().parents[1] / "cli" / "devtools"
TRC_MANY_NAMES = trc_variant("trc with 100,000 names", "trc-many-names")
MOST_THREADS = 1000
LEAST_SPANS_PER_THREAD = 10000

# The second frame starts once the first has been painted.
AFTER_PAINTING = """new Promise(resolve => requestAnimationFrame(
    () => requestAnimationFrame(() => resolve(performance.now()))))"""


def traces(workspace: Workspace) -> Iterator[tuple[str, Path]]:
    yield "call tree", shared_trace(workspace, TRC, workspace.spans)
    yield "frames", shared_trace(workspace, TRC_FRAMES, workspace.spans)
    yield "100,000 names", shared_trace(workspace, TRC_MANY_NAMES, workspace.spans)
    threads = min(max(workspace.spans // LEAST_SPANS_PER_THREAD, 1), MOST_THREADS)
    trace = workspace.new_path("threads.trc")
    workload = Workload(workspace.spans, threads=threads, max_work_ns=MAX_WORK_NS)
    TRC.record(workspace, workload, trace)
    yield f"{threads:,} threads", trace
    remove(trace)
    if workspace.large_spans:
        yield (f"{workspace.large_spans / 1e6:,g}M spans",
               shared_trace(workspace, TRC, workspace.large_spans))


def drawing_ms(chromium: str, page: Path, repeats: int) -> float:
    calls = [("renew", {"viewport": {"width": 1366, "height": 768}}),
             ("goto", page.resolve().as_uri()), ("evaluate", AFTER_PAINTING)] * repeats
    lines = "".join(json.dumps({"path": [name], "args": [value]}) + "\n" for name, value in calls)
    result = subprocess.run(["node", DEVTOOLS / "browser.js", chromium], input=lines, text=True,
                            capture_output=True, check=False)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    if len(answers) < len(calls) or any(each["complaints"] or "error" in each for each in answers):
        raise Failure(f"the browser did not draw the report: {answers} {result.stderr}")
    return min(float(answer["result"]) for answer in answers[2::3])


def reports(workspace: Workspace, time: Target, memory: Target, size: Target,
            drawing: Target) -> Iterator[Line]:
    has_driver = shutil.which("node") and (DEVTOOLS / "node_modules" / "playwright-core").exists()
    chromium = shutil.which("chromium") if has_driver else None
    page = workspace.new_path("report.html")
    for label, trace in traces(workspace):
        commands: dict[str, Command] = {"stats": [workspace.trc, "stats", trace],
                                        "report": [workspace.trc, "report", trace, "-o", "-"]}
        best = workspace.best({name: partial(elapsed_ms, workspace, command)
                               for name, command in commands.items()})
        yield Figure(f"{label}: time", best["report"], "ms",
                     Ratio(best["report"] / best["stats"], "trc stats'"), time)
        peak = peak_mib([workspace.trc, "report", "-j", "2", trace, "-o", page])
        yield Figure(f"{label}: memory", peak, "MiB", target=memory)
        yield Figure(f"{label}: size", page.stat().st_size / 1e6, "MB", target=size)
        if chromium:
            yield Figure(f"{label}: drawn in", drawing_ms(chromium, page, workspace.repeats), "ms",
                         target=drawing)
        remove(page)
    if not chromium:
        yield Skipped("Chromium with playwright-core")
