"""The YAML file, its flags, renaming and redaction, worked out by hand."""
import pytest

import reader
from traces import annotate, instant, one_thread, span

TRACE = one_thread(span("a", 0, 100, span("b", 10, 60, span("c", 20, 30))))
SECRETS = one_thread(span(
    "login", 0, 100, instant(5, "try", {"user_name": "secret-1"}), span("inner", 10, 20),
    annotate({"user_mail": "secret-2"}), span("inner", 30, 40),
    args={"path": "secret-3", "host": "public"}))


@pytest.fixture
def config(tmp_path):
    def write_config(text):
        (tmp_path / "trc.yaml").write_text(text)
        return ["-c", "trc.yaml"]
    return write_config


def test_flags_add_to_the_lists_of_the_file(trc, write, config):
    words = config("filter:\n  include: [a]\n")
    assert set(trc.spans(write(TRACE), *words, "--include", "c")) == {"a", "c"}


def test_flags_replace_the_single_values_of_the_file_wherever_they_stand(trc, write, config):
    words = config("filter:\n  max_depth: 1\n")
    assert set(trc.spans(write(TRACE), *words, "--max-depth", "2")) == {"a", "b"}
    assert set(trc.spans(write(TRACE), "--max-depth", "2", *words)) == {"a", "b"}


def test_under_keeps_the_named_spans_and_what_is_inside_them(trc, write):
    assert set(trc.spans(write(TRACE), "--under", "b")) == {"b", "c"}


def test_selection_sees_the_new_names(trc, write, config):
    words = config('rename: [{match: "^[bc]$", to: z}]\nfilter: {include: [z, c]}\n')
    rows = trc.spans(write(TRACE), *words)
    assert [(name, row["count"], row["total_ns"]) for name, row in rows.items()] == [("z", 2, 50)]


@pytest.mark.parametrize("text", ["1500000000ns", "1500000us", "1500ms", "1.5s"])
def test_durations_take_any_unit(trc, write, text):
    path = write(one_thread(span("f", 0, 2 * 10**9)))
    assert trc.spans(path, "--to", text)["f"]["total_ns"] == 1500000000


@pytest.mark.parametrize("command", ["filter", "merge"])
@pytest.mark.parametrize("chunk_events", [1, 100])
def test_redacted_values_are_nowhere_in_the_output(
        trc, write, config, tmp_path, command, chunk_events):
    words = config('redact: [path, "user*"]\n')
    trc(command, write(SECRETS, chunk_events=chunk_events), *words, "-o", "out.trc")
    content = reader.decompress(tmp_path / "out.trc")
    assert b"public" in content and b"secret" not in content


@pytest.mark.parametrize("words", [["dump"], ["export", "--chrome"]], ids=" ".join)
def test_redacted_values_are_not_printed(trc, write, config, words):
    output = trc(*words, write(SECRETS, chunk_events=1), *config('redact: [path, "user*"]\n')).out
    assert "public" in output and "secret" not in output


def test_info_does_not_show_redacted_values_of_open_spans(trc, write, config):
    path = write(one_thread(SECRETS.threads[0].events[:-1]))
    output = trc("info", "--json", path, *config('redact: [path, "user*"]\n')).out
    assert "public" in output and "secret" not in output


def test_where_sees_a_value_that_is_then_redacted(trc, write, config):
    words = config('redact: [path]\nfilter: {where: ["path ~ secret*"]}\n')
    assert set(trc.spans(write(SECRETS), *words)) == {"login"}


@pytest.mark.parametrize("words", [["stats"], ["dump"], ["filter", "-o", "out.trc"]], ids=" ".join)
def test_a_filter_that_matches_nothing_says_so(trc, write, words):
    assert "match" in trc(*words, write(TRACE), "--include", "nothing").err
    assert "match" not in trc(*words, write(TRACE), "--include", "a").err


@pytest.mark.parametrize("line, expected", [
    ("  min_duraton: 1us", "min_duration"), ("  min_duration: 10", "unit"),
    ("  max_depth: deep", "deep"), ('  where: ["bytes >= many"]', "many")])
def test_a_wrong_key_or_value_gets_its_line_number(trc, write, config, line, expected):
    words = config(f"filter:\n  include: [a]\n{line}\n  exclude: [b]\n")
    message = trc("stats", write(TRACE), *words, status=2).err
    assert "trc.yaml:3" in message and expected in message


@pytest.mark.parametrize("words", [
    ["--min-duration", "10"], ["--from", "3"], ["--where", "n > x"], ["--by", "colour"],
    ["--sort", "colour"], ["--max-depth", "-1"], ["--no-such-flag"]], ids=" ".join)
def test_a_wrong_flag_is_bad_usage(trc, write, words):
    result = trc("stats", write(TRACE), *words, status=2)
    assert result.err and not result.out


@pytest.mark.parametrize("words, cause", [
    (["--include", "load,solve"], ': no event has a name like "load,solve"'),
    (["--include", "load", "--under", "Solve"], ': no event has a name like "Solve"'),
    (["--where", "block", "--where", "blok = 3"], ': no event has the key "blok"'),
    (["--include", "lod", "--include", "load", "--where", "block = 4"], "")])
def test_a_filter_that_matches_nothing_names_the_likely_slip(trc, write, words, cause):
    path = write(one_thread(span("solve", 0, 9, span("load", 1, 2, args={"block": 3}))))
    assert trc("stats", path, *words).err == f"trc: the filter matches nothing{cause}\n"
