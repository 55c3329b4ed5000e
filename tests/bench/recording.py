"""Measurements of the recorder: time, size and memory."""

from dataclasses import replace
from functools import cache, partial
from typing import Iterator, Sequence

from figures import Figure, Line, Ratio, Skipped, Target
from processes import peak_mib, run
from recorders import (FLOOR, LTTNG, METERS, OTF2, PEERS, TRC, TRC_FUNCTIONS, TRC_IDLE, UFTRACE,
                       UNTRACED, Recorder, Sample, Workload, check_span_count)
from workspace import Workspace, remove

MAX_WORK_NS = 50
METER_SLOWDOWN = 20  # a metered span takes about this many times as long, so there are fewer

# uftrace needs a function for each span, and cannot take arguments with -finstrument-functions.
PEERS_IN_SOURCE = (OTF2, LTTNG)


def installed(workspace: Workspace, peers: Sequence[Recorder]) -> list[Recorder]:
    return [peer for peer in peers if peer.is_installed(workspace)]


def skipped(workspace: Workspace, peers: Sequence[Recorder]) -> list[Skipped]:
    return [Skipped(peer.name) for peer in peers if not peer.is_installed(workspace)]


@cache
def race(workspace: Workspace, workload: Workload,
         peers: tuple[Recorder, ...]) -> dict[str, list[Sample]]:
    """The floor never has arguments. Rows that ask for the same race share its runs."""
    trials = {FLOOR.name: partial(FLOOR.sample, workspace, replace(workload, with_arguments=False))}
    for recorder in (TRC, *installed(workspace, peers)):
        trials[recorder.name] = partial(recorder.sample, workspace, workload)
    return workspace.interleave(trials)


def against_floor(workspace: Workspace, workload: Workload, peers: tuple[Recorder, ...],
                  field: str, target: Target) -> Iterator[Line]:
    best = {
        name: min(getattr(sample, field) for sample in samples)
        for name, samples in race(workspace, workload, peers).items()
    }
    floor_ns = best.pop(FLOOR.name)
    yield Figure(FLOOR.name, floor_ns, "ns")
    for name, time_ns in best.items():
        ratio = Ratio(time_ns / floor_ns, "the floor")
        yield Figure(name, time_ns, "ns", ratio, target if name == TRC.name else None)
    yield from skipped(workspace, peers)


def caller_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    return against_floor(workspace, Workload(workspace.spans), PEERS, "caller_ns", target)


def flat_caller_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    workload = Workload(workspace.spans, shape="flat")
    return against_floor(workspace, workload, PEERS_IN_SOURCE, "caller_ns", target)


def caller_time_with_arguments(workspace: Workspace, target: Target) -> Iterator[Line]:
    workload = Workload(workspace.spans, with_arguments=True)
    return against_floor(workspace, workload, PEERS_IN_SOURCE, "caller_ns", target)


def flat_caller_time_with_arguments(workspace: Workspace, target: Target) -> Iterator[Line]:
    workload = Workload(workspace.spans, shape="flat", with_arguments=True)
    return against_floor(workspace, workload, (), "caller_ns", target)


def all_cpu(workspace: Workspace, target: Target) -> Iterator[Line]:
    return against_floor(workspace, Workload(workspace.spans), PEERS, "cpu_ns", target)


def duel(workspace: Workspace, workload: Workload, base: Recorder, recorder: Recorder, field: str,
         meaning: str, target: Target | None) -> Iterator[Line]:
    def time_ns(contestant: Recorder) -> float:
        return float(getattr(contestant.sample(workspace, workload), field))

    best = workspace.best({each.name: partial(time_ns, each) for each in (base, recorder)})
    yield Figure(base.name, best[base.name], "ns")
    yield Figure(recorder.name, best[recorder.name], "ns",
                 Ratio(best[recorder.name] / best[base.name], meaning), target)


