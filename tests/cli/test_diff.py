"""trc diff: its figures, its runs, and its gate."""
import itertools
import json
import math
import statistics
from random import Random

import jsonschema
import pytest

import generator
import writer
from command import parse_json
from schema import ROOT
from traces import one_thread, span

SCHEMA = json.loads((ROOT / "schemas/diff.schema.json").read_text())
FIGURES = ["count", "total_ns", "self_ns", "min_ns", "max_ns", "mean_ns", "stddev_ns", "p50_ns",
           "p90_ns", "p99_ns", "partial"]
IDS = itertools.count(1)


def diff(trc, *words, **options):
    result = parse_json(trc("diff", "--json", *words, **options).stdout)
    jsonschema.validate(result, SCHEMA)
    return result


def rows(trc, *words, **options):
    return {row["name"]: row for row in diff(trc, *words, **options)["spans"]}


def run_of(times_ns, **fields):
    ends = list(itertools.accumulate(map(round, times_ns.values()), initial=0))
    return one_thread(*map(span, times_ns, ends, ends[1:]), id=next(IDS), **fields)


def folder_of(path, runs):
    path.mkdir(exist_ok=True)
    for number, run in enumerate(runs):
        (path / f"{number}.trc").write_bytes(writer.encode(run))
    return path


def paths_of(lines):
    paths = {}
    for place, line in enumerate(lines):
        paths[place] = paths.get(line.get("parent"), ()) + (line["name"],)
    return dict(zip(paths.values(), lines))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("view", [[], ["--tree"], ["--exclude", "db.*", "--max-depth", 3]])
def test_each_side_has_the_figures_of_stats_and_the_largest_effect_is_first(trc, write, seed, view):
    files = [write(generator.random_full_trace(Random(2 * seed + side))) for side in (0, 1)]
    changes = paths_of(diff(trc, *files, *view)["spans"])
    sides = [paths_of(trc.stats(path, *view)["spans"]) for path in files]
    assert set(changes) == set(sides[0]) | set(sides[1])
    for path, change in changes.items():
        for key, side in zip(("base", "new"), sides):
            assert change[key] == (
                {"runs": 1, **{figure: side[path][figure] for figure in FIGURES}}
                if path in side else None)
        assert (change["verdict"] == "came") == (path not in sides[0])
        assert (change["verdict"] == "went") == (path not in sides[1])
    figure = "total_ns" if "--tree" in view else "self_ns"
    absent = {figure: 0}
    effects = [abs(sides[1].get(path, absent)[figure] - sides[0].get(path, absent)[figure])
               for path in changes if len(path) == 1]
    assert effects == sorted(effects, reverse=True)


def test_the_table_shows_each_change_and_warns_of_single_runs(trc, write):
    base = write(run_of({"solve": 4000, "load": 1000, "old": 10, "idle": 7}))
    new = write(run_of({"solve": 5000, "load": 500, "fresh": 20, "idle": 7}))
    assert [line.split() for line in trc("diff", base, new).out.splitlines()[:6]] == [
        line.split() for line in """\
        span   base     new      change  verdict  self      count  mean    p50     p90     p99
        solve  4.00 us  5.00 us  +25.0%  slower   +1.00 us  0      +25.0%  +25.0%  +25.0%  +25.0%
        load   1.00 us  500 ns   -50.0%  faster   -500 ns   0      -50.0%  -50.0%  -50.0%  -50.0%
        fresh  -        20 ns    -       came     +20 ns    +1     -       -       -       -
        old    10 ns    -        -       went     -10 ns    -1     -       -       -       -
        idle   7 ns     7 ns     0       same     0         0      0       0       0       0\
        """.splitlines()]
    assert "single runs" in trc("diff", base, new).out


def test_names_stay_text_in_markdown(trc, write):
    name = "a|b`*_[x](y)<img>\\\n@team"
    lines = trc("diff", write(run_of({name: 10})), write(run_of({name: 20})), "--markdown",
                "--fail-above", "5%", status=4).out.splitlines()
    assert len({line.count("|") for line in lines[:3]}) == 1 and lines[3] == ""
    assert lines[2].startswith(
        "| <code>a&#124;b&#96;&#42;&#95;&#91;x](y)&lt;img&gt;&#92;\\n@team</code> | **10 ns**")


def test_long_names_are_cut_to_fit_a_pull_requests_comment(trc, write):
    trace = write(run_of({f"kernel {n}" + "<" * 3000: 10 for n in range(60)}))
    text = trc("diff", trace, trace, "--markdown").out
    assert len(text) < 65536 and f"| <code>kernel 0{'&lt;' * 112}</code>... |" in text


def test_summaries_compare_as_their_traces_do(trc, write):
    base, new = (write(generator.random_full_trace(Random(seed))) for seed in (1, 2))
    trc("stats", base, "--save", "base.trc")
    assert diff(trc, "base.trc", new) == diff(trc, base, new)
    assert "a summary has no call paths" in trc("diff", "base.trc", new, "--tree", status=1).err


