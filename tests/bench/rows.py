"""The benchmark's table: every measurement, with its target."""

from dataclasses import dataclass
from functools import partial
from typing import Callable, Iterator

import importing
import reading
import recording
import reporting
import scaling
import survey
from figures import Line, Target
from recorders import TRC_ACTIVITY, TRC_FORTRAN, TRC_HANDLE, TRC_LEVEL_OFF, TRC_NAME, TRC_SUMMARY
from workspace import Workspace


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    measure: Callable[[Workspace], Iterator[Line]]


def at_most(limit: float) -> Target:
    return Target(limit)


def at_least(limit: float) -> Target:
    return Target(limit, at_least=True)


ROWS = (
    Row("caller", "caller's time per span, in the call tree",
        partial(recording.caller_time, target=at_most(1.1))),
    Row("flat", "caller's time per span, in a flat loop",
        partial(recording.flat_caller_time, target=at_most(1.1))),
    Row("arguments", "caller's time per span with an integer and a short string, in the call tree",
        partial(recording.caller_time_with_arguments, target=at_most(1.6))),
    Row("flat-arguments", "the same in a flat loop",
        partial(recording.flat_caller_time_with_arguments, target=at_most(1.6))),
    Row("cpu", "all CPU per span, until it is in the file",
        partial(recording.all_cpu, target=at_most(2))),
    Row("name", "caller's time per span with a name made at run time",
        partial(recording.variant_time, recorder=TRC_NAME, target=at_most(2))),
    Row("handle", "caller's time per span with a handle",
        partial(recording.variant_time, recorder=TRC_HANDLE, target=at_most(1.25))),
    Row("fortran", "the same from Fortran",
        partial(recording.variant_time, recorder=TRC_FORTRAN, target=at_most(1.25),
                shapes=["flat"])),
    Row("functions", "caller's time per call of a function built with -finstrument-functions",
        partial(recording.function_time, target=at_most(0.5))),
    Row("activity", "caller's time per activity",
        partial(recording.variant_time, recorder=TRC_ACTIVITY, target=None)),
    Row("level", "caller's time per span at a level that is off",
        partial(recording.variant_time, recorder=TRC_LEVEL_OFF, target=None, shapes=["flat"])),
    Row("summary", "all CPU per span in summary mode",
        partial(recording.variant_time, recorder=TRC_SUMMARY, target=at_most(1.6), shapes=["tree"],
                field="cpu_ns")),
    Row("meters", "caller's time per span with a meter",
        partial(recording.meter_time, target=at_most(1.2))),
    Row("idle", "time per span when not recording",
        partial(recording.idle_time, target=at_most(1))),
    Row("size", "bytes per span, in the call tree",
        partial(recording.sizes, target=at_least(5))),
    Row("tangle-size", "bytes per span when any name follows any other",
        partial(recording.sizes, target=None, shape="tangle")),
    Row("recorder-memory", "the recorder's peak memory, over the untraced program's",
        partial(recording.recorder_memory, base_mib=8, thread_mib=1)),
    Row("start", "trc_start plus trc_stop",
        partial(recording.start_and_stop, target=at_most(2))),
    Row("stats", "time to summarise a trace",
        partial(reading.stats_time, uftrace=at_least(20), duckdb=at_least(2))),
    Row("views", "time to summarise a trace by call path and by frame",
        partial(reading.view_time, target=at_most(1.5))),
    Row("export", "time to write Chrome JSON to a file",
        partial(reading.export_time, target=at_least(10))),
    Row("json", "time and memory to summarise Chrome JSON",
        partial(importing.json_stats, rate=at_least(500), memory=at_most(256), node=at_least(5))),
    Row("json-memory", "peak memory to summarise Chrome JSON in random order",
        partial(importing.shuffled_memory, target=at_most(256))),
    Row("json-size", "size of real Chrome traces after import",
        partial(importing.imported_size, target=at_most(0.5))),
    Row("call-trees", "time to export the call tree",
        partial(reading.call_tree_time, target=at_most(2))),
    Row("span-exports", "time to write CSV and Perfetto's format to a file",
        partial(reading.span_export_time, target=at_most(1.5))),
    Row("report", "time, memory and size of a report, and how soon a browser has drawn it",
        partial(reporting.reports, time=at_most(3), memory=at_most(128), size=at_most(5),
                drawing=at_most(1000))),
    Row("merge", f"time to join {reading.MERGED_FILES} files",
        partial(reading.merge_time, target=at_most(2))),
    Row("files", "time and memory to summarise many files",
        partial(scaling.many_files, time=at_most(1.5), memory=at_most(64))),
    Row("saved-size", "a saved summary of 64 timers on one thread",
        partial(scaling.summary_size, target=at_most(32))),
    Row("mpi", "trc-mpi, with one thread in each rank",
        partial(scaling.mpi_speedup, target=at_least(1.8))),
    Row("command-memory", "each command's peak memory, on 2 threads",
        partial(reading.command_memory, target=at_most(64))),
    Row("ways", "caller's time per event, in each shape and each way of linking",
        survey.recording_costs),
    Row("shapes", "each command's time per event in each shape",
        partial(survey.reading_costs, target=at_most(4))),
    Row("growth", "each command on ten times the spans",
        partial(survey.growth, time=at_most(11), memory=at_most(1))),
    Row("small", "each command on 100 spans",
        partial(survey.small_file, target=at_most(5))),
    Row("window", "a hundredth of a trace of ten times the spans",
        partial(survey.window, target=at_most(0.05))),
    Row("filters", "trc stats with each kind of filter",
        partial(survey.filters, target=at_most(1.5))),
)
