"""Recording under OpenMP, from C and through the Fortran module."""
import collections
import errno

import pytest

import command
import reader
from scenarios import PROGRAMS
from schema import ROOT

pytestmark = pytest.mark.unsanitized(
    "OpenMP's runtime synchronises in ways that TSan cannot see", only="thread")
NEEDS = {"openmp_c": "OpenMP for C", "openmp_fortran": "gfortran"}


def require(program):
    if not (PROGRAMS / program).exists():
        pytest.skip(f"the build did not find {NEEDS[program]}")


def record(scenario, program):
    require(program)
    result = scenario(program=program, env={"OMP_DYNAMIC": "false", "OMP_THREAD_LIMIT": 4})
    [recording] = reader.read(scenario.folder / "app.trc")
    return result, recording.threads


@pytest.mark.parametrize("program", NEEDS)
def test_each_thread_of_a_team_records_its_share(trc, scenario, program):
    _, threads = record(scenario, program)
    begun = {thread.name: collections.Counter(event.name for event in thread.events)
             for thread in threads if not thread.holds_activities}
    assert {name: (each["region"], each["row"]) for name, each in begun.items()} == {
        f"worker {number}": (1, 1000) for number in range(4)}
    assert trc.spans("app.trc")["row"]["count"] == 4000


def test_every_fortran_call_is_recorded_without_trailing_blanks(scenario):
    result, threads = record(scenario, "openmp_fortran")
    assert result == {"start": 0, "flush": 0, "end_named": 0, "negative": -errno.EINVAL, "stop": 0}
    [main] = [each for each in threads if each.name == "worker 0" and not each.holds_activities]
    assert [(event.kind, event.name, event.args) for event in main.events[2002:]] == [
        ("begin", "solve", {"int32": -1, "int64": 2**40, "float": 0.5, "double": 0.1,
                            "logical": True, "text": " a,b"}),
        ("instant", "mark", {}), ("counter", "whole", {"value": 3}),
        ("counter", "fraction", {"value": 0.25}), ("counter", "whole", {"value": 2**40}),
        ("counter", "fraction", {"value": 0.1}), ("begin", "left open", {"n": 7}),
        ("partial end", None, {}), ("end", None, {}), ("instant", "trc.frame", {"number": 1})]
    [[added]] = [thread.events for thread in threads if thread.holds_activities]
    assert (added.name, added.time - added.begin_ns) == ("elsewhere", 1500)


@pytest.mark.unsanitized("the manual's command does not link a sanitizer's runtime")
def test_the_example_of_the_fortran_manual_builds_with_pkg_config(trc, tmp_path):
    require("openmp_fortran")
    example = (ROOT / "man/trc-fortran.3.scd").read_text().split("# EXAMPLE")[1].split("```")
    (tmp_path / "app.f90").write_text(example[1])
    command.run(["bash", "-e", "-c", example[3]], cwd=tmp_path, env={
        "PKG_CONFIG_PATH": command.BUILD / "meson-uninstalled",
        "LD_LIBRARY_PATH": command.BUILD / "libtrace"})
    assert trc.spans("app.trc")["row"]["count"] == 1000
