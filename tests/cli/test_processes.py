"""Forks, execs, shared paths, plugins and setuid programs."""
import contextlib
import os
import pathlib
import shutil
import tempfile

import pytest

import command
from scenarios import PROGRAMS, counts, forks_with_threads, processes

NOBODY = 65534


@forks_with_threads
def test_a_child_that_records_gets_its_own_file_with_only_its_own_events(trc, scenario):
    child = scenario("child_records")["child"]
    assert scenario.files() == {"app.trc", f"app.{child}.trc"}
    assert counts(trc, "app.trc") == {"before": 5, "across": 1, "parent": 3}
    assert counts(trc, f"app.{child}.trc") == {"child": 3}
    assert processes(trc, f"app.{child}.trc")[0]["pid"] == child


@pytest.mark.unsanitized("a sanitizer's allocator can be left locked by a fork among threads")
def test_forking_while_other_threads_record_never_deadlocks(trc, scenario):
    scenario("fork_among_threads", 30)
    children = scenario.files() - {"app.trc"}
    assert (len(children), counts(trc, *children)) == (30, {"child": 300})
    assert counts(trc, "app.trc", "--exclude", "busy *") == {}


def test_a_child_that_only_execs_leaves_no_file_and_inherits_no_descriptor(trc, scenario, tmp_path):
    listing = ["ls", "/proc/self/fd"]
    result = command.run([PROGRAMS / "scenarios", "child_execs", *listing], cwd=tmp_path)
    assert result.out == command.run(listing).out
    assert scenario.files() == {"app.trc"}
    assert counts(trc, "app.trc") == {"parent": 1}


def test_a_second_process_on_the_same_path_writes_beside_the_first(trc, scenario):
    with scenario.waiting("hang"):
        pid = scenario("three_spans", "app.trc", "second")["pid"]
    assert scenario.files() == {"app.trc", f"app.{pid}.trc"}
    assert counts(trc, f"app.{pid}.trc") == {"second": 3}
    assert counts(trc, "app.trc") == {"main": 1, "before": 5, "stuck": 1, "after": 5}


def test_processes_that_start_together_on_one_path_lose_nothing(trc, scenario):
    with contextlib.ExitStack() as stack:
        started = [stack.enter_context(scenario.running("hang")) for _ in range(8)]
        assert [process.stdout.readline() for process in started] == ["ready\n"] * 8
    assert len(scenario.files()) == 8
    assert counts(trc, *scenario.files())["after"] == 8 * 5


def test_names_outlive_the_plugins_that_recorded_them(trc, scenario):
    scenario(*(PROGRAMS / f"plugin_{letter}.so" for letter in "aba"), program="plugin_host",
             env={"TRC_OUTPUT": "app.trc"})
    assert [(line["name"], line["args"]) for line in trc.dump("app.trc")[::2]] == [
        (f"plugin_{letter}", {f"plugin_{letter}": "literal"}) for letter in "aba"]


@pytest.mark.unsanitized("a sanitizer cannot inspect a setuid process")
def test_a_setuid_program_ignores_the_variables():
    with tempfile.TemporaryDirectory() as name:
        if os.geteuid() != 0 or os.statvfs(name).f_flag & os.ST_NOSUID:
            pytest.skip("making a setuid program takes root, and a file system that allows it")
        if "NoNewPrivs:\t1" in pathlib.Path("/proc/self/status").read_text():
            pytest.skip("this process may not run setuid programs")
        program = shutil.copy(PROGRAMS / "c_macros_static", name)
        for path in (name, program):
            os.chown(path, NOBODY, -1)
        for mode, evaluations in ((0o4700, 0), (0o700, 3)):
            os.chmod(program, mode)
            result = command.run([program], cwd=name, env={"TRC_OUTPUT": "app.trc"})
            assert result.out == f"evaluations {evaluations}\n"
            assert ("app.trc" in os.listdir(name)) == bool(evaluations)


@pytest.mark.unsanitized("a sanitizer's own malloc and fork handlers replace those in question")
def test_a_fork_does_not_deadlock_against_a_handler_that_interrupts_malloc(trc, scenario):
    scenario("fork_against_a_handler", 3000)
    assert counts(trc, "app.trc", "--include", "fork") == {"fork": 3000}


@pytest.mark.unsanitized("a sanitizer's own malloc and fork handlers replace those in question")
@pytest.mark.parametrize("arenas", ["1", "8"])
def test_a_child_can_start_in_a_handler_that_interrupts_malloc_or_pthread_create(
        trc, scenario, arenas):
    scenario("children_start_in_handlers", 100, env={"MALLOC_ARENA_MAX": arenas})
    children = [name for name in scenario.files() - {"app.trc"} if name.endswith(".trc")]
    assert counts(trc, *children) == {"handler": 100}


@forks_with_threads
def test_children_and_their_children_lose_nothing_if_only_handlers_record(trc, scenario):
    scenario("generations_start_in_handlers", 3)
    assert len(scenario.files()) == 4
    assert counts(trc, *scenario.files(), "--exclude", "trc.wait") == {"handler": 600000}


@forks_with_threads
def test_a_child_has_no_thread_of_the_library_before_it_records(scenario):
    assert scenario("child_has_one_thread") == {}
    assert scenario.files() == {"app.trc"}


@pytest.mark.unsanitized("a sanitizer has its own malloc")
@pytest.mark.parametrize("mode", ["trace", "summary"])
@pytest.mark.parametrize("threads", [0, 2])
def test_a_child_can_start_inside_its_own_allocator(trc, scenario, mode, threads):
    scenario(threads, program="own_allocator", env={"TRC_MODE": mode})
    [row] = trc.stats(*scenario.files())["instants"]
    assert (row["name"], row["count"]) == ("allocation", 1)
