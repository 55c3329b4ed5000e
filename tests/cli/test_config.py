"""The YAML file of -c, its flags, and its JSON Schema."""
import json
import re

import jsonschema
import pytest
import yaml

from schema import ROOT
from traces import Recording, Thread, span

SCHEMA = json.loads((ROOT / "schemas/config.schema.json").read_text())
EVERYTHING = {"main", "net.read", "net.poll", "db.get", "no", "007"}


@pytest.fixture
def trace(write):
    poll = span("net.poll", 200, 210)
    read = span("net.read", 100, 400, poll, args={"bytes": 4096, "path": "secret.png"})
    main = span("main", 0, 1000, read, span("db.get", 600, 900, args={"bytes": 10}))
    worker = span("no", 0, 50) + span("007", 50, 70)
    return write(Recording([Thread(main), Thread(worker, tid=101, name="worker 1")]))


@pytest.fixture
def config(tmp_path):
    """Writes trc.yaml, and returns the flag that reads it."""
    def write_config(content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "trc.yaml").write_bytes(data)
        return "--config=trc.yaml"
    return write_config


@pytest.mark.parametrize("key, flag, value, names", [
    ("include", "--include", "net.*", {"net.read", "net.poll"}),
    ("exclude", "--exclude", "*[.0]*", {"main", "no"}),
    ("threads", "--thread", "worker *", {"no", "007"}),
    ("threads", "--thread", "101", {"no", "007"}),
    ("processes", "--process", "other", set()),
    ("under", "--under", "net.read", {"net.read", "net.poll"}),
    ("where", "--where", "bytes >= 4096", {"net.read"}),
    ("min_duration", "--min-duration", "0.3 us", {"main", "net.read", "db.get"}),
    ("max_depth", "--max-depth", "1", {"main", "no", "007"}),
    ("from", "--from", "-500ns", {"main", "db.get"}),
    ("to", "--to", "50ns", {"main", "no"}),
])
def test_a_key_and_its_flag_select_the_same(trc, trace, config, key, flag, value, names):
    assert set(trc.spans(trace, config(f"filter:\n  {key}: '{value}'\n"))) == names
    assert set(trc.spans(trace, flag, value)) == names


def test_flags_add_to_lists_and_replace_values_wherever_the_file_stands(trc, trace, config):
    file = config("filter: {include: [net.poll], min_duration: 1s}")
    flags = ["--include", "main", "--min-duration", "0"]
    assert set(trc.spans(trace, file, *flags)) == {"net.poll", "main"}
    assert set(trc.spans(trace, *flags, file)) == {"net.poll", "main"}


def test_the_window_is_checked_after_flags_have_replaced_its_ends(trc, trace, config):
    file = config("filter: {from: 500ns, to: 100ns}")
    assert "window is empty" in trc("stats", trace, file, status=2).err
    assert set(trc.spans(trace, file, "--to", "550ns")) == {"main"}


def test_the_first_rule_renames_and_the_filter_sees_the_new_name(trc, trace, config):
    file = config(r"""
        filter: {include: ["*-io"]}
        rename:
          - {match: '^net\.(.*)', to: '\1-io'}
          - {To: other-io, Match: 'net.read|db.get'}
        """)
    assert set(trc.spans(trace, "--rename", "net.poll=x", file)) == {
        "read-io", "poll-io", "other-io"}


def test_a_condition_sees_a_value_that_is_then_redacted(trc, trace, config):
    text = trc("dump", trace, config("filter: {where: path ~ *.png}\nredact: [pa*]")).out
    assert "net.read" in text and "4096" in text
    assert "secret" not in text and "db.get" not in text


@pytest.mark.parametrize("text", [
    "", "# nothing\n", "---\n", "---\n...\n", "{}", "null", "filter:\n", "filter: {}\n",
    "filter:\n  include:\n  # - main\n  min_duration:\nrename:\nredact: ~\n",
    "filter: {include: []}\nrename: []\n",
])
def test_a_file_that_says_nothing_keeps_everything(trc, trace, config, text):
    assert set(trc.spans(trace, config(text))) == EVERYTHING


PLAIN = "filter:\n  include: [no, 007, main]\n  min_duration: 20ns\n  exclude: [main]\n"


@pytest.mark.parametrize("content", [
    PLAIN, "\ufeff" + PLAIN, PLAIN.replace("\n", "\r\n"), PLAIN.encode("utf-16"),
    f"---\n{PLAIN}---\n", PLAIN.replace("[main]", "main"), PLAIN + "  under:\nrename:\n",
    PLAIN.replace("filter", "Filter").replace("min_duration", "MIN-DURATION"),
    json.dumps({"filter": {"include": ["no", "007"]}}),
])
def test_a_file_means_the_same_however_it_is_saved(trc, trace, config, content):
    assert set(trc.spans(trace, config(content))) == {"no", "007"}


