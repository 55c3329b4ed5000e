"""Measurements of many files, summaries and MPI."""

import shutil
from functools import cache, partial
from pathlib import Path
from typing import Iterator

from figures import Figure, Line, Ratio, Skipped, Target
from processes import Command, peak_mib, run
from reading import elapsed_ms, shared_trace
from recorders import TRC, Workload, check_span_count
from recording import MAX_WORK_NS
from workspace import Workspace

SPANS_IN_A_FILE = 100_000


def job_spans(workspace: Workspace) -> int:
    """At the usual 10M spans, 1,000 files of 100,000."""
    return max(10 * workspace.spans // SPANS_IN_A_FILE, 2) * SPANS_IN_A_FILE


@cache
def job_folder(workspace: Workspace) -> Path:
    folder = workspace.new_path("job")
    folder.mkdir()
    for number in range(job_spans(workspace) // SPANS_IN_A_FILE):
        TRC.record(workspace, Workload(SPANS_IN_A_FILE, max_work_ns=MAX_WORK_NS),
                   folder / f"{number}.trc")
    run(["sync", "--file-system", folder])
    check_span_count(workspace, folder, job_spans(workspace))
    return folder


def many_files(workspace: Workspace, time: Target, memory: Target) -> Iterator[Line]:
    folder, summary = job_folder(workspace), workspace.new_path("summary.trc")
    stats: list[str | Path] = [workspace.trc, "stats"]
    many = f"{job_spans(workspace) // SPANS_IN_A_FILE:,} files"
    commands: dict[str, Command] = {
        "one file": [*stats, shared_trace(workspace, TRC, job_spans(workspace))],
        many: [*stats, folder],
        "with --balance": [*stats, folder, "--balance"],
        "with --save": [*stats, folder, "--save", summary],
        "from that summary": [*stats, summary]}
    best = workspace.best(
        {who: partial(elapsed_ms, workspace, command) for who, command in commands.items()})
    one_ms = best.pop("one file")
    yield Figure(f"one file, {job_spans(workspace) / 1e6:,g}M spans", one_ms, "ms")
    for who, time_ms in best.items():
        yield Figure(who, time_ms, "ms", Ratio(time_ms / one_ms, "one file's"),
                     time if who == many else None)
        yield Figure("  peak memory", peak_mib([*commands[who], "-j", "2"]), "MiB", target=memory)


def summary_size(workspace: Workspace, target: Target) -> Iterator[Line]:
    """The workload has 64 timers on one thread. Longer runs fill more buckets."""
    for spans in filter(None, (workspace.spans, job_spans(workspace), workspace.large_spans)):
        summary = workspace.new_path("summary.trc")
        run([workspace.trc, "stats", shared_trace(workspace, TRC, spans), "--save", summary])
        check_span_count(workspace, summary, spans)
        yield Figure(f"of {spans / 1e6:,g}M spans", summary.stat().st_size / 1000, "KB",
                     target=target)


def mpi_speedup(workspace: Workspace, target: Target) -> Iterator[Line]:
    program, mpiexec = workspace.build / "trc-mpi", shutil.which("mpiexec")
    if not program.exists() or not mpiexec:
        yield Skipped("MPI")
        return
    inputs = {"a folder": job_folder(workspace),
              "one file": shared_trace(workspace, TRC, job_spans(workspace))}
    for name, path in inputs.items():
        best = workspace.best({
            ranks: partial(elapsed_ms, workspace,
                           [mpiexec, "-n", ranks, program, "stats", "-j", "1", path])
            for ranks in ("1", "2")})
        yield Figure(f"{name}, 1 rank", best["1"], "ms")
        yield Figure(f"{name}, 2 ranks", best["2"], "ms", Ratio(best["1"] / best["2"], "as fast"),
                     target)
