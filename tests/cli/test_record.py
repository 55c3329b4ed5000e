"""`trc record` leaves one file, however the program and its children end."""
import signal
import subprocess

import pytest

import command
from scenarios import PROGRAMS, counts, processes

SCENARIOS = PROGRAMS / "scenarios"
MACROS = PROGRAMS / "c_macros_shared"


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
