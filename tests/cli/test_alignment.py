"""merge --align and --shift."""
import json
from random import Random

import pytest

from command import parse_json
from traces import Recording, begin, instant, one_thread, span

SECOND, JITTER_NS, ROUNDS = 10**9, 2000, 41
WALL_NS = Recording([]).wall_ns


def barrier_ends(random):
    """On the true clock. One round in five is held up, by far more than the jitter."""
    return [(k + 1) * 10**7 + random.randint(-JITTER_NS // 2, JITTER_NS // 2)
            + (random.random() < 0.2) * random.randrange(5 * 10**6) for k in range(ROUNDS)]


def skewed_rank(random, rank, skew_ns):
    events = [span("barrier", end_ns - random.randrange(10**6), end_ns) if rank % 2
              else instant(end_ns, "barrier") for end_ns in barrier_ends(random)]
    return one_thread(instant(0, "start"), *events, id=rank + 1, pid=100 + rank, rank=rank,
                      boot_id=bytes([rank + 1]) * 16, wall_ns=WALL_NS + skew_ns)


def align(trc, *words, name="barrier"):
    return parse_json(trc("merge", *words, "--align", name, "--json", "-o", "out.trc").stdout)[
        "offsets"]


def starts(trc, *words):
    return {line["pid"]: line["time_ns"] for line in trc.dump(*words, "--include", "start")}


@pytest.mark.parametrize("seed", range(10))
def test_planted_skews_come_back_within_the_jitter(trc, write, seed):
    random = Random(seed)
    skews = [random.randint(-9 * SECOND, 9 * SECOND) for _ in range(5)]
    files = [write(skewed_rank(random, rank, skew), chunk_events=7)
             for rank, skew in enumerate(skews)]
    offsets = align(trc, *reversed(files))
    assert [(row["rank"], row["marks"]) for row in offsets] == [(rank, ROUNDS) for rank in range(5)]
    for row, skew in zip(offsets, skews):
        assert abs(row["offset_ns"] - (skews[0] - skew)) <= JITTER_NS
        assert row["median_error_ns"] <= JITTER_NS
    assert all(row["max_error_ns"] > 10**6 for row in offsets[1:])
    assert max(starts(trc, "out.trc").values()) <= 2 * JITTER_NS
    assert trc.spans("out.trc") == trc.spans(*files)
    assert {row["offset_ns"] for row in align(trc, "out.trc")} == {0}


def test_processes_of_one_boot_move_too_and_slices_keep_their_places(trc, write):
    files = [write(one_thread(instant(0, "start"), span("barrier", 1, ns), id=ns, pid=ns))
             for ns in (100, 130)]
    assert "-0.000000030 s" in trc("merge", *files, "--align", "barrier", "-o", "out.trc").out
    assert starts(trc, "out.trc") == {100: 30, 130: 0}
    trc("filter", "out.trc", "--exclude", "barrier", "-o", "slice.trc")
    trc("stats", "out.trc", "--save", "summary.trc")
    assert starts(trc, "slice.trc") == starts(trc, files[1], "out.trc") == {100: 30, 130: 0}
    assert trc.stats("summary.trc") == trc.stats("out.trc")


def test_the_window_counts_on_the_aligned_timeline_and_hides_no_mark(trc, write):
    files = [write(one_thread(instant(0, "start"), span("sync 1", 1, ns), id=ns, pid=ns))
             for ns in (100, 130)]
    align(trc, *files, "--rename", "sync.*=barrier", "--include", "start", "--from", "10ns")
    assert starts(trc, "out.trc") == {100: 20}


def pytorch_rank(folder, random, rank, skew_ns):
    """As its profiler writes it: the GPU and the list of steps are processes of their own."""
    events = [{"ph": "X", "name": "nccl:all_reduce", "pid": 4000, "tid": 1, "dur": 50,
               "ts": (end_ns + skew_ns) / 1000 - 50} for end_ns in barrier_ends(random)]
    events += [{"ph": "i", "name": "start", "pid": pid, "tid": 7, "ts": skew_ns / 1000}
               for pid in (0, "Spans")]
    path = folder / f"rank{rank}.pt.trace.json"
    path.write_text(json.dumps({"distributedInfo": {"rank": rank}, "traceEvents": events,
                                "baseTimeNanoseconds": WALL_NS}))
    return path


def test_all_processes_of_an_imported_rank_move_together(trc, tmp_path):
    random, skews = Random(1), [3 * SECOND, 0, 7 * SECOND + 5]
    files = [pytorch_rank(tmp_path, random, rank, skew) for rank, skew in enumerate(skews)]
    trc("import", *files, "-o", "imported.trc")
    for inputs in (files, ["imported.trc"]):
        for row, skew in zip(align(trc, *inputs, name="nccl:all_reduce"), skews, strict=True):
            assert abs(row["offset_ns"] - (skews[0] - skew)) <= JITTER_NS
        times = [line["time_ns"] for line in trc.dump("out.trc", "--include", "start")]
        assert len(times) == 6 and max(times) <= 2 * JITTER_NS


def test_a_process_without_the_name_is_named_and_nothing_is_written(trc, write, tmp_path):
    good = write(one_thread(span("barrier", 0, 5)))
    bad = write(one_thread(begin(0, "barrier"), id=2, pid=77, name="idle", rank=4))
    message = trc("merge", good, bad, "--align", "barrier", "-o", "out.trc", status=1).err
    assert f'{bad}: idle (pid 77, rank 4) has no span or instant "barrier"' in message
    assert not (tmp_path / "out.trc").exists()
    assert len(align(trc, good, bad, "--process", "app")) == 1


def test_a_rank_that_ended_early_is_paired_from_the_first_mark_with_a_note(trc, write):
    files = [write(one_thread(*(instant(ns + late, "barrier") for ns in marks), id=late, pid=late,
                              rank=late)) for late, marks in ((1, [10, 20, 50]), (6, [10, 20]))]
    result = trc("merge", *files, "--align", "barrier", "-o", "-")
    assert "-0.000000005 s" in result.err and "equally often" in result.err
    assert trc.stats("-", input=result.stdout)["instants"][0]["count"] == 5


@pytest.mark.parametrize("who", ["input2.trc", "rank:1", "pid:2", "server", "PATH"])
@pytest.mark.parametrize("shift, expected", [("1.5 ms", {1: 0, 2: 1500000}),
                                             ("-2s", {1: 2 * SECOND, 2: 0})])
def test_a_shift_moves_what_it_names(trc, write, who, shift, expected):
    files = [write(one_thread(instant(0, "start"), id=pid, pid=pid, rank=pid - 1, name=name))
             for pid, name in ((1, "client"), (2, "server"))]
    who = who.replace("PATH", str(files[1]))
    assert trc("merge", *files, "--shift", f"{who}={shift}", "-o", "out.trc").out == ""
    assert starts(trc, "out.trc") == expected


@pytest.mark.parametrize("given, who", [("b", "b"), ("b/", "b"), ("b", "b/")])
def test_a_shift_moves_a_whole_folder(trc, write, tmp_path, given, who):
    for pid, folder in enumerate(["bb", "b", "b"], 1):
        (tmp_path / folder).mkdir(exist_ok=True)
        write(one_thread(instant(0, "start"), id=pid, pid=pid)).rename(
            tmp_path / folder / f"{pid}.trc")
    trc("merge", "bb", given, "--shift", f"{who}=7ns", "-o", "out.trc")
    assert starts(trc, "out.trc") == {1: 0, 2: 7, 3: 7}


@pytest.mark.parametrize("words, status, message", [
    ("--shift 5ms", 2, "expected WHO=TIME"), ("--shift app=5", 2, "has no unit"),
    ("--json", 2, "--align"), ("--shift rank:9=5ms", 1, '"rank:9" is no input file'),
    ("--shift app=640000h --shift app=640000h", 1, "73 years")])
def test_a_bad_shift_says_what_is_wrong(trc, write, words, status, message):
    trace = write(one_thread(span("a", 0, 1)))
    assert message in trc("merge", trace, "-o", "out.trc", *words.split(), status=status).err
