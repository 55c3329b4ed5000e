"""stats --save: a summary stands for its traces exactly."""
from random import Random

import pytest

import generator
from test_stats_meters import add_readings
from traces import Recording, Thread, counter, flatten, flow_out, one_thread, span

VIEWS = [[], ["--by", "thread"], ["--by", "process"], ["--by", "rank"], ["--balance"],
         ["--thread", "main"], ["--redact", "trc.meter.*"]]


def random_files(random, write):
    recordings = generator.random_full_trace(random)
    for recording in recordings:
        recording.rank = random.choice([None, 0, 1, 7])
        recording.span_cost_ps = random.choice([0, 21500])
        for thread in recording.threads:
            thread.dropped = random.choice([0, 0, 3])
            if random.random() < 0.3:
                add_readings(random, thread)
    return recordings, [write(each, **generator.random_layout(random)) for each in recordings]


@pytest.mark.parametrize("seed", range(20))
def test_summaries_alone_mixed_and_merged_give_the_figures_of_their_traces(trc, write, seed):
    _, files = random_files(Random(seed), write)
    assert trc.stats(*files, "--save", "all.trc") == trc.stats(*files)
    trc("stats", files[0], "--save", "first.trc")
    trc("merge", "first.trc", *files[1:], "-o", "mixed.trc")
    trc("stats", "mixed.trc", "--save", "again.trc")
    for view in Random(seed).sample(VIEWS, 3):
        expected = trc.stats(*files, *view)
        for inputs in (["all.trc"], ["first.trc", *files[1:]], ["mixed.trc"], ["again.trc"]):
            assert trc.stats(*inputs, *view) == expected


@pytest.mark.parametrize("seed", range(20, 40))
def test_a_summary_keeps_what_the_filter_keeps(trc, write, tmp_path, seed):
    random = Random(seed)
    recordings, files = random_files(random, write)
    words = generator.filter_words(random, generator.random_filter(random, recordings), tmp_path)
    expected = trc.stats(*files, *words, "--by", "thread")
    assert trc.stats(*files, *words, "--by", "thread", "--save", "out.trc") == expected
    saved = trc.stats("out.trc", "--by", "thread")
    assert saved == expected or not expected["spans"]
    assert (saved["instants"], saved["counters"]) == (expected["instants"], expected["counters"])


@pytest.mark.parametrize("seed", range(40, 45))
def test_names_select_a_summarys_timers_as_they_do_events_and_its_flows_too(trc, write, seed):
    _, files = random_files(Random(seed), write)
    trc("stats", *files, "--save", "out.trc")
    words = ["--include", "*e*", "--exclude", "db.*"]
    expected = trc.stats(*files, *words)
    # Among events, a flow goes with the span around it, of which a summary knows nothing.
    expected["instants"] = [row for row in expected["instants"] if "flow" not in row["name"]]
    assert trc.stats("out.trc", *words) == expected


def test_selecting_a_summarys_flows_by_name_is_noted(trc, write):
    for name, inside in (("flows", [flow_out(1, 7)]), ("plain", [])):
        path = write(one_thread(span("a", 0, 9, *inside)))
        trc("stats", path, "--save", f"{name}.trc")
        assert trc("stats", path, "--include", "a").err == ""
    assert "flow's mark" in trc("stats", "flows.trc", "--include", "a").err
    assert trc("stats", "flows.trc").err == trc("stats", "plain.trc", "--include", "a").err == ""


def test_filtering_a_mixed_file_keeps_both_its_events_and_its_timers(trc, write):
    trc("stats", write(one_thread(span("a", 0, 9, span("b", 1, 3)))), "--save", "sum.trc")
    events = write(one_thread(span("a", 0, 5), span("b", 6, 7), id=2, pid=2))
    trc("filter", "sum.trc", events, "--exclude", "b", "-o", "out.trc")
    assert {name: (row["count"], row["self_ns"]) for name, row in trc.spans("out.trc").items()} == {
        "a": (2, 12)}


