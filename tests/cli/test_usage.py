"""The command line: help, flags, mistakes and failed output."""
import os
import re
import resource

import pytest

from schema import ROOT
from traces import one_thread, span

COMMANDS = ["stats", "report", "diff", "check", "info", "dump", "filter", "merge", "export",
            "import", "verify", "recover"]


@pytest.fixture
def trace(write):
    return write(one_thread(span("main", 0, 1000, span("early", 100, 200), span("late", 800, 900))))


def refusal(trc, *words):
    result = trc(*words, status=2)
    assert result.out == ""
    assert re.fullmatch(r"trc: [^\n]+\n", result.err)
    return result.err


def test_the_overview_lists_every_command(trc):
    overview = trc("--help").out
    assert re.findall(r"^  ([a-z]+)  ", overview, re.M) == [*COMMANDS, "record"]
    assert trc("help").out == trc("-h").out == overview
    assert trc(status=2).err == overview


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_help_with_usage_flags_and_an_example(trc, name):
    text = trc(name, "--help").out
    assert f"Usage: trc {name} " in text and "--jobs N" in text
    assert f"trc {name} " in text.split("Example:")[1]
    assert trc("help", name).out == trc(name, "absent.trc", "--from", "x", "-h").out == text


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_needs_an_input(trc, name):
    assert "no input file" in refusal(trc, name)


def test_the_manual_has_every_shared_flag_of_the_help(trc):
    text = trc("stats", "--help").out
    shared = re.findall(r"^  (?:-\w,|   ) (--[a-z-]+)", text[text.index("  -j, "):], re.M)
    manual = (ROOT / "man/trc.1.scd").read_text()
    assert len(shared) > 10
    assert [flag for flag in shared if f"*{flag}*" not in manual] == []


def test_the_version_is_the_projects(trc):
    version = re.search(r"\bversion: '(.*?)'", (ROOT / "meson.build").read_text())[1]
    assert trc("--version").out == f"trc {version}\n"


@pytest.mark.parametrize("words, message", [
    (["stat"], 'did you mean "stats"?'),
    (["help", "mrege"], 'did you mean "merge"?'),
    (["--verison"], 'did you mean "--version"?'),
    (["frobnicate"], '"trc --help" lists'),
    (["--json", "stats"], "the command comes before"),
    (["stats", "a", "--inclde=x"], 'unknown flag "--inclde"; did you mean "--include"?'),
    (["stats", "a", "--min_duration", "1s"], 'did you mean "--min-duration"?'),
    (["stats", "a", "-json"], 'did you mean "--json"?'),
    (["stats", "a", "-Z"], '"trc stats --help" lists'),
    (["stats", "a", "--include"], "--include needs a value"),
    (["stats", "a", "--include", "--json"], "--include needs a value"),
    (["stats", "a", "--json=yes"], "--json takes no value"),
    (["stats", "a", "-j", "many"], "--jobs: expected a whole number"),
    (["stats", "a", "--max-depth", "0"], "--max-depth: expected at least 1"),
    (["stats", "a", "--min-duration", "10"], '--min-duration: "10" has no unit'),
    (["stats", "a", "--min-duration", "-1s"], "must not be negative"),
    (["stats", "a", "--from", "2s", "--to", "2000ms"], "window is empty"),
    (["stats", "a", "--from", "-1s", "--to", "-2s"], "window is empty"),
    (["stats", "a", "--where", "a > 1 && b < 2"], "two --where"),
    (["stats", "a", "--rename", "a"], "REGEX=NAME"),
    (["stats", "a", "--rename", "(=b"], "not a regular expression"),
    (["stats", "a", "--rename", r"a=\1"], "no such group"),
    (["stats", "a", "--rename", r"\d+=N"], "[0-9]"),
    (["verify", "a", "--include", "x"], "takes no --include"),
])
def test_a_mistake_gets_one_line_that_says_what_to_do(trc, words, message):
    assert message in refusal(trc, *words)


def test_a_file_in_place_of_a_command_is_shown_with_one(trc, trace):
    assert f'"trc stats {trace.name}"' in refusal(trc, trace.name)


def test_control_characters_in_an_error_are_escaped(trc):
    assert r"a\nb\x1b[2J" in refusal(trc, "a\nb\x1b[2J")


def test_flags_go_before_or_after_files_in_every_spelling(trc, trace):
    for words in (["--include", "late", "-j", "2", trace], [trace, "--include=late", "-j2"],
                  ["--jobs=1", trace, "--include", "late"]):
        assert set(trc.spans(*words)) == {"late"}


def test_two_dashes_end_the_flags(trc, trace):
    trace.rename(trace.with_name("--help"))
    assert set(trc.spans("--", "--help")) == {"main", "early", "late"}


def test_a_negative_time_counts_back_from_the_end(trc, trace):
    assert set(trc.spans(trace, "--from", "-300ns")) == {"main", "late"}
    assert trc.spans(trace, "--from", "-300ns", "--to=-0.15us")["late"]["total_ns"] == 50
    assert trc.spans(trace, "--from", "150ns", "--to", "-100ns")["main"]["total_ns"] == 750


def test_a_rename_splits_at_its_last_equals_sign(trc, write):
    assert set(trc.spans(write(one_thread(span("n=12", 0, 9))), "--rename", "=[0-9]+=s")) == {"ns"}


@pytest.mark.parametrize("name", ["--version", "stats", "dump", "info"])
def test_a_full_disk_fails_with_its_cause(trc, trace, name):
    with open("/dev/full", "wb") as full:
        assert "No space left" in trc(name, trace, stdout=full, status=1).err


@pytest.mark.parametrize("name", ["--version", "stats", "dump", "info"])
def test_a_closed_pipe_fails_quietly(trc, trace, name):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert trc(name, trace, stdout=pipe, status=1).err == ""


def test_a_file_size_limit_fails_without_killing(trc, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
    with open(tmp_path / "help.txt", "wb") as output:
        assert "File too large" in trc("--help", stdout=output, preexec_fn=limit, status=1).err
