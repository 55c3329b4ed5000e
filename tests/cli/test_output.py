"""Output files: a failure never leaves half of one, and never exits with 0."""
import os
import pty
import resource
import signal
import stat
import subprocess
import time

import pytest

from command import HANG_SECONDS, environment, parse_json
from traces import instant, one_thread

WRITERS = [("export", "--chrome"), ("merge",), ("filter",)]
PRINTERS = [("export", "--chrome"), ("dump",), ("info",), ("stats",)]


@pytest.fixture
def trace(write):
    return write(one_thread(*(instant(i, "tick") for i in range(10))))


@pytest.mark.parametrize("words", PRINTERS)
def test_a_full_disk_is_an_error(trc, trace, words):
    with open("/dev/full", "wb") as full:
        message = trc(*words, trace, stdout=full, status=1).err
    assert "standard output" in message and "No space left" in message


@pytest.mark.parametrize("words", PRINTERS)
def test_a_closed_pipe_is_not_success(trc, trace, words):
    reader, writer = os.pipe()
    os.close(reader)
    trc(*words, trace, stdout=writer, status=(1, -signal.SIGPIPE))
    os.close(writer)


@pytest.mark.parametrize("words", WRITERS)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(trc, trace, tmp_path, words):
    (tmp_path / "out").write_text("old")
    message = trc(*words, trace, "-o", "out", status=1,
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))).err
    assert "out: " in message and "File too large" in message
    assert (tmp_path / "out").read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == [trace.name, "out"]


@pytest.mark.parametrize("words", WRITERS)
def test_the_output_may_be_an_input(trc, trace, words):
    expected = trc(*words, trace, "-o", "-").stdout
    trc(*words, trace, "-o", trace)
    assert trace.read_bytes() == expected


@pytest.mark.parametrize("words", [("merge",), ("filter",)])
def test_binary_output_to_a_terminal_is_refused(trc, trace, words):
    master, terminal = pty.openpty()
    assert "terminal" in trc(*words, trace, "-o", "-", stdout=terminal, status=(1, 2)).err
    os.close(terminal)
    os.close(master)


@pytest.mark.parametrize("path, cause", [("none/out", "No such file"), (".", "Is a directory")])
def test_a_bad_path_is_named_with_its_cause(trc, trace, path, cause):
    message = trc("export", "--chrome", trace, "-o", path, status=1).err
    assert f"{path}: " in message and cause in message


def test_a_link_is_followed_and_the_mode_is_kept(trc, trace, tmp_path):
    target, link = tmp_path / "target", tmp_path / "folder" / "link"
    link.parent.mkdir()
    link.symlink_to("../target")
    trc("export", "--chrome", trace, "-o", link)
    target.chmod(0o604)
    trc("export", "--chrome", trace, "-o", link)
    assert link.is_symlink() and stat.S_IMODE(target.stat().st_mode) == 0o604
    assert parse_json(target.read_bytes())["traceEvents"]


def test_a_fifo_is_written_in_place(trc, trace, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    with open(os.open(tmp_path / "fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as fifo:
        trc("export", "--chrome", trace, "-o", "fifo")
        assert parse_json(fifo.read())["traceEvents"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_removes_the_unfinished_file(trc, write, tmp_path, number):
    # Gigabytes of JSON, so that the command is still at work when the signal comes.
    name = "n" * 10**6
    path = write(one_thread(*(instant(i, name) for i in range(2000))))
    with subprocess.Popen([trc.path, "export", "--chrome", path, "-o", tmp_path / "out.gz"],
                          env=environment(),
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        while len(os.listdir(tmp_path)) == 1 and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(number)
        assert process.wait(HANG_SECONDS) == -number
    assert os.listdir(tmp_path) == [path.name]
