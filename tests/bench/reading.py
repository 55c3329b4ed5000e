"""Measurements of the commands that read traces: time and memory."""

from functools import cache, partial
from pathlib import Path
from typing import Iterator

from figures import Figure, Line, Ratio, Skipped, Target
from processes import NOWHERE, Command, Failure, capture, peak_mib, run
from recorders import CSV, TRC, TRC_FRAMES, UFTRACE, Recorder, Workload, check_span_count
from recording import MAX_WORK_NS
from workspace import Workspace, find_duckdb, remove

MERGED_FILES = 4

DUCKDB_QUERY = """
    SELECT name, count(*), sum(duration_ns), min(duration_ns), max(duration_ns), avg(duration_ns),
           stddev_pop(duration_ns), quantile_disc(duration_ns, [0.5, 0.9, 0.99])
    FROM 'spans.parquet' GROUP BY name
"""

# Each is given a trace. OUTPUT stands for a scratch file; standard output is thrown away.
COMMANDS = (
    "stats",
    "stats --tree",
    "stats --by thread",
    "stats --balance",
    "info",
    "dump",
    "verify",
    "export --chrome",
    "export --perfetto",
    "export --csv",
    "export --chrome --max-spans 1000000",
    "export --dot",
    "filter --exclude *7 -o OUTPUT",
    "merge -o OUTPUT",
    "recover -o OUTPUT",
)


def new_trace(workspace: Workspace, recorder: Recorder, spans: int) -> Path:
    trace = workspace.new_path(recorder.program)
    recorder.record(workspace, Workload(spans, max_work_ns=MAX_WORK_NS), trace)
    run(["sync", *recorder.files(trace)])  # Or the kernel would write it during a later trial.
    return trace


shared_trace = cache(new_trace)


def duckdb_command(workspace: Workspace, duckdb: str) -> Command:
    """Makes a Parquet file of paired spans, and returns the command that summarises it."""
    def sql(statement: str) -> Command:
        return [duckdb, "-init", NOWHERE, "-csv", "-noheader", "-c", statement]

    table = new_trace(workspace, CSV, workspace.spans)
    run(sql(f"COPY (FROM read_csv('{table.name}')) TO 'spans.parquet'"), cwd=workspace.scratch)
    remove(table)
    rows = capture(sql(DUCKDB_QUERY), cwd=workspace.scratch)[0].splitlines()
    if sum(int(row.split(",")[1]) for row in rows) != workspace.spans:
        raise Failure("DuckDB does not count every span")
    return sql(DUCKDB_QUERY)


def elapsed_ms(workspace: Workspace, command: Command) -> float:
    """Every contestant writes to a new file in the scratch folder."""
    output = workspace.new_path("output")
    cost = run(command, output, cwd=workspace.scratch)
    remove(output)
    return cost.wall_ns / 1e6


def against_peers(workspace: Workspace, arguments: list[str],
                  peers: dict[str, tuple[Command | None, Target]]) -> Iterator[Line]:
    """A peer with no command is not installed."""
    name = " ".join(["trc", *arguments])
    trace = shared_trace(workspace, TRC, workspace.spans)
    commands: dict[str, Command] = {name: [workspace.trc, *arguments, trace]}
    commands.update({peer: command for peer, (command, _) in peers.items() if command})
    best = workspace.best(
        {who: partial(elapsed_ms, workspace, command) for who, command in commands.items()})
    yield Figure(name, best[name], "ms")
    for peer, (command, target) in peers.items():
        if command:
            yield Figure(peer, best[peer], "ms", Ratio(best[peer] / best[name], "trc's"), target)
        else:
            yield Skipped(peer)


def uftrace_command(workspace: Workspace, *arguments: str) -> Command | None:
    if not UFTRACE.is_installed(workspace):
        return None
    trace = shared_trace(workspace, UFTRACE, workspace.spans)
    return ["uftrace", *arguments, "--no-pager", "-d", trace]


def stats_time(workspace: Workspace, uftrace: Target, duckdb: Target) -> Iterator[Line]:
    duckdb_path = find_duckdb()
    return against_peers(workspace, ["stats"], {
        "uftrace report": (uftrace_command(workspace, "report"), uftrace),
        "DuckDB": (duckdb_command(workspace, duckdb_path) if duckdb_path else None, duckdb),
    })


def against_stats(workspace: Workspace, recorder: Recorder, views: list[str],
                  target: Target) -> Iterator[Line]:
    trace = shared_trace(workspace, recorder, workspace.spans)
    best = workspace.best({
        view: partial(elapsed_ms, workspace, [workspace.trc, *view.split(), trace])
        for view in ("stats", *views)})
    plain_ms = best.pop("stats")
    yield Figure("trc stats", plain_ms, "ms")
    for view, time_ms in best.items():
        yield Figure(f"trc {view}", time_ms, "ms", Ratio(time_ms / plain_ms, "plain"), target)


def view_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    return against_stats(workspace, TRC_FRAMES, ["stats --tree", "stats --frames"], target)


def call_tree_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    views = ["export --pprof", "export --folded", "export --flamegraph"]
    return against_stats(workspace, TRC, views, target)


def export_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    return against_peers(workspace, ["export", "--chrome"], {
        "uftrace dump --chrome": (uftrace_command(workspace, "dump", "--chrome"), target),
    })


def span_export_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    trace = shared_trace(workspace, TRC, workspace.spans)
    best = workspace.best({
        flag: partial(elapsed_ms, workspace, [workspace.trc, "export", flag, trace])
        for flag in ("--chrome", "--csv", "--perfetto")})
    chrome_ms = best.pop("--chrome")
    yield Figure("trc export --chrome", chrome_ms, "ms")
    for flag, time_ms in best.items():
        yield Figure(f"trc export {flag}", time_ms, "ms", Ratio(time_ms / chrome_ms, "Chrome's"),
                     target)


def merge_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    spans_each = max(workspace.spans // MERGED_FILES, 1)
    parts = [new_trace(workspace, TRC, spans_each) for _ in range(MERGED_FILES)]

    def merge_ms() -> float:
        merged = workspace.new_path("merged.trc")
        cost = run([workspace.trc, "merge", *parts, "-o", merged])
        check_span_count(workspace, merged, spans_each * MERGED_FILES)
        remove(merged)
        return cost.wall_ns / 1e6

    best = workspace.best({"cat": partial(elapsed_ms, workspace, ["cat", *parts]), "trc": merge_ms})
    yield Figure("cat", best["cat"], "ms")
    yield Figure("trc merge", best["trc"], "ms", Ratio(best["trc"] / best["cat"], "cat's"), target)


def command_memory(workspace: Workspace, target: Target) -> Iterator[Line]:
    output = workspace.new_path("output.trc")
    for spans in filter(None, (workspace.spans, workspace.large_spans)):
        trace = shared_trace(workspace, TRC, spans)
        for command in COMMANDS:
            words = [str(output) if word == "OUTPUT" else word for word in command.split()]
            peak = peak_mib([workspace.trc, *words, "-j", "2", trace])
            remove(output)
            label = f"{command.removesuffix(' -o OUTPUT')}, {spans / 1e6:,g}M spans"
            yield Figure(label, peak, "MiB", target=target)
