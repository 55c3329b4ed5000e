"""`trc record` leaves one file, however the program and its children end."""
import contextlib
import fcntl
import os
import re
import select
import signal
import subprocess
import termios

import pytest

import command
from scenarios import PROGRAMS, counts, processes

SCENARIOS = PROGRAMS / "scenarios"
MACROS = PROGRAMS / "c_macros_shared"
AT_THE_HANG = {"main": 1, "before": 5, "stuck": 1}
WHOLE_HANG = {**AT_THE_HANG, "after": 5}
# A grandchild whose parent has ended. The shell makes it ignore SIGINT.
ORPHAN = 'exec 3<&0; ("$0" hang <&3 &)'


class Session:
    """A process in the foreground of a terminal of its own. It reads a pipe, not the terminal."""

    def __init__(self, words, folder):
        self.terminal, other_end = os.openpty()
        self.shown = b""
        self.process = subprocess.Popen(
            words, cwd=folder, env=command.environment({"TMPDIR": folder}), stdin=subprocess.PIPE,
            stdout=other_end, stderr=other_end, start_new_session=True, preexec_fn=self.take_over)
        os.close(other_end)

    @staticmethod
    def take_over():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        fcntl.ioctl(1, termios.TIOCSCTTY, 0)

    def wait_for(self, text):
        while text.encode() not in self.shown:
            assert select.select([self.terminal], [], [], command.HANG_SECONDS)[0], self.shown
            self.shown += os.read(self.terminal, 4096)

    def press_ctrl_c(self):
        os.write(self.terminal, b"\x03")

    def wait_for_everyone(self):
        """Reading fails once no process has the terminal open."""
        self.process.stdin.close()
        with contextlib.suppress(OSError):
            self.wait_for("\0")

    def status(self):
        return self.process.wait(command.HANG_SECONDS)


@contextlib.contextmanager
def on_terminal(folder, *words):
    session = Session(words, folder)
    with session.process:
        try:
            yield session
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(session.process.pid, signal.SIGKILL)
            os.close(session.terminal)


def recording(trc, *words):
    return on_terminal(trc.folder, trc.path, "record", "-o", "out.trc", *words)


def test_the_trace_is_named_after_the_program_and_its_status_is_passed_on(trc, scenario):
    trc("record", "--", SCENARIOS, "die", "_exit", status=7)
    assert scenario.files() == {"scenarios.trc"}
    assert counts(trc, "scenarios.trc")["work"] == 1000


def test_every_process_of_a_script_is_in_the_one_file(trc):
    trc("record", "-o", "all.trc", "--", "sh", "-c", '"$0" die _exit; exec "$0" die _exit',
        SCENARIOS, status=7)
    assert len(processes(trc, "all.trc")) == 2
    assert counts(trc, "all.trc")["work"] == 2000


def test_settings_come_from_the_file_and_from_flags(trc, tmp_path):
    (tmp_path / "trc.yaml").write_text("record: {exclude: [work], output: chosen.trc}")
    shown = trc("record", "-c", "trc.yaml", "--exclude", "other", "--level", "3", "--",
                "sh", "-c", 'echo "$TRC_EXCLUDE $TRC_LEVEL"; "$0" die _exit', SCENARIOS, status=7)
    assert shown.out.startswith("work,other 3\n")
    assert "work" not in counts(trc, "chosen.trc")


def test_a_bad_setting_is_refused_before_the_program_runs(trc, scenario):
    assert "--keep" in trc("record", "--keep", "lots", "--", "touch", "ran", status=2).err
    assert scenario.files() == set()


def test_a_program_that_records_nothing_leaves_advice_and_no_file(trc, scenario):
    assert "link libtrc" in trc("record", "--", "true").err
    assert "cannot run" in trc("record", "--", "./absent", status=127).err
    assert scenario.files() == set()


