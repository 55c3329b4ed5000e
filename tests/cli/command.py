"""Runs the programs under test. TRC_BUILD names the build folder."""
import json
import os
import pathlib
import resource
import subprocess

from schema import ROOT

BUILD = pathlib.Path(os.environ.get("TRC_BUILD", ROOT / "build")).resolve()
HANG_SECONDS = 120
# Variables that would change what trc or a recording program does.
AMBIENT = ("TRC_", "OMPI_", "PMIX_", "PMI_", "SLURM_", "RANK", "WORLD_SIZE", "NO_COLOR", "COLUMNS")


def sanitizers():
    """The names of those that the build has, such as "address"."""
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    value = next(option["value"] for option in options if option["name"] == "b_sanitize")
    return set(value.split(",") if isinstance(value, str) else value) - {"none"}


def environment(extra=None):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(AMBIENT)}
    return {**kept, **{name: str(value) for name, value in (extra or {}).items()}}


def run(words, status=0, env=None, **options):
    """Runs a program and checks its exit status against a number, or a tuple of them.

    The result has `stdout` and `stderr` as bytes, and `out` and `err` as text.
    """
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    words = [str(word) for word in words]
    result = subprocess.run(words, env=environment(env), timeout=HANG_SECONDS, **options)
    result.out = (result.stdout or b"").decode(errors="replace")
    result.err = (result.stderr or b"").decode(errors="replace")
    allowed = status if isinstance(status, tuple) else (status,)
    assert result.returncode in allowed, f"{words} exited {result.returncode}: {result.err}"
    assert "Sanitizer" not in result.err and "runtime error:" not in result.err, result.err
    return result


def limit(kind, amount):
    """A preexec_fn that sets a resource limit."""
    return lambda: resource.setrlimit(kind, (amount, amount))


def parse_json(data):
    """Stricter than json.loads, which takes NaN and encoded surrogates."""
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")
    return json.loads(data.decode("utf-8"), parse_constant=refuse)


class Trc:
    """The command, run in one folder: trc("stats", path, status=3), or trc.stats(path)."""

    path = BUILD / "trc"

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, **options):
        return run([self.path, *words], cwd=self.folder, **options)

    def stats(self, *words, **options):
        return parse_json(self("stats", "--json", *words, **options).stdout)

    def info(self, *words, **options):
        return parse_json(self("info", "--json", *words, **options).stdout)

    def dump(self, *words, **options):
        lines = self("dump", "--json", *words, **options).stdout.splitlines()
        return [parse_json(line) for line in lines]

    def spans(self, *words, **options):
        """The rows of stats by name, less the recorder's own waits."""
        rows = self.stats(*words, **options)["spans"]
        return {row["name"]: row for row in rows if row["name"] != "trc.wait"}