def test_the_interval_comes_from_the_spread_between_runs(trc, tmp_path):
    sides = [[1000, 1040, 980, 1010, 970], [1190, 1230, 1180, 1210, 1190]]
    base, new = (folder_of(tmp_path / str(side), [run_of({"a": ns}) for ns in times])
                 for side, times in enumerate(sides))
    row = rows(trc, base, new, "--figure", "mean")["a"]
    variance = statistics.mean(statistics.variance(side) / statistics.mean(side) ** 2
                               for side in sides)
    reach = 2.306 * math.sqrt(variance * 2 / 5)  # Student's t at 97.5% with 8 degrees of freedom
    assert (row["verdict"], row["base"]["total_ns"], row["base"]["runs"]) == ("slower", 1000, 5)
    assert [row["low"], row["change"], row["high"]] == pytest.approx(
        [1.2 / math.exp(reach) - 1, 0.2, 1.2 * math.exp(reach) - 1], abs=1e-5)


def test_many_steady_calls_do_not_hide_the_noise_between_runs(trc, tmp_path):
    def run(ns):
        return one_thread(*(span("a", k * ns, (k + 1) * ns) for k in range(300)), id=next(IDS))
    base = folder_of(tmp_path / "base", map(run, (100, 140, 80)))
    new = folder_of(tmp_path / "new", map(run, (150, 90, 120)))
    assert rows(trc, base, new, "--fail-above", "5%")["a"]["verdict"] == "noise"


def test_a_change_past_the_limit_but_within_the_noise_passes_and_is_told(trc, tmp_path):
    base = folder_of(tmp_path / "base", [run_of({"a": ns, "b": 10**5}) for ns in (900, 1100)])
    new = folder_of(tmp_path / "new", [run_of({"a": 2000, "b": 10**5})])
    for view in ([], ["--markdown"]):
        assert "within their noise: 1;" in trc("diff", base, new, "--fail-above", "5%", *view).out
    assert [diff(trc, base, new, "--fail-above", limit)["undecided"]
            for limit in ("5%", "101%")] == [1, 0]


def test_a_percentile_that_one_of_several_runs_has_raises_no_alarm(trc, tmp_path):
    base, new = (folder_of(tmp_path / str(ns), [
        run_of({"a": 1000}), run_of({"a": 1000, "rare": ns}, monotonic_ns=10**13)])
        for ns in (100, 120))
    assert rows(trc, base, new, "--figure", "p99", "--fail-above", "5%")["rare"][
        "verdict"] == "noise"


@pytest.mark.parametrize("rank", [None, 0])
def test_a_program_and_its_child_are_not_taken_for_repeated_runs(trc, tmp_path, rank):
    def side(name, **fields):
        return folder_of(tmp_path / name, [run_of({"main": 100}, rank=rank),
                                           run_of({"load": 10}, rank=rank, **fields)])
    family = side("family", monotonic_ns=10**12 + 50)
    assert f"{family}/0.trc and {family}/1.trc ran at the same time" in trc(
        "diff", family, family, status=1).err
    for apart in (side("later", monotonic_ns=10**12 + 100), side("elsewhere", boot_id=b"b" * 16)):
        assert diff(trc, apart, apart)["base_runs"] == 2
    for name in ("a", "b"):
        (tmp_path / "nested").mkdir(exist_ok=True)
        folder_of(tmp_path / "nested" / name, [run_of({name: 100})])
    assert diff(trc, "nested", "nested")["base_runs"] == 2


def test_ranks_make_one_run_whether_in_files_or_in_folders(trc, tmp_path):
    def job(ns):
        return [run_of({"a": ns + rank}, rank=rank) for rank in range(3)]
    one = folder_of(tmp_path / "one", job(10))
    flat = folder_of(tmp_path / "flat", job(10) + job(20))
    (tmp_path / "nested").mkdir()
    for ns in (10, 20):
        folder_of(tmp_path / f"nested/run{ns}", job(ns))
    merged = folder_of(tmp_path / "merged", [job(10), job(20)])
    for new in (flat, "nested", merged):
        row = rows(trc, one, new)["a"]
        assert [(row[side]["runs"], row[side]["total_ns"]) for side in ("base", "new")] == [
            (1, 33), (2, 48)]
    for extra in (run_of({"a": 1}, rank=1), run_of({"a": 1})):
        (flat / "extra.trc").write_bytes(writer.encode(extra))
        assert "which of its ranks make one run" in trc("diff", one, flat, status=1).err


def test_a_run_beside_its_summary_is_one_run(trc, tmp_path):
    base = folder_of(tmp_path / "base", [run_of({"a": 10})])
    trc("stats", base, "--save", base / "summary.trc")
    assert diff(trc, base, base)["base_runs"] == 1