def test_a_signal_goes_to_the_program_and_the_trace_is_still_written(trc, tmp_path):
    words = [trc.path, "record", "-o", "out.trc", "--", "sh", "-c",
             '"$0" die _exit >/dev/null; echo ready; exec sleep 600', SCENARIOS]
    with subprocess.Popen(words, cwd=tmp_path, env=command.environment(),
                          stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(signal.SIGTERM)
        assert process.wait(command.HANG_SECONDS) == 128 + signal.SIGTERM
    assert counts(trc, "out.trc")["work"] == 1000


@pytest.mark.parametrize("ending, status", [
    ("exit 0", 0), ("exit 1", 1), ("kill -KILL $$", 137), ("kill -TERM $PPID; exec sleep 60", 143)])
def test_children_are_merged_however_the_program_ends(trc, tmp_path, ending, status):
    trc("record", "-o", "one.trc", MACROS)
    trc("record", "-o", "two.trc", "sh", "-c", f'"$0"; "$0"; {ending}', MACROS, status=status,
        env={"TMPDIR": tmp_path})
    once = {name: 2 * row["count"] for name, row in trc.spans("one.trc").items()}
    assert once and once == {name: row["count"] for name, row in trc.spans("two.trc").items()}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["one.trc", "two.trc"]


def test_a_note_on_a_death_names_the_output(trc):
    result = trc("record", "-o", "out.trc", SCENARIOS, "die", "abort", status=134)
    assert result.err.startswith("trc: out.trc: the recording of scenarios")


def test_an_output_that_cannot_be_made_is_refused_before_the_program_runs(trc, scenario):
    assert "absent/out.trc" in trc("record", "-o", "absent/out.trc", "touch", "ran", status=1).err
    assert scenario.files() == set()


def test_a_program_that_empties_its_folder_still_gets_its_trace(trc):
    trc("record", "-o", "out.trc", "sh", "-c", 'find . -type f -delete; "$0" hang', SCENARIOS)
    assert counts(trc, "out.trc") == WHOLE_HANG


@pytest.mark.parametrize("wrapper", [[], ["timeout", "600"]])
def test_ctrl_c_ends_the_program_and_then_trc_once_the_trace_is_written(trc, scenario, wrapper):
    with recording(trc, *wrapper, SCENARIOS, "hang") as session:
        session.wait_for("ready")
        session.press_ctrl_c()
        session.wait_for("wrote out.trc")
        assert session.status() in ([130, -signal.SIGINT] if wrapper else [-signal.SIGINT])
    assert scenario.files() == {"out.trc"}
    assert counts(trc, "out.trc") == AT_THE_HANG


def test_ctrl_c_ends_a_shells_loop_of_recordings(trc, scenario):
    loop = 'for name in first second; do "$0" record -o $name.trc "$1" hang; done'
    with on_terminal(trc.folder, "bash", "-c", loop, trc.path, SCENARIOS) as session:
        session.wait_for("ready")
        session.press_ctrl_c()
        session.wait_for("wrote first.trc")
        session.wait_for_everyone()
    assert scenario.files() == {"first.trc"}


def test_a_program_that_outlives_ctrl_c_is_recorded_to_the_end_of_its_children(trc):
    script = f'trap "echo caught" INT; echo armed; read line; sleep 1.1; {ORPHAN}'
    with recording(trc, "sh", "-c", script, SCENARIOS) as session:
        session.wait_for("armed")
        session.press_ctrl_c()
        session.process.stdin.write(b"\n")
        session.process.stdin.flush()
        session.wait_for("its children still record")
        session.wait_for_everyone()
        assert (session.status(), session.shown.count(b"caught")) == (0, 1)
    assert counts(trc, "out.trc") == WHOLE_HANG


def test_an_orphaned_grandchild_is_awaited_while_it_records(trc):
    with recording(trc, "sh", "-c", f"{ORPHAN}; exit 5", SCENARIOS) as session:
        session.wait_for("its children still record")
        session.wait_for_everyone()
        assert session.status() == 5
    assert counts(trc, "out.trc") == WHOLE_HANG


def test_ctrl_c_stops_the_wait_for_an_orphan_and_keeps_its_trace_so_far(trc, scenario):
    with recording(trc, "sh", "-c", ORPHAN, SCENARIOS) as session:
        session.wait_for("ready")
        session.wait_for("its children still record")
        session.press_ctrl_c()
        assert session.status() == 0
    assert scenario.files() == {"out.trc"}
    assert counts(trc, "out.trc") == AT_THE_HANG


def test_an_orphan_that_records_nothing_is_not_awaited(trc):
    with recording(trc, "sh", "-c", '"$0" hang </dev/null; sleep 600 &', SCENARIOS) as session:
        assert session.status() == 0
    assert counts(trc, "out.trc") == WHOLE_HANG


@pytest.mark.parametrize("kill, expected", [(os.kill, WHOLE_HANG), (os.killpg, AT_THE_HANG)])
def test_a_killed_trc_leaves_the_old_output_and_parts_that_merge(trc, tmp_path, kill, expected):
    (tmp_path / "out.trc").write_text("old")
    # The shell stays as the leader of the session, whose end would hang up on the program.
    script = '"$0" record -o out.trc "$1" hang <&3 & echo "$! started"; exec sleep 600'
    with on_terminal(tmp_path, "sh", "-c", f"exec 3<&0; {script}", trc.path, SCENARIOS) as session:
        session.wait_for("started")
        session.wait_for("ready")
        recorder = int(re.search(rb"(\d+) started", session.shown)[1])
        kill(recorder if kill is os.kill else session.process.pid, signal.SIGKILL)
        session.process.stdin.close()
        [folder] = tmp_path.glob("trc-record-out.trc-*")
        while processes(trc, *folder.glob("*.trc"))[0]["ending"] == "running":
            pass
    assert sorted(tmp_path.iterdir()) == [tmp_path / "out.trc", folder]
    assert (tmp_path / "out.trc").read_text() == "old"
    trc("merge", *folder.glob("*.trc"), "-o", "out.trc")
    assert counts(trc, "out.trc") == expected


def test_a_program_that_is_here_but_not_in_the_path_gets_a_hint(trc, tmp_path):
    assert "did you mean" not in trc("record", "only-here", status=127).err
    (tmp_path / "only-here").touch(mode=0o755)
    assert "did you mean ./only-here?" in trc("record", "only-here", status=127).err
