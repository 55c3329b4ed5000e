"""What every measurement shares: the settings, the built programs and the scratch folder."""

import itertools
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Mapping, TypeVar

Result = TypeVar("Result")

_serial = itertools.count()


@dataclass(frozen=True)
class Workspace:
    build: Path
    scratch: Path
    spans: int
    repeats: int
    large_spans: int | None  # the length of the extra-long runs, if they are wanted

    @property
    def trc(self) -> Path:
        return self.build / "trc"

    def program(self, name: str) -> Path:
        return self.build / "tests" / "bench" / f"workload-{name}"

    def new_path(self, name: str) -> Path:
        return self.scratch / f"{next(_serial)}-{name}"

    def interleave(self, trials: Mapping[str, Callable[[], Result]]) -> dict[str, list[Result]]:
        """Runs the trials in turn, round after round, so that a slow spell meets them all."""
        results: dict[str, list[Result]] = {name: [] for name in trials}
        for _ in range(self.repeats):
            for name, trial in trials.items():
                results[name].append(trial())
        return results

    def best(self, trials: Mapping[str, Callable[[], float]]) -> dict[str, float]:
        return {name: min(results) for name, results in self.interleave(trials).items()}


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def find_duckdb() -> str | None:
    return shutil.which(os.environ.get("DUCKDB", "duckdb"))
