"""trc check."""
import json

import jsonschema
import pytest
import yaml

from command import parse_json
from schema import ROOT
from traces import instant, one_thread, span

SCHEMA = json.loads((ROOT / "schemas/config.schema.json").read_text())


def frames():
    """Of 1 to 100 ns, each with 1 ns of drawing."""
    return one_thread(*(span("frame", 200 * n, 201 * n, span("draw[0]", 200 * n, 200 * n + 1))
                        for n in range(1, 101)), instant(30000, "miss"))


@pytest.fixture
def check(trc, write):
    def run(text, *words, trace=None, **options):
        (trc.folder / "trc.yaml").write_bytes(text.encode())
        return trc("check", "-c", "trc.yaml", trace or write(frames()), *words, **options)
    return run


def verdicts(result):
    return [(row["name"], row["figure"], row.get("measured"), row["verdict"])
            for row in parse_json(result.stdout)["budgets"]]


@pytest.mark.parametrize("key, measured", [
    ("count", 100), ("total", 5050), ("self", 4950), ("mean", 51), ("p50", 50), ("p75", 75),
    ("p90", 90), ("p95", 95), ("p99", 99), ("p99.9", 100), ("max", 100)])
def test_a_budget_holds_up_to_its_limit_and_no_further(check, key, measured):
    for limit, status, verdict in ((measured, 0, "kept"), (measured - 1, 4, "exceeded")):
        text = f"budgets: [{{name: frame, {key}: {limit}{'' if key == 'count' else 'ns'}}}]"
        jsonschema.validate(yaml.safe_load(text), SCHEMA)
        assert verdicts(check(text, "--json", status=status)) == [("frame", key, measured, verdict)]


def test_a_pattern_holds_each_timer_that_it_matches(check):
    text = "budgets:\n- {name: '*', count: 50, max: 1us}\n- {name: 'draw[0]', total: 1us}\n"
    assert verdicts(check(text, "--json", status=4)) == [
        ("draw[0]", "count", 100, "exceeded"), ("frame", "count", 100, "exceeded"),
        ("miss", "count", 1, "kept"), ("draw[0]", "max", 1, "kept"), ("frame", "max", 100, "kept"),
        ("draw[0]", "total", 100, "kept")]


def test_a_budget_that_matches_no_timer_never_passes(check):
    result = check("budgets:\n- name: frme\n  p99: 16ms\n", status=4)
    assert result.out.splitlines()[1].split() == [
        "frme", "p99", "-", "16.0", "ms", "-", "unmatched", "trc.yaml:3"]
    assert "match no timer: 1" in result.err
    check("budgets: {name: frame, count: 500}", "--exclude", "frame", status=4)


def test_damaged_or_dropping_input_never_passes(check, write):
    dropping = frames()
    dropping.threads[0].dropped = 1
    for trace in (write(frames(), finish="nothing"), write(dropping)):
        assert "may have been exceeded" in check("budgets: {name: frame, max: 1s}", trace=trace,
                                                 status=3).err


def test_the_files_filter_applies_and_a_summary_will_do(trc, check, write):
    check("filter: {to: 2us}\nbudgets: {name: frame, max: 9ns}")
    trc("stats", write(frames()), "--save", "sum.trc")
    text = "budgets: {name: frame, p95: 94ns}"
    assert check(text, trace="sum.trc", status=4).out == check(text, status=4).out
    assert trc.spans("sum.trc", "-c", "trc.yaml")["frame"]["count"] == 100


def test_a_file_as_people_save_it_means_the_same(check):
    text = "\ufeffBudgets:\r\n  - Name: frame\r\n    P99: 0.099 US\r\n    COUNT: '100'\r\n"
    assert verdicts(check(text, "--json")) == [("frame", "count", 100, "kept"),
                                               ("frame", "p99", 99, "kept")]


@pytest.mark.parametrize("text, message", [
    ("", "there is no budget"), ("budgets: []", "there is no budget"),
    ("budgets:\n# - name: a\n", "there is no budget"),
    ("budgets: [{p99: 1ms}]", 'trc.yaml:1: budgets: this item lacks "name"'),
    ("budgets: [{name: a}]", "sets no limit"),
    ("budgets:\n- name: a\n  p99: 16", 'trc.yaml:3: p99: "16" has no unit'),
    ("budgets:\n- name: a\n  p99:\n", "a value is missing"),
    ("budgets: [{name: a, count: 5ms}]", "expected a whole number"),
    ("budgets: [{name: a, totl: 1s}]", 'did you mean "total"?'),
    ("budgets: [{name: a, max: 1s, max: 2s}]", "already given"),
    ("budgets: [frame]", 'expected "key: value"')])
def test_a_bad_budget_is_refused_with_its_line(check, text, message):
    assert message in check(text, status=2).err


def test_a_count_of_zero_is_kept_by_what_never_happened(check):
    assert verdicts(check("budgets: {name: retry, count: 0}", "--json")) == [
        ("retry", "count", None, "kept")]
    assert verdicts(check("budgets: {name: miss, count: 0}", "--json", status=4)) == [
        ("miss", "count", 1, "exceeded")]
    check("budgets: {name: retry, max: 0}", status=4)


@pytest.mark.parametrize("ending, words, is_unfinished", [
    ("died", [], True), ("running", [], True), ("stopped", [], False),
    ("died", ["--to", "5ns"], False)])
def test_a_run_that_did_not_finish_passes_and_says_so(check, write, ending, words, is_unfinished):
    text, trace = "budgets: {name: a, max: 1s}", write(one_thread(span("a", 0, 9), ending=ending))
    assert ("did not finish" in check(text, *words, trace=trace).out) == is_unfinished
    result = parse_json(check(text, *words, "--json", trace=trace).stdout)
    assert (result["unfinished"], result["incomplete"]) == (is_unfinished, False)
