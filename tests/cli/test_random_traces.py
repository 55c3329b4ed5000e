"""Seeded random traces, filters, chunk sizes, -j and input order give the naive model's answers."""
import collections
import json
from random import Random

import jsonschema
import pytest

import generator
import model
import reader
from comparison import assert_dump_matches, assert_stats_match, printed_rows, stats_from_csv
from schema import ROOT

STATS_SCHEMA = json.loads((ROOT / "schemas/stats.schema.json").read_text())
GROUPINGS = ["thread", "process", *(f"arg:{key}" for key in [*generator.VALUES, "layer"])]


class Case:
    def __init__(self, seed, write, folder):
        self.random, self.write, self.folder = Random(seed), write, folder
        self.recordings = generator.random_full_trace(self.random)
        self.config = generator.random_filter(self.random, self.recordings)

    def inputs(self):
        """The same trace each time, in a new order and layout."""
        shuffled = self.random.sample(self.recordings, len(self.recordings))
        files = self.random.choice([[shuffled], [[recording] for recording in shuffled]])
        paths = [self.write(file, **generator.random_layout(self.random)) for file in files]
        return [*paths, "-j", self.random.choice([1, 2, 5])]

    def words(self):
        return self.inputs() + generator.filter_words(self.random, self.config, self.folder)


@pytest.fixture
def case(seed, write, tmp_path, request):
    return Case(f"{request.node.originalname} {seed}", write, tmp_path)


def seeds(count):
    return pytest.mark.parametrize("seed", range(count))


@seeds(80)
def test_stats_equal_the_model(trc, case):
    stats = trc.stats(*case.words())
    assert_stats_match(stats, case.recordings, case.config)
    start, stop = model.window(case.recordings, case.config)
    assert stats["duration_ns"] == min(stop, model.duration(case.recordings)) - start
    assert (stats["lost"], stats["unmatched_ends"], stats["damaged"]) == (0, 0, False)


@seeds(50)
def test_the_call_tree_equals_the_model(trc, case):
    assert_stats_match(trc.stats("--tree", *case.words()), case.recordings, case.config, tree=True)


@seeds(72)
def test_grouped_stats_equal_the_model(trc, case, seed):
    by = GROUPINGS[seed % len(GROUPINGS)]
    assert_stats_match(trc.stats("--by", by, *case.words()), case.recordings, case.config, by)


@seeds(12)
def test_csv_equals_the_model(trc, case, seed):
    by = ["", "thread", "process"][seed % 3]
    output = trc("stats", "--csv", *(["--by", by] if by else []), *case.words()).stdout
    assert_stats_match(stats_from_csv(output), case.recordings, case.config, by)


@seeds(60)
def test_dump_equals_the_model(trc, case):
    assert_dump_matches(trc.dump(*case.words()), case.recordings, case.config)


@seeds(60)
def test_stats_of_a_filtered_file_equal_stats_with_that_filter(trc, case):
    trc("filter", *case.words(), "-o", "out.trc")
    direct, sliced = trc.stats(*case.words()), trc.stats("out.trc")
    assert printed_rows(sliced) == with_approximate_means(printed_rows(direct))
    assert sliced["duration_ns"] == direct["duration_ns"]
    assert_stats_match(trc.stats("--tree", "out.trc"), case.recordings, case.config, tree=True)
    trc("verify", "out.trc")


def with_approximate_means(rows):
    """A counter's mean is a sum of doubles, whose last bits depend on the order."""
    return {key: {**row, "mean": pytest.approx(row["mean"])} if "mean" in row else row
            for key, row in rows.items()}


@seeds(30)
def test_the_independent_reader_finds_the_selected_spans_in_a_filtered_file(trc, case, tmp_path):
    trc("filter", *case.words(), "-o", "out.trc")
    assert_stats_match(trc.stats("--by", "arg:bytes", *case.words()),
                       reader.read(tmp_path / "out.trc"), by="arg:bytes")


@seeds(15)
def test_adjacent_windows_add_up_to_the_whole(trc, case):
    def sums(*windows):
        totals = collections.Counter()
        for window in windows:
            for key, row in printed_rows(trc.stats(*case.inputs(), *window)).items():
                for figure in ("total_ns", "self_ns") if key[0] == "span" else ("count",):
                    totals[key, figure] += row[figure]
        return totals

    first, second = (f"{ns}ns" for ns in generator.random_moments(case.random, case.recordings, 2))
    assert sums(["--to", first], ["--from", first, "--to", second], ["--from", second]) == sums([])


@seeds(15)
def test_a_merged_file_holds_what_its_inputs_hold(trc, case, tmp_path):
    trc("merge", *case.inputs(), "-o", "out.trc")
    assert_dump_matches(trc.dump("out.trc"), case.recordings)
    assert_stats_match(trc.stats("out.trc"), reader.read(tmp_path / "out.trc"))
    trc("verify", "out.trc")


@seeds(10)
def test_output_is_the_same_for_any_chunks_cores_and_input_order(trc, case):
    assert trc.stats(*case.words())["spans"] == trc.stats(*case.words())["spans"]


@seeds(10)
def test_a_file_without_index_or_footer_gives_the_same_figures(trc, case, write, seed):
    for recording in case.recordings:
        recording.end_ns = 0
        for thread in recording.threads:
            thread.end_ns = None
    finish, status = [("index", (0, 3)), ("nothing", 3)][seed % 2]
    path = write(case.recordings, finish=finish, **generator.random_layout(case.random))
    assert_stats_match(trc.stats(path, status=status), case.recordings)


@seeds(8)
def test_json_follows_its_schema(trc, case, seed):
    options = [[], ["--tree"], *(["--by", by] for by in ("thread", "process", "arg:mixed"))]
    jsonschema.validate(trc.stats(*options[seed % len(options)], *case.inputs()), STATS_SCHEMA)


@seeds(10)
def test_the_independent_reader_gets_back_what_the_independent_writer_wrote(case, write):
    read_back = reader.read(write(case.recordings, **generator.random_layout(case.random)))
    before, after = ([(item.name, item.begin, item.end, item.self_ns, repr(item.args))
                      for item in model.select(recordings, {})]
                     for recordings in (case.recordings, read_back))
    assert after == before


@seeds(30)
def test_info_counts_from_the_index_what_it_counts_by_decoding(trc, case):
    trc("filter", *case.inputs(), "--exclude", "absent", "-o", "copy.trc")
    from_index, decoded = (
        [(thread["spans"], thread["instants"], thread["counters"], thread["open_activities"])
         for process in trc.info("copy.trc", *words)["processes"] for thread in process["threads"]]
        for words in ([], ["--exclude", "absent"]))
    assert from_index == decoded