def test_a_summary_beside_its_own_trace_or_its_copy_counts_once(trc, write):
    trace = write(one_thread(span("a", 0, 9), counter(9, "depth", 4)))
    trc("stats", trace, "--save", "one.trc")
    trc("stats", "one.trc", trace, "--save", "two.trc")
    trc("stats", "one.trc", "--save", "three.trc")
    for inputs in ([trace, "one.trc"], ["one.trc", "two.trc"], ["three.trc", trace], ["two.trc"]):
        assert trc.stats(*inputs) == trc.stats(trace)
    assert "counts once" in trc("stats", trace, "one.trc").err
    assert trc.spans("one.trc", trace, "--tree")["a"]["count"] == 1


def test_of_two_summaries_of_a_running_program_the_later_holds(trc, write):
    early = one_thread(span("a", 0, 9), span("b", 9, 10), ending="running")
    late = one_thread(span("a", 0, 9), span("b", 9, 10), span("a", 20, 30))
    trc("stats", write(early), "--save", "early.trc")
    trc("stats", write(late), "--save", "late.trc")
    assert trc.stats("early.trc", "late.trc") == trc.stats("late.trc", "early.trc") == trc.stats(
        write(late))


def test_many_threads_and_names_are_saved_in_several_passes_and_chunks(trc, write, tmp_path):
    events = flatten(span(f"timer {n}", 10 * n, 10 * n + n % 7) for n in range(1500))
    trace = write([Recording([Thread(events, tid) for tid in (1, 2)], id=n + 1, pid=n, rank=n)
                   for n in range(7)])
    for jobs in (1, 3):
        trc("stats", trace, "-j", jobs, "--save", f"{jobs}.trc")
    assert (tmp_path / "1.trc").read_bytes() == (tmp_path / "3.trc").read_bytes()
    assert trc.stats("1.trc", "--by", "thread") == trc.stats(trace, "--by", "thread")


def test_a_dash_sends_the_summary_alone_to_standard_output(trc, write):
    trace = write(one_thread(span("a", 0, 9)))
    assert trc.stats("-", input=trc("stats", trace, "--save", "-").stdout) == trc.stats(trace)


def test_a_summary_of_a_damaged_trace_says_so_too(trc, write):
    trace = write(one_thread(span("a", 0, 9)), finish="nothing")
    trc("stats", trace, "--save", "out.trc", status=3)
    assert trc.stats("out.trc", status=3) == trc.stats(trace, status=3)


def test_a_flipped_bit_in_a_summary_is_harmless_or_flagged(trc, write, tmp_path):
    trc("stats", write(one_thread(span("a", 0, 9), counter(9, "depth", 4))), "--save", "out.trc")
    whole, expected = (tmp_path / "out.trc").read_bytes(), trc("stats", "--json", "out.trc").out
    for place in range(0, len(whole), 3):
        flipped = whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1:]
        result = trc("stats", "--json", "-", input=flipped, status=(0, 1, 3))
        assert result.returncode or result.out == expected


def test_joining_timers_that_may_nest_is_noted(trc, write):
    trc("stats", write(one_thread(span("a1", 0, 9, span("a2", 1, 3), span("b", 4, 5)))),
        "--save", "out.trc")
    assert "ran inside another" in trc("stats", "out.trc", "--rename", "a.=a").err
    assert trc("stats", "out.trc", "--rename", "a2|b=leaf").err == ""


@pytest.mark.parametrize("words", ["export --chrome", "export --folded", "dump", "stats --to 1ns",
                                   "export --csv", "export --perfetto", "export --pprof",
                                   "filter --from 1ns -o x.trc", "merge --align a -o x.trc"])
def test_what_needs_events_is_refused_by_name(trc, write, tmp_path, words):
    trc("stats", write(one_thread(span("a", 0, 9))), "--save", "out.trc")
    result = trc(*words.split(), "out.trc", status=1)
    assert "out.trc: a summary has no" in result.err and not result.stdout
    assert not (tmp_path / "x.trc").exists()


@pytest.mark.parametrize("words", ["--tree", "--frames", "--callers a", "--by arg:a"])
def test_a_view_that_a_summary_cannot_hold_is_not_saved(trc, words):
    assert "not both" in trc("stats", "a.trc", "--save", "out.trc", *words.split(), status=2).err