@pytest.mark.parametrize("new, words, status", [
    ({"big": 105000}, [], 0), ({"big": 105001}, [], 4), ({"big": 50000}, [], 0),
    ({"tiny": 50}, [], 0), ({"tiny": 50}, ["--min-share", "0"], 4),
    ({"fresh": 1000}, [], 0), ({"fresh": 9000}, [], 4)])
def test_the_gate_fails_on_a_timer_that_matters_or_on_the_whole(trc, write, new, words, status):
    base = {"big": 100000, "tiny": 10}
    trc("diff", write(run_of(base)), write(run_of(base | new)), "--fail-above", "5 %", *words,
        status=status)


def test_a_row_that_fails_is_shown_whatever_the_top(trc, write):
    base = write(run_of({"a": 9000, "between": 1000, "b": 100}))
    new = write(run_of({"a": 100, "between": 500, "b": 200}))
    assert list(rows(trc, base, new, "--top", 1)) == ["a"]
    assert list(rows(trc, base, new, "--top", 1, "--fail-above", "5%", status=4)) == ["a", "b"]


def test_a_gate_never_passes_on_damage_drops_or_nothing(trc, write):
    base, dropping = write(run_of({"a": 10})), run_of({"a": 10})
    dropping.threads[0].dropped = 1
    for new in (write(run_of({"a": 10}), finish="nothing"), write(dropping)):
        assert diff(trc, base, new, "--fail-above", "5%", status=3)["incomplete"]
    assert "no timer in common" in trc("diff", base, write(run_of({})), "--fail-above", "5%",
                                       status=1).err


@pytest.mark.parametrize("words, message", [
    ("a", "BASE and NEW"), ("a b c", "BASE and NEW"), ("a b --fail-above 5", "with its sign"),
    ("a b --fail-above -5%", "percentage"), ("a b --fail-above 1e3%", "percentage"),
    ("a b --figure count", "--figure"), ("a b --json --markdown", "not both")])
def test_bad_usage_says_what_to_give(trc, words, message):
    assert message in trc("diff", *words.split(), status=2).err


def alarms(trc, seeds, slowdown, noise_of):
    """The share of simulated pairs, of 5 runs a side and 50 timers, that fail the gate."""
    failures = 0
    for seed in seeds:
        random = Random(seed)
        usual = {f"timer {n}": 10**6 * 2 ** random.uniform(0, 5) for n in range(50)}
        slow = random.choice(sorted(usual))
        for side, factor in (("base", 1), ("new", slowdown)):
            folder_of(trc.folder / side, [run_of({
                name: ns * noise * (factor if name == slow else 1)
                for (name, ns), noise in zip(usual.items(), noise_of(random))}) for _ in range(5)])
        failures += trc("diff", "base", "new", "--fail-above", "5%", status=(0, 4)).returncode == 4
    return failures / len(seeds)


NOISES = {
    "each timer its own": lambda random: [random.gauss(1, 0.03) for _ in range(50)],
    "the whole run together": lambda random: [random.gauss(1, 0.03)] * 50,
    "some timers much noisier": lambda random: [
        random.lognormvariate(0, 0.03 if n % 10 else 0.2) for n in range(50)],
}


@pytest.mark.unsanitized("a matter of statistics, and slow")
@pytest.mark.parametrize("noise", NOISES)
def test_unchanged_code_raises_an_alarm_in_under_five_percent_of_pairs(trc, noise):
    assert alarms(trc, range(200), 1, NOISES[noise]) < 0.05


@pytest.mark.unsanitized("a matter of statistics, and slow")
@pytest.mark.parametrize("noise", list(NOISES)[:2])
def test_a_slowdown_of_fifteen_percent_is_caught_in_over_ninety_five(trc, noise):
    assert alarms(trc, range(200, 400), 1.15, NOISES[noise]) > 0.95


@pytest.mark.parametrize("side, other", [("base", "new"), ("new", "base")])
def test_the_side_with_a_run_that_did_not_finish_is_named(trc, tmp_path, side, other):
    folder_of(tmp_path / side, [run_of({"a": 100}, ending="died"), run_of({"a": 100})])
    folder_of(tmp_path / other, [run_of({"a": 100})])
    result = diff(trc, "base", "new", "--fail-above", "5%")
    assert (result[f"{side}_unfinished"], result[f"{other}_unfinished"]) == (True, False)
    for form in ([], ["--markdown"]):
        out = trc("diff", "base", "new", "--fail-above", "5%", *form).out
        assert f"A {side} run did not finish" in out and f"A {other} run" not in out


@pytest.mark.parametrize("base_ns, new_ns, change", [(2, 2468, "1234x"), (0, 5, ">100000x")])
def test_a_great_growth_reads_as_a_plain_number(trc, write, base_ns, new_ns, change):
    out = trc("diff", write(run_of({"a": base_ns})), write(run_of({"a": new_ns}))).out
    assert change in out.splitlines()[1].split()
