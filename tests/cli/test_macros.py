"""The macros of <trc.h>, in the oldest and newest C and C++, with either library or none."""
import pytest

import command
import reader
from schema import ROOT
from traces import Unsigned

STRICT = ["-O2", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror",
          f"-I{ROOT / 'libtrace/include'}"]
COMPILERS = [f"{compiler} -std={standard}"
             for compilers, standards in [(("gcc", "clang-22"), ("c11", "c23")),
                                          (("g++", "clang++-22"), ("c++17", "c++23"))]
             for compiler in compilers for standard in standards]
END = ("end", None, {})
IN_BOTH = [
    ("begin", "record_every_macro", {}),
    ("begin", "step", {"first": "replaced", "kept": 0, "added": 2}),
    ("instant", "plain", {}),
    ("counter", "whole", {"value": 3}),
    ("counter", "fraction", {"value": -0.25}), END,
    ("instant", "signed", {"tiny": -8, "int": -1, "least": -2**63}),
    ("instant", "unsigned",
     {"small": Unsigned(65535), "size": Unsigned(1), "most": Unsigned(2**64 - 1)}),
    ("instant", "real", {"float": 0.5, "double": 0.1, "long": 2.5, "other": 1.5}),
    ("instant", "bool", {"variable": True, "literal": False}),
    ("begin", "string", {"literal": "text", "buffer": "copied"}), END,
    ("begin", "name 0", {}), ("instant", "keyed", {"key 0": 1}),
    ("counter", "name 0", {"value": 2}), END,
    ("begin", "name 1", {}), ("instant", "keyed", {"key 1": 1}),
    ("counter", "name 1", {"value": 2}), END,
    ("begin", "name 1", {}), END, END]
IN_C23 = [("instant", "c23", {"pointer": Unsigned(0), "enum": Unsigned(2**64 - 1),
                              "bits": Unsigned(2**64 - 1), "few": -3})]
EVENTS = {"c": IN_BOTH + IN_C23, "cxx": IN_BOTH + [
    ("begin", "temporary name", {"string": "with\0zero", "view": "part", "temporary": "t" * 40}),
    ("instant", "part", {}), END, ("instant", "caught", {})]}


def typed(kind, name, args):
    return kind, name, [(key, type(value), value) for key, value in args.items()]


def compile_with(compiler, *words):
    source = "cxx_macros.cc" if "++" in compiler else "c_macros.c"
    return command.run([*compiler.split(), *STRICT, ROOT / "tests/programs" / source, *words])


@pytest.mark.parametrize("linkage", ["shared", "static"])
@pytest.mark.parametrize("language", EVENTS)
def test_every_macro_and_value_type_is_recorded(scenario, tmp_path, language, linkage):
    result = scenario(program=f"{language}_macros_{linkage}", env={"TRC_OUTPUT": "app.trc"})
    assert result == {"evaluations": 3}
    [recording] = reader.read(tmp_path / "app.trc")
    [thread] = recording.threads
    assert thread.name == "macros"
    assert [typed(event.kind, event.name, event.args) for event in thread.events] == [
        typed(*event) for event in EVENTS[language]]


@pytest.mark.parametrize("language", EVENTS)
def test_arguments_are_not_evaluated_while_not_recording(scenario, language):
    assert scenario(program=f"{language}_macros_shared") == {"evaluations": 0}
    assert scenario.files() == set()


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_header_compiles_without_a_warning(tmp_path, compiler):
    assert compile_with(compiler, "-c", "-o", tmp_path / "macros.o").err == ""


@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_trc_disable_needs_no_library(scenario, tmp_path, compiler, optimisation):
    compile_with(compiler, "-DTRC_DISABLE", optimisation, "-o", tmp_path / "off")
    assert scenario(program=tmp_path / "off", env={"TRC_OUTPUT": "app.trc"}) == {"evaluations": 0}
    assert scenario.files() == {"off"}


@pytest.mark.parametrize("compiler", ["g++", "clang++-22"])
@pytest.mark.parametrize("standard", ["c++11", "c++14"])
def test_an_older_cxx_gets_one_error_that_names_the_flag(compiler, standard):
    source = b'#include <trc.h>\nvoid f(int n) { TRC_SCOPE("a", TRC_ARG("n", n)); }'
    result = command.run([compiler, f"-std={standard}", f"-I{ROOT}/libtrace/include", "-xc++",
                          "-fsyntax-only", "-"], input=source, status=1)
    errors = [line for line in result.err.splitlines() if "error:" in line]
    assert len(errors) == 1 and "-std=c++17" in errors[0]