def variant_time(workspace: Workspace, recorder: Recorder, target: Target | None,
                 shapes: Sequence[str] = ("tree", "flat"),
                 field: str = "caller_ns") -> Iterator[Line]:
    if not recorder.is_installed(workspace):
        yield Skipped(recorder.name)
        return
    for shape in shapes:
        floor, variant = (replace(each, name=f"{each.name}, {shape}") for each in (FLOOR, recorder))
        yield from duel(workspace, Workload(workspace.spans, shape), floor, variant, field,
                        "the floor", target)


def function_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    workload = Workload(workspace.spans)
    yield from duel(workspace, workload, FLOOR, TRC_FUNCTIONS, "caller_ns", "the floor", None)
    if UFTRACE.is_installed(workspace):
        yield from duel(workspace, workload, UFTRACE, TRC_FUNCTIONS, "caller_ns", "uftrace", target)
    else:
        yield Skipped(UFTRACE.name)


def meter_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    workload = Workload(max(workspace.spans // METER_SLOWDOWN, 1))
    for metered, bare in METERS:
        yield from duel(workspace, workload, bare, metered, "caller_ns", "the calls", target)


def idle_time(workspace: Workspace, target: Target) -> Iterator[Line]:
    def caller_ns(recorder: Recorder, shape: str) -> float:
        return recorder.sample(workspace, Workload(workspace.spans, shape)).caller_ns

    best = workspace.best({
        "flat": partial(caller_ns, TRC_IDLE, "flat"),
        "walk": partial(caller_ns, UNTRACED, "tree"),
        "tree": partial(caller_ns, TRC_IDLE, "tree"),
    })
    yield Figure("trc in a flat loop, loop included", best["flat"], "ns", target=target)
    yield Figure("walking the tree with no recorder", best["walk"], "ns")
    yield Figure("what trc adds to that", best["tree"] - best["walk"], "ns", target=target)


def start_and_stop(workspace: Workspace, target: Target) -> Iterator[Line]:
    best = workspace.best({"trc": lambda: TRC.sample(workspace, Workload(1)).start_stop_ns})
    yield Figure("trc, around one span", best["trc"] / 1e6, "ms", target=target)


def bytes_per_span(workspace: Workspace, recorder: Recorder, workload: Workload) -> float:
    """trc's file counts as it is, and a peer's events after zstd -3."""
    trace = workspace.new_path(recorder.program)
    recorder.record(workspace, workload, trace)
    if recorder is not TRC:
        folder, trace = trace, workspace.new_path("compressed")
        run(["zstd", "-3", "--stdout", *recorder.files(folder)], trace)
        remove(folder)
    size = trace.stat().st_size
    remove(trace)
    return size / workload.spans


def sizes(workspace: Workspace, target: Target | None, shape: str = "tree") -> Iterator[Line]:
    workload = Workload(workspace.spans, shape, max_work_ns=MAX_WORK_NS)
    size = bytes_per_span(workspace, TRC, workload)
    yield Figure(TRC.name, size, "B")
    for peer in installed(workspace, PEERS):
        peer_size = bytes_per_span(workspace, peer, workload)
        yield Figure(f"{peer.name} after zstd -3", peer_size, "B",
                     Ratio(peer_size / size, "trc's"), target if peer is UFTRACE else None)
    yield from skipped(workspace, PEERS)


def added_mib(workspace: Workspace, workload: Workload) -> float:
    trace = workspace.new_path("memory.trc")
    traced = peak_mib([*TRC.command(workspace, workload), trace])
    check_span_count(workspace, trace, workload.spans)
    remove(trace)
    return traced - peak_mib(UNTRACED.command(workspace, workload))


def recorder_memory(workspace: Workspace, base_mib: float, thread_mib: float) -> Iterator[Line]:
    lengths = [max(workspace.spans // 100, 1), workspace.spans, workspace.large_spans]
    for threads in (1, 4, 16):
        for spans in filter(None, lengths):
            label = f"{spans:,} spans on {threads} thread{'s' if threads > 1 else ''}"
            added = added_mib(workspace, Workload(spans, threads=threads))
            yield Figure(label, added, "MiB", target=Target(base_mib + thread_mib * threads))
