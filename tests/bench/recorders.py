"""Runs the workload under each recorder."""

import json
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable

import lttng
from processes import Command, Cost, Failure, capture, environment
from workspace import Workspace, remove


@dataclass(frozen=True)
class Workload:
    spans: int
    shape: str = "tree"
    threads: int = 1
    max_work_ns: int = 0
    with_arguments: bool = False


@dataclass(frozen=True)
class Sample:
    caller_ns: float  # per span
    cpu_ns: float  # per span
    start_stop_ns: float


def launch_plain(command: Command, trace: Path, **settings: str) -> tuple[str, Cost]:
    return capture([*command, trace], env=environment(**settings))


def launch_idle(command: Command, _: Path) -> tuple[str, Cost]:
    return capture(command)


def launch_uftrace(command: Command, trace: Path) -> tuple[str, Cost]:
    return capture(["uftrace", "record", "--no-libcall", "--no-event", "-d", trace, *command])


@dataclass(frozen=True)
class Recorder:
    name: str
    program: str
    launch: Callable[[Command, Path], tuple[str, Cost]] = launch_plain
    tools: tuple[str, ...] = ()
    event_files: str = ""  # where the trace is a folder: a pattern for the files that hold events
    least_bytes_per_span: int = 0  # what its fixed-size events take, if none is lost
    kept_share: int | None = None  # for trc: 1 if its trace must have every span, 0 if none
    is_run_by_trc: bool = False

    def is_installed(self, workspace: Workspace) -> bool:
        return workspace.program(self.program).exists() and all(map(shutil.which, self.tools))

    def command(self, workspace: Workspace, workload: Workload) -> Command:
        program = self.program + ("-arguments" if workload.with_arguments else "")
        numbers = (workload.spans, workload.threads, workload.max_work_ns)
        return [workspace.program(program), workload.shape, *map(str, numbers)]

    def files(self, trace: Path) -> list[Path]:
        return sorted(trace.glob(self.event_files)) if self.event_files else [trace]

    def record(self, workspace: Workspace, workload: Workload, trace: Path) -> Sample:
        runner: Command = [workspace.trc, "record", "-o", trace] if self.is_run_by_trc else []
        printed, cost = self.launch([*runner, *self.command(workspace, workload)], trace)
        self.check_complete(workspace, workload, trace)
        times = json.loads(printed)
        spans = workload.spans
        return Sample(times["caller_ns"] / spans, cost.cpu_ns / spans, times["start_stop_ns"])

    def sample(self, workspace: Workspace, workload: Workload) -> Sample:
        """Removes the trace at once, so that writing it back to disk slows no later run."""
        trace = workspace.new_path(self.program)
        sample = self.record(workspace, workload, trace)
        remove(trace)
        return sample

    def check_complete(self, workspace: Workspace, workload: Workload, trace: Path) -> None:
        """A recorder that drops events would look fast and small."""
        if self.kept_share is not None:
            check_span_count(workspace, trace, workload.spans * self.kept_share)
        elif self.least_bytes_per_span:
            size = sum(file.stat().st_size for file in self.files(trace))
            if size < self.least_bytes_per_span * workload.spans:
                raise Failure(f"{self.name} wrote only {size:,} bytes for {workload.spans:,} spans")


def check_span_count(workspace: Workspace, trace: Path, expected: int) -> None:
    stats = json.loads(capture([workspace.trc, "stats", "--json", trace])[0])
    found = sum(row["count"] for row in stats["spans"] if row["name"].startswith("function_"))
    if found != expected or stats["lost"]:
        raise Failure(f"{trace} holds {found:,} spans of {expected:,}, and lost {stats['lost']:,}")


def trc_variant(name: str, program: str = "trc", **settings: str) -> Recorder:
    return Recorder(name, program, partial(launch_plain, **settings), kept_share=1)


UNTRACED = Recorder("no recorder", "none", launch_idle)
FLOOR = Recorder("floor", "floor", launch_idle)
CSV = Recorder("CSV", "csv")
TRC = trc_variant("trc")
TRC_NAME = trc_variant("trc_begin", "trc-name")
TRC_HANDLE = trc_variant("trc_begin_handle", "trc-handle")
TRC_FORTRAN = trc_variant("trc's Fortran module", "trc-fortran")
TRC_ACTIVITY = trc_variant("TRC_ACTIVITY_BEGIN", "trc-activity")
TRC_FRAMES = trc_variant("trc with frames", "trc-frames")
TRC_SUMMARY = trc_variant("TRC_MODE=summary", TRC_MODE="summary")
TRC_LEVEL_OFF = Recorder("TRC_SCOPE_AT(3)", "trc-level", kept_share=0)
TRC_IDLE = Recorder("trc, not recording", "trc", launch_idle)
TRC_FUNCTIONS = Recorder("trc record", "uftrace", launch_idle, kept_share=1, is_run_by_trc=True)
UFTRACE = Recorder("uftrace", "uftrace", launch_uftrace, ("uftrace",), "[0-9]*.dat", 32)
OTF2 = Recorder("OTF2", "otf2", launch_plain, (), "trace/*.evt", 4)
LTTNG = Recorder("LTTng", "lttng", lttng.record, ("lttng", "lttng-sessiond"),
                 "trace/**/spans_*[0-9]", 10)

# trc with a meter, and a program that makes only that meter's system calls.
METERS = tuple((trc_variant(f"TRC_METERS={meter}", TRC_METERS=meter),
                Recorder(f"the system calls of {meter}", f"meter-{meter}", launch_idle))
               for meter in ("cpu", "faults"))

PEERS = (OTF2, UFTRACE, LTTNG)
