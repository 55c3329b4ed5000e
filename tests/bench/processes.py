"""Runs a command, and says what it cost."""

import os
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

Command = Sequence[str | Path]

NOWHERE = Path(os.devnull)


class Failure(Exception):
    """A measurement could not be made, or its result cannot be trusted."""


@dataclass(frozen=True)
class Cost:
    wall_ns: float
    cpu_ns: float  # of every thread, and of the children that the process waited for


def environment(**more: str) -> dict[str, str]:
    """The user's TRC_ settings would change what is measured."""
    return {key: value for key, value in os.environ.items() if not key.startswith("TRC_")} | more


def wait_for_cpu_ns(process: "subprocess.Popen[bytes]") -> float:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return float(usage.ru_utime + usage.ru_stime) * 1e9


def run(command: Command, output: Path = NOWHERE, **options: Any) -> Cost:
    """Runs `command`, which must succeed, into `output`. The options are Popen's."""
    options.setdefault("env", environment())
    with output.open("wb") as stdout, tempfile.TemporaryFile() as stderr:
        begin_ns = time.perf_counter_ns()
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, **options
        ) as process:
            try:
                cpu_ns = wait_for_cpu_ns(process)
            except BaseException:
                process.terminate()
                raise
        wall_ns = time.perf_counter_ns() - begin_ns
        if process.returncode != 0:
            stderr.seek(0)
            raise Failure(
                f"{shlex.join(map(str, command))} ended with status {process.returncode}: "
                + stderr.read().decode(errors="replace").strip()
            )
    return Cost(wall_ns, cpu_ns)


def capture(command: Command, **options: Any) -> tuple[str, Cost]:
    with tempfile.NamedTemporaryFile("r") as output:
        cost = run(command, Path(output.name), **options)
        return output.read(), cost


def peak_mib(command: Command, output: Path = NOWHERE) -> float:
    """A child's peak starts from its parent's size, so GNU time stands between it and Python."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "--format=%M", f"--output={report.name}", *command], output)
        return int(report.read()) / 1024
