"""Starting and stopping the recorder, where its file goes, and its clock."""
import errno
import socket

import pytest

import command
import reader
from comparison import assert_dump_matches, assert_stats_match
from scenarios import PROGRAMS, counts, processes, tree_paths

# The recorder converts its own clock to CLOCK_MONOTONIC by calibration.
CLOCK_SLACK_NS = 100000
RANKS = [{"OMPI_COMM_WORLD_RANK": 3}, {"PMIX_RANK": 3}, {"PMI_RANK": 3},
         {"RANK": 3, "WORLD_SIZE": 4}, {"SLURM_PROCID": 3, "SLURM_NTASKS": 4}]


def test_exit_finishes_the_file_and_removes_the_live_file(trc, scenario):
    pid = scenario("three_spans", "app.trc", "work")["pid"]
    assert scenario.files() == {"app.trc"}
    assert counts(trc, "app.trc") == {"work": 3}
    [process] = processes(trc, "app.trc")
    assert (process["name"], process["pid"], process["ending"]) == ("scenarios", pid, "stopped")
    trc("verify", "app.trc")


def test_arguments_and_the_environment_are_not_recorded(scenario, tmp_path):
    scenario("three_spans", "app.trc", "work", "secret", env={"TOKEN": "secret"})
    assert b"secret" not in reader.decompress(tmp_path / "app.trc")


def test_the_independent_reader_equals_dump_on_a_recorded_trace(trc, scenario, tmp_path):
    scenario(program="c_macros_shared", env={"TRC_OUTPUT": "app.trc"})
    assert_dump_matches(trc.dump("app.trc"), reader.read(tmp_path / "app.trc"))


def test_the_independent_reader_equals_stats_on_a_trace_of_many_chunks(trc, scenario, tmp_path):
    scenario("flood", "app.trc", 15000)
    assert_stats_match(trc.stats("app.trc"), reader.read(tmp_path / "app.trc"))


def test_the_path_can_come_from_the_options(trc, scenario):
    scenario("output_option")
    assert counts(trc, "option.trc") == {"work": 3}


def test_a_path_that_cannot_be_made_is_an_error_and_the_program_goes_on(scenario):
    assert scenario("three_spans", "missing/app.trc", "work")["start"] == -errno.ENOENT


def test_trc_output_wins_over_trc_start_and_expands_pid_host_and_rank(trc, scenario):
    result = scenario("three_spans", "app.trc", "work",
                      env={"TRC_OUTPUT": "%p-%h-%r.trc", "PMI_RANK": 3})
    name = f"{result['pid']}-{socket.gethostname()}-3.trc"
    assert (result["start"], scenario.files()) == (0, {name})
    assert counts(trc, name) == {"work": 3}


@pytest.mark.parametrize("variables", RANKS, ids=lambda variables: next(iter(variables)))
def test_a_rank_adds_its_number_to_the_path(trc, scenario, variables):
    scenario("three_spans", "app.trc", "work", env=variables)
    assert scenario.files() == {"app.3.trc"}
    assert processes(trc, "app.3.trc")[0]["rank"] == 3


@pytest.mark.parametrize("variables", [{"RANK": 3}, {"SLURM_PROCID": 0, "SLURM_NTASKS": 1}])
def test_a_lone_process_has_no_rank(scenario, variables):
    scenario("three_spans", "app.trc", "work", env=variables)
    assert scenario.files() == {"app.trc"}


@pytest.mark.parametrize("name, value", [("TRC_KEEP", "lots"), ("TRC_KEEP", "4K"),
                                         ("TRC_KEEP", "0.5"), ("TRC_ON_FULL", "explode")])
def test_a_bad_setting_in_the_environment_is_named_and_the_program_goes_on(tmp_path, name, value):
    result = command.run([PROGRAMS / "c_macros_shared"], cwd=tmp_path,
                         env={"TRC_OUTPUT": "app.trc", name: value})
    assert name in result.err and "evaluations" in result.out


@pytest.mark.parametrize("env, result", [({}, -errno.EALREADY), ({"TRC_OUTPUT": "app.trc"}, 0)])
def test_a_second_start_leaves_the_recording_alone(trc, scenario, env, result):
    assert scenario("start_twice", env=env) == {"second": result}
    assert scenario.files() == {"app.trc"}
    assert counts(trc, "app.trc") == {"work": 3}


def test_a_scope_open_across_a_restart_ends_nothing_in_the_new_recording(trc, scenario):
    scenario("restart")
    assert trc.spans("first.trc")["across"]["partial"] == 1
    assert tree_paths(trc, "first.trc") == {"across"}
    assert tree_paths(trc, "second.trc") == {"new", "new/inside"}
    assert trc.stats("second.trc")["unmatched_ends"] == 0
    assert processes(trc, "second.trc")[0]["threads"][0]["name"] == "named once"


def test_a_restart_under_trc_output_appends_a_recording(trc, scenario):
    scenario("restart", env={"TRC_OUTPUT": "app.trc"})
    assert scenario.files() == {"app.trc"}
    assert counts(trc, "app.trc") == {"across": 1, "new": 1, "inside": 1}
    assert len(processes(trc, "app.trc")) == 2


def test_an_existing_trace_is_kept_as_old(trc, scenario):
    scenario("three_spans", "app.trc", "first")
    scenario("three_spans", "app.trc", "second")
    assert (counts(trc, "app.trc.old"), counts(trc, "app.trc")) == ({"first": 3}, {"second": 3})


def test_an_end_with_no_begin_is_counted_and_the_program_goes_on(trc, scenario):
    scenario("unmatched_ends")
    assert trc.stats("app.trc")["unmatched_ends"] == 2
    assert counts(trc, "app.trc") == {"work": 2}
    assert "2" in trc("stats", "app.trc").err


def test_recording_leaves_errno_alone(trc, scenario):
    scenario("keep_errno")
    assert counts(trc, "app.trc")["literal"] == 100000


@pytest.mark.parametrize("env", [{}, pytest.param(
    {"LD_PRELOAD": PROGRAMS / "stepping_clock.so"},
    marks=pytest.mark.unsanitized("a sanitizer's runtime must be loaded first"))],
    ids=["steady wall clock", "stepping wall clock"])
def test_a_sleep_agrees_with_the_monotonic_clock_read_around_it(scenario, tmp_path, env):
    clock = scenario("timed_sleep", env=env)
    [recording] = reader.read(tmp_path / "app.trc")
    begin, end = (recording.monotonic_ns + event.time for event in recording.threads[0].events)
    assert clock["before_begin"] - CLOCK_SLACK_NS <= begin <= clock["after_begin"] + CLOCK_SLACK_NS
    assert clock["before_end"] - CLOCK_SLACK_NS <= end <= clock["after_end"] + CLOCK_SLACK_NS
