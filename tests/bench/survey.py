"""Every command, and every way of recording, on every shape."""

import json
from functools import partial
from typing import Iterator

import shapes
from figures import Figure, Line, Ratio, Skipped, Target
from processes import NOWHERE, Command, capture, peak_mib, run
from shapes import Trace
from workspace import Workspace, remove

# TRACE stands for the input, and OUTPUT and BUDGETS for scratch files.
COMMANDS = (
    "stats", "stats --tree", "stats --callers mark", "stats --frames", "stats --by thread",
    "stats --by arg:bytes", "stats --balance", "stats --save OUTPUT", "diff TRACE",
    "check -c BUDGETS", "info", "dump", "verify", "filter --exclude mark -o OUTPUT",
    "merge -o OUTPUT", "recover -o OUTPUT", "export --chrome", "export --chrome --max-spans 10000",
    "export --perfetto", "export --pprof", "export --folded", "export --flamegraph",
    "export --csv", "export --dot", "report -o OUTPUT",
)
FILTERS = (
    "--include *e*", "--exclude *7", "--under *1*", "--thread *", "--process *",
    "--where bytes>=4096", "--min-duration 200ns", "--max-depth 3", "--from 1us --to -1us",
    "--rename [0-9]$=N", "--redact bytes",
)


def survey_events(workspace: Workspace) -> int:
    return max(workspace.spans // 5, 10_000)


def command_for(workspace: Workspace, command: str, trace: Trace) -> Command:
    budgets = workspace.scratch / "budgets.yaml"
    budgets.write_text("budgets: {name: '*', p99: 1000h}\n")
    places = {"TRACE": trace.path, "BUDGETS": budgets, "OUTPUT": workspace.scratch / "output"}
    return [workspace.trc, *(places.get(word, word) for word in command.split()), trace.path]


def time_ms(workspace: Workspace, command: str, trace: Trace) -> float:
    """What is printed is thrown away, so that the disk does not set the pace."""
    cost = run(command_for(workspace, command, trace), NOWHERE)
    remove(workspace.scratch / "output")
    return cost.wall_ns / 1e6


def title(command: str) -> str:
    for words in (" -o OUTPUT", " OUTPUT", " TRACE", " -c BUDGETS", " --chrome --max-spans 10000"):
        command = command.replace(words, " --max-spans" if "max-spans" in words else "")
    return command


def applies(command: str, trace: Trace) -> bool:
    if "--callers" in command:
        return trace.shape in shapes.RECORDED
    return trace.has_frames or "--frames" not in command


def recording_costs(workspace: Workspace) -> Iterator[Line]:
    ways = {"C": "shapes", "static": "shapes-static", "C++": "shapes-cxx"}
    events = survey_events(workspace)

    def cost_ns(program: str, shape: str) -> float:
        path = workspace.new_path("recorded.trc")
        caller_ns = shapes.record(workspace, program, shape, events, path)
        remove(path)
        return caller_ns / events

    best = workspace.best({
        f"{shape}, {way}": partial(cost_ns, program, shape) for shape in shapes.RECORDED
        for way, program in ways.items() if workspace.program(program).exists()})
    for label, ns in sorted(best.items(), key=lambda item: -item[1]):
        yield Figure(label, ns, "ns", Ratio(ns / best["plain, C"], "plain C's"))


def reading_costs(workspace: Workspace, target: Target) -> Iterator[Line]:
    usual = shapes.usual(workspace, survey_events(workspace))
    traces, figures = shapes.all_shapes(workspace, survey_events(workspace)), []
    if not shapes.ENOUGH_C.exists():
        yield Skipped("zlib's enough.c")
    for command in COMMANDS:
        words = command.replace("--callers mark", "--callers function_77")
        best = workspace.best({"usual": partial(time_ms, workspace, words, usual)} | {
            trace.shape: partial(time_ms, workspace, command, trace)
            for trace in traces if applies(command, trace)})
        for trace in (usual, *traces):
            if trace.shape in best:
                per_byte = best[trace.shape] / trace.decoded_bytes
                ratio = Ratio(per_byte / (best["usual"] / usual.decoded_bytes), "usual, by byte")
                figures.append(Figure(f"{title(command)}, {trace.shape}",
                                      best[trace.shape] * 1e6 / trace.events, "ns", ratio, target))
    yield from sorted(figures, key=lambda figure: -figure.value)


def growth(workspace: Workspace, time: Target, memory: Target) -> Iterator[Line]:
    small, large = (shapes.usual(workspace, times * workspace.spans) for times in (1, 10))
    for command in COMMANDS:
        words = command.replace("--callers mark", "--callers function_77")
        best = workspace.best({"small": partial(time_ms, workspace, words, small),
                               "large": partial(time_ms, workspace, words, large)})
        peaks = [peak_mib(command_for(workspace, words, trace)) for trace in (small, large)]
        yield Figure(title(command), best["large"], "ms",
                     Ratio(best["large"] / best["small"], "a tenth's"), time)
        yield Figure("  peak memory", peaks[1], "MiB", Ratio(peaks[1] / peaks[0], "a tenth's"),
                     memory)


def small_file(workspace: Workspace, target: Target) -> Iterator[Line]:
    trace = shapes.recorded(workspace, "plain", 100)
    best = workspace.best({command: partial(time_ms, workspace, command, trace)
                           for command in COMMANDS})
    for command, elapsed_ms in sorted(best.items(), key=lambda item: -item[1]):
        yield Figure(title(command), elapsed_ms, "ms", target=target)


def window(workspace: Workspace, target: Target) -> Iterator[Line]:
    trace = shapes.usual(workspace, 10 * workspace.spans)
    length_ns = json.loads(capture([workspace.trc, "info", "--json", trace.path])[0])["duration_ns"]
    middle = f" --from {length_ns // 2}ns --to {length_ns * 51 // 100}ns"
    for command in ("stats", "stats --tree", "export --chrome", "filter --exclude *7 -o OUTPUT"):
        best = workspace.best({words: partial(time_ms, workspace, command + words, trace)
                               for words in ("", middle)})
        yield Figure(title(command), best[middle], "ms",
                     Ratio(best[middle] / best[""], "the whole's"), target)


def filters(workspace: Workspace, target: Target) -> Iterator[Line]:
    figures = []
    for trace in (shapes.usual(workspace, workspace.spans),
                  shapes.recorded(workspace, "arguments", survey_events(workspace))):
        best = workspace.best({words: partial(time_ms, workspace, f"stats {words}", trace)
                               for words in ("", *FILTERS, "--where path~*0.bin")})
        plain_ms = best.pop("")
        figures += [Figure(f"{words}, {trace.shape}", elapsed_ms, "ms",
                           Ratio(elapsed_ms / plain_ms, "plain"), target)
                    for words, elapsed_ms in best.items()]
    yield from sorted(figures, key=lambda figure: -figure.value)
