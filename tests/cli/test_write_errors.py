"""Full disks, size limits and pipes never harm the program, and what was written reads."""
import errno
import os
import resource
import stat

import pytest

import command
from scenarios import PROGRAMS, processes, progress, reported, tree_paths

# About 18 MB of trace.
ROUNDS = 600000
ON_A_SMALL_DISK = ('mount -t tmpfs -o "size=$1" none disk && cd disk && shift && "$@" '
                   '&& cp app.trc* ..')


@pytest.fixture
def pipe(tmp_path):
    """The reading end of the named pipe "pipe"."""
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reading_end:
        os.set_blocking(reading_end.fileno(), True)
        yield reading_end


def assert_the_first_rounds_read(trc, at_least):
    rounds = progress(trc, "app.trc", status=3)
    assert rounds.start == 0 and at_least <= len(rounds) < ROUNDS


@pytest.mark.parametrize("size, at_least", [(4096, 0), (2**20, 1), (12 * 2**20, 100000)])
def test_a_limit_on_file_size_stops_only_the_recording(trc, scenario, size, at_least):
    result = scenario("flood", "app.trc", ROUNDS,
                      preexec_fn=command.limit(resource.RLIMIT_FSIZE, size))
    assert (result["start"], result["stop"]) == (0, -errno.EFBIG)
    assert_the_first_rounds_read(trc, at_least)


@pytest.mark.parametrize("size, at_least", [("16k", 0), ("1m", 0), ("12m", 100000)])
def test_a_full_disk_stops_only_the_recording(trc, tmp_path, size, at_least):
    (tmp_path / "disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount"]
    if command.run([*private, "mount", "-t", "tmpfs", "none", "disk"], cwd=tmp_path,
                   status=(0, 1, 32)).returncode:
        pytest.skip("private mounts are not permitted here")
    output = command.run([*private, "sh", "-c", ON_A_SMALL_DISK, "sh", size,
                          PROGRAMS / "scenarios", "flood", "app.trc", ROUNDS], cwd=tmp_path).out
    result = reported(output.splitlines())
    assert (result["start"], result["stop"]) == (0, -errno.ENOSPC)
    assert_the_first_rounds_read(trc, at_least)


def test_a_device_that_is_always_full_gives_its_error_and_is_not_renamed(scenario, tmp_path):
    path = tmp_path / "full"
    if os.geteuid() != 0:
        path.symlink_to("/dev/full")
    else:  # A faulty recorder run by root could rename the machine's own node.
        try:
            os.mknod(path, stat.S_IFCHR | 0o600, os.stat("/dev/full").st_rdev)
            path.open("wb").close()
        except PermissionError:
            pytest.skip("device nodes are not permitted here")
    result = scenario("flood", "full", 100000)
    assert (result["start"] or result["stop"]) == -errno.ENOSPC
    assert scenario.files() == {"full"}


def test_recording_to_a_pipe_works_from_memory_and_info_says_so(trc, scenario, pipe):
    with scenario.running("flood", "pipe", 100000) as process:
        assert process.stdout.readline() == "start 0\n"
        data = pipe.read()
    assert (process.reported["stop"], scenario.files()) == (0, {"pipe"})
    assert progress(trc, "-", input=data) == range(100000)
    assert processes(trc, "-", input=data)[0]["live_file"] is False


def test_a_closed_pipe_stops_only_the_recording(scenario, pipe):
    with scenario.running("flood", "pipe", ROUNDS) as process:
        assert process.stdout.readline() == "start 0\n"
        pipe.close()
    assert process.reported["stop"] == -errno.EPIPE


def test_dropping_never_waits_keeps_nesting_and_counts_what_it_drops(trc, scenario, pipe, tmp_path):
    # Nothing reads the pipe until every round is over.
    with scenario.waiting("flood", "pipe", ROUNDS, "wait", env={"TRC_ON_FULL": "drop"}) as process:
        process.stdin.close()
        (tmp_path / "app.trc").write_bytes(pipe.read())
    stats = trc.stats("app.trc")
    recorded = sum(row["count"] for row in stats["spans"] + stats["counters"])
    assert stats["lost"] > 0 and recorded + stats["lost"] == 3 * ROUNDS + 1
    assert tree_paths(trc, "app.trc") == {"main", "main/outer", "main/outer/inner"}
    assert (sum(row["partial"] for row in stats["spans"]), stats["unmatched_ends"]) == (0, 0)
    assert "trc.wait" not in [row["name"] for row in stats["spans"]]


def test_a_wait_for_the_writer_is_recorded_as_its_own_span(trc, scenario, pipe):
    with scenario.running("flood", "pipe", ROUNDS) as process:
        assert process.stdout.readline() == "start 0\n"
        # Reading in small pieces through Python is far slower than recording.
        data = b"".join(iter(lambda: os.read(pipe.fileno(), 32), b""))
    assert "trc.wait" in [row["name"] for row in trc.stats("-", input=data)["spans"]]
    assert progress(trc, "-", input=data) == range(ROUNDS)
