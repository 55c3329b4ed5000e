"""Measures trc against its targets and its peers. trc-performance(7) gives the method."""

import argparse
import os
import platform
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

from figures import HEADING, Figure
from processes import Failure
from rows import ROWS, Row
from workspace import Workspace

LARGE_SPANS = 1_000_000_000


def count(text: str) -> int:
    scale = {"k": 10**3, "M": 10**6}.get(text[-1:])
    number = int(text[:-1]) * scale if scale else int(text)
    if number < 1:
        raise ValueError(text)
    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run bench", description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="rows:\n" + "\n".join(f"  {row.name:<17}{row.title}" for row in ROWS))
    parser.add_argument("rows", nargs="*", metavar="ROW", help="what to measure (default: all)")
    parser.add_argument("--spans", type=count, default="10M", metavar="N",
                        help="spans in each run, such as 200k (default: %(default)s)")
    parser.add_argument("--repeats", type=count, default=5, metavar="N",
                        help="take the best of N runs (default: %(default)s)")
    parser.add_argument("--large", action="store_const", const=LARGE_SPANS,
                        help="also measure memory and sizes at 1000M spans")
    parser.add_argument("--scratch", type=Path, metavar="FOLDER",
                        help="where traces are written (default: the temporary folder)")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    names = [row.name for row in ROWS]
    for name in arguments.rows:
        if name not in names:
            parser.error(f"no row is named \"{name}\"; the rows are {', '.join(names)}")
    if arguments.scratch and not arguments.scratch.is_dir():
        parser.error(f"{arguments.scratch} is not a folder")
    return arguments


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores, "
            f"load {os.getloadavg()[0]:.1f}")


def measure(row: Row, workspace: Workspace, outcomes: Counter[str]) -> None:
    print(f"\n{row.name}: {row.title}", flush=True)
    try:
        for line in row.measure(workspace):
            print(line, flush=True)
            if not isinstance(line, Figure):
                outcomes["skipped"] += 1
            elif line.target:
                outcomes["met" if line.is_met() else "missed"] += 1
    except Failure as failure:
        print(f"  FAILED: {failure}", flush=True)
        outcomes["failed"] += 1


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up, as after Ctrl-C.
    print(f"{describe_machine()}; {arguments.spans:,} spans, best of {arguments.repeats}\n")
    print(HEADING, end="")
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="trc-bench-", dir=arguments.scratch) as scratch:
        os.chmod(scratch, 0o711)  # LTTng may run under another account.
        workspace = Workspace(arguments.build.resolve(), Path(scratch).resolve(), arguments.spans,
                              arguments.repeats, arguments.large)
        for row in ROWS:
            if row.name in arguments.rows or not arguments.rows:
                measure(row, workspace, outcomes)
    print(f"\nTargets met: {outcomes['met']}. Missed: {outcomes['missed']}. "
          f"Comparisons skipped: {outcomes['skipped']}. Rows that failed: {outcomes['failed']}.")
    return 1 if outcomes["failed"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