@pytest.mark.parametrize("content, line, message", [
    ("# a\n\nfilter:\n  include:\n    - a\n  min_duraton: 1s\n", 6,
     'unknown key "min_duraton"; did you mean "min_duration"?'),
    ("filter:\r\n\r\n  thread: a\r\n", 3, 'did you mean "threads"?'),
    ("\ncolour: red\n", 2, "the keys here are filter, rename, redact"),
    ("filter:\ninclude: [a]\n", 2, 'belongs under "filter:"'),
    ("filter:\n  redact: [a]\n", 2, "belongs at the top level"),
    ("filter:\n  max_depth: 1\n\n  Max-Depth: 2\n", 4, "already given on line 2"),
    ("filter:\nfilter:\n", 2, "already given on line 1"),
    ("filter:\n  min_duration: 10\n", 2, 'min_duration: "10" has no unit'),
    ("filter:\n  max_depth: 7up\n", 2, "expected a whole number"),
    ("filter:\n  max_depth: -1\n", 2, "expected a whole number"),
    ("filter:\n  from: [1s]\n", 2, "expected a single value"),
    ("filter:\n  where:\n    - a > 1\n    - b < x\n", 4, "needs a plain number"),
    ("filter:\n  where:\n    - bytes: 5\n", 3, "expected a single value"),
    ("filter:\n  include:\n    - a\n    -\n", 4, "a value is missing"),
    ("filter:\n  include:\n    - *foo\n", 3, "in quotes"),
    ("filter:\n  include: [*.png]\n", 2, "in quotes"),
    ("filter:\n  include:\n    - !foo\n", 3, "in quotes"),
    ("redact: &a [x]\nfilter: {include: *a}\n", 1, "aliases"),
    ('redact: ["a\\0b"]\n', 1, "NUL"),
    ("redact: [a]\n---\nredact: [b]\n", 3, "second YAML document"),
    ("filter:\n\tinclude: [a]\n", 2, "not tabs"),
    ('\nredact: "a\n\n\n', 2, "close the quote"),
    (b"filter:\n  min_duration: 10\xb5s\n", 2, "save the file as UTF-8"),
    ("filter:\n  - include: a\n", 2, "not a list"),
    ("just words\n", 1, 'expected "key: value"'),
    ("? [a]\n: b\n", 1, "expected a key"),
    ("rename:\n  - {match: a, to: b}\n  - match: c\n", 3, 'lacks "to"'),
    ("rename:\n  - {match: a, to: b}\n  - {match: '(', to: b}\n", 3, "not a regular expression"),
    ('rename:\n  - {match: "a\\.b", to: b}\n', 2, "single quotes"),
    ("rename: [a=b]\n", 1, "the keys here are match, to"),
    pytest.param("redact: " + "[" * 500000, 1, "nested more than 16", id="deep"),
])
def test_a_mistake_gets_its_line_and_what_was_expected(trc, config, content, line, message):
    error = trc("stats", "absent.trc", config(content), status=2).err
    assert error.startswith(f"trc: trc.yaml:{line}: ") and error.count("\n") == 1
    assert message in error


def test_a_file_may_hold_one_mebibyte(trc, trace, config):
    text = "filter: {include: main}\n#".ljust(2**20)
    assert set(trc.spans(trace, config(text))) == {"main"}
    assert "1 MiB" in trc("stats", trace, config(text + " "), status=2).err
    assert "1 MiB" in trc("stats", trace, "-c", "/dev/zero", status=2).err


def test_a_file_that_cannot_be_read_is_named(trc, trace):
    assert "absent.yaml: No such file" in trc("stats", trace, "-c", "absent.yaml", status=2).err
    assert "Is a directory" in trc("stats", trace, "-c", ".", status=2).err


def test_the_examples_of_the_manual_are_valid(trc, trace, config):
    examples = re.findall(r"```\n(.*?)```", (ROOT / "man/trc.yaml.5.scd").read_text(), re.S)
    assert examples
    for example in examples:
        text = example.replace("\\\\", "\\")
        jsonschema.validate(yaml.safe_load(text), SCHEMA)
        trc.stats(trace, config(text))


def test_the_schema_and_the_parser_know_the_same_keys(trc, config):
    def keys_offered(text):
        error = trc("stats", "absent.trc", config(text), status=2).err
        return error.strip().split("the keys here are ")[1].split(", ")
    assert keys_offered("zzz: 1") == list(SCHEMA["properties"])
    assert keys_offered("filter: {zzz: 1}") == list(SCHEMA["properties"]["filter"]["properties"])
    assert keys_offered("record: {zzz: 1}") == list(SCHEMA["properties"]["record"]["properties"])
    assert keys_offered("rename: {zzz: 1}") == list(SCHEMA["definitions"]["rule"]["properties"])


SHAPES = [None, "", "a", "1s", "8", 0, [], ["a"], [None], [["a"]], {}, {"a": "b"}]
TIMES = ["10ms", "10 MS", "1.5s", ".5us", "2µs", "2μs", "3 Seconds", "1min", "2hrs", "5 nsec",
         "+1s", "-1s", "0", "-0", "0.0", "10", 10, "10m", "1,5s", "ms", "1e3us", "10mss", "1s 2ms"]
RULES = [{"match": "a", "to": ""}, [{"match": "a", "to": 1}], [{"match": "a"}],
         [{"match": "", "to": "b"}], [{"match": "a", "to": None}],
         [{"match": "a", "to": "b", "c": "d"}]]


def documents_for(key):
    if key in SCHEMA["properties"]:
        return [{key: value} for value in SHAPES + RULES]
    extra = {"min_duration": TIMES, "from": TIMES, "max_depth": [1, -1, 1.5, 2**32 - 1, 2**32],
             "frame": [1, -1, 1.5, "2..3", "0..3", "2..", "..3", "2...3"]}
    # As a condition, a number is a key that nobody means, so the schema is stricter there.
    shapes = [value for value in SHAPES if (key, value) != ("where", 0)]
    return [{"filter": {key: value}} for value in shapes + extra.get(key, [])]


@pytest.mark.parametrize(
    "key", [*SCHEMA["properties"], *SCHEMA["properties"]["filter"]["properties"]])
def test_the_schema_and_the_parser_accept_the_same_values(trc, trace, config, key):
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    validator = jsonschema.Draft7Validator(SCHEMA)
    for document in documents_for(key):
        # A frame that parses is then looked for, and this trace has none.
        statuses = (0, 1, 2) if key == "frame" else (0, 2)
        result = trc("stats", trace, config(yaml.safe_dump(document)), status=statuses)
        assert (result.returncode != 2) == validator.is_valid(document), (document, result.err)
