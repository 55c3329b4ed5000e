"""Runs the recording programs of tests/programs/."""
import contextlib
import os
import subprocess
import threading

import pytest

import command

PROGRAMS = command.BUILD / "tests/programs"
forks_with_threads = pytest.mark.unsanitized(
    "ThreadSanitizer allows no new thread after a fork among threads", only="thread")


def reported(lines):
    return {name: int(value) for name, value in map(str.split, lines)}


def processes(trc, *words, **options):
    return trc.info(*words, **options)["processes"]


def counts(trc, *words, **options):
    return {name: row["count"] for name, row in trc.spans(*words, **options).items()}


def tree_paths(trc, *words):
    """Each path of the call tree, such as "main/work", less the recorder's own waits."""
    paths = {}
    for row in trc.stats("--tree", "--exclude", "trc.wait", *words)["spans"]:
        paths[row["id"]] = (paths[row["parent"]] + "/" if row["depth"] else "") + row["name"]
    return set(paths.values())


def progress(trc, *words, **options):
    """The rounds of the scenario "flood" that a trace holds, which must have no gap."""
    rows = trc.stats(*words, **options)["counters"]
    if not rows:
        return range(0)
    rounds = range(rows[0]["min"], rows[0]["max"] + 1)
    assert rows[0]["count"] == len(rounds)
    return rounds


class Scenarios:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, program="scenarios", **options):
        """Runs a program to its end, and returns the numbers that it reported."""
        result = command.run([PROGRAMS / program, *words], cwd=self.folder, **options)
        assert result.err == ""
        return reported(result.out.splitlines())

    def files(self):
        return set(os.listdir(self.folder))

    @contextlib.contextmanager
    def running(self, *words, env=None, status=0):
        """Gives the process at once. Leaving the block lets it go on, and waits for its end."""
        process = subprocess.Popen(
            [PROGRAMS / "scenarios", *map(str, words)], cwd=self.folder, text=True,
            env=command.environment(env), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        watchdog = threading.Timer(command.HANG_SECONDS, process.kill)
        watchdog.start()
        process.reported = {}
        try:
            yield process
            process.stdin.close()
            process.reported.update(reported(process.stdout))
            assert process.wait() == status
        finally:
            watchdog.cancel()
            with process:
                process.kill()

    @contextlib.contextmanager
    def waiting(self, *words, **options):
        """Like running(), but gives the process once it is in wait_for_test()."""
        with self.running(*words, **options) as process:
            while (line := process.stdout.readline()) != "ready\n":
                assert line, "the program ended early"
                process.reported.update(reported([line]))
            yield process
