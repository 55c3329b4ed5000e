"""trc export --folded, --pprof and --flamegraph, against the model's call tree."""
import collections
import gzip
import os
import re
import shutil
from random import Random
from xml.etree import ElementTree

import pytest

import generator
import model
from command import run
from traces import begin, end, instant, one_thread, span, to_bytes

GO = shutil.which("go", path=f"/usr/lib/go-1.19/bin:{os.environ['PATH']}")
needs_go = pytest.mark.skipif(not GO, reason="Go is not installed")
SVG = "{http://www.w3.org/2000/svg}"
FORMATS = ["--folded", "--pprof", "--flamegraph"]
Box = collections.namedtuple("Box", "path start total colour tooltip")


def shown(name):
    text = to_bytes(name).decode(errors="backslashreplace")
    return text.translate({10: "\\n", 9: "\\t", 27: "\\x1b"}) or "(unnamed)"


def expected_tree(recordings, config):
    """Calls, self time and total time, each by path."""
    calls, own, total = (collections.Counter() for _ in range(3))
    for item in model.select(recordings, config):
        if item.kind == "span":
            path = tuple(shown(step.name) for step in [*item.ancestors, item])
            calls[path] += 1
            own[path] += item.self_ns
            total[path] += item.end - item.begin
    return calls, own, total


@pytest.fixture(params=range(15))
def case(request, write, tmp_path):
    """The words for a random trace and filter, and then its expected tree."""
    random = Random(f"{request.node.originalname} {request.param}")
    recordings = generator.random_full_trace(random)
    config = generator.random_filter(random, recordings) if request.param % 3 else {}
    words = [write(recordings, **generator.random_layout(random)), "-j", random.choice([1, 2, 5]),
             *generator.filter_words(random, config, tmp_path)]
    return words, *expected_tree(recordings, config)


def small_trace():
    return one_thread(span("main", 0, 1000, span("work", 100, 400, span("work", 200, 300)),
                           span("read", 500, 600), span("read", 600, 750)))


def recursion(depth):
    """Every level has 2 ns to itself."""
    return one_thread([begin(level, f"f{level % 7}") for level in range(depth)],
                      [end(depth + 1 + level) for level in range(depth)])


def read_by_pprof(trc, *words):
    """What `go tool pprof -raw` prints, and from that the calls and time by path."""
    trc("export", "--pprof", *words, "-o", "profile")
    result = run([GO, "tool", "pprof", "-raw", trc.folder / "profile"],
                 env={"HOME": trc.folder, "GOCACHE": trc.folder / "cache"})
    assert not result.err
    samples, locations = re.search(r"calls/count time/nanoseconds\n(.*)^Locations\n(.*)^Mappings",
                                   result.out, re.S | re.M).groups()
    runs = {}
    for number, name in re.findall(r"^(?: *(\d+): 0x0 M=1 | {13})(.*) :0 s=0", locations, re.M):
        if number:
            names = runs[number] = []
        names.append(name)
    calls, own = collections.Counter(), collections.Counter()
    for count, time, stack in re.findall(r"(\d+) +(\d+): (.*)", samples):
        path = tuple(name for number in stack.split() for name in runs[number])[::-1]
        calls[path] += int(count)
        own[path] += int(time)
    return result.out, calls, own


def boxes_of(data):
    """All but the top box. Checks that each lies under its caller, and after its neighbour."""
    elements = ElementTree.fromstring(data).findall(f"{SVG}svg")
    boxes, branch, free_from = [], [], collections.Counter()
    for element in elements:
        row, start, total = (int(element.get(f"data-{key}"))
                             for key in ("row", "start-ns", "total-ns"))
        path = (*branch[row - 1].path, element.findtext(f"{SVG}text")) if row else ()
        branch[row:] = [Box(path, start, total, element.find(f"{SVG}rect").get("fill"),
                            element.findtext(f"{SVG}title"))]
        caller = branch[max(row - 1, 0)]
        assert max(caller.start, free_from[row]) <= start <= caller.start + caller.total - total
        free_from[row] = start + total
        for key, time in ("x", start), ("width", total):
            assert float(element.get(key)[:-1]) == pytest.approx(100 * time / branch[0].total,
                                                                 abs=1e-4)
        boxes.append(branch[row])
    return boxes[1:]


def flame_graph(trc, *words):
    return boxes_of(trc("export", "--flamegraph", *words).stdout)


def test_folded_stacks_have_the_self_time_of_each_path(trc, write):
    assert trc("export", "--folded", write([small_trace()])).out == (
        "main 450\nmain;read 250\nmain;work 200\nmain;work;work 100\n")


def test_folded_stacks_equal_the_model(trc, case):
    words, _, own, _ = case
    assert sorted(trc("export", "--folded", *words).out.splitlines()) == sorted(
        f"{';'.join(path)} {time}" for path, time in own.items() if time)


def test_a_name_cannot_split_a_folded_stack(trc, write):
    trace = write([one_thread(span("a;b\nc 7", 0, 5, span("", 1, 2)))])
    assert trc("export", "--folded", trace).out == "a\\x3bb\\nc 7 4\na\\x3bb\\nc 7;(unnamed) 1\n"


@needs_go
def test_pprof_reads_the_calls_and_times_of_the_model(trc, case):
    words, calls, own, _ = case
    assert read_by_pprof(trc, *words)[1:] == (calls, own)


@needs_go
def test_a_profile_has_the_time_and_length_of_its_window(trc, write):
    trace = write([one_thread(span("main", 0, 9 * 10**9))])
    text = read_by_pprof(trc, trace, "--from", "2s", "--to", "5s")[0]
    assert re.search(r"Time: 2023-11-1. ..:..:22 ", text) and "Duration: 3s" in text


@needs_go
def test_pprof_reads_every_level_of_a_deep_stack(trc, write):
    names = tuple(f"f{level % 7}" for level in range(600))
    assert read_by_pprof(trc, write([recursion(600)]))[2] == {
        names[:depth]: 2 for depth in range(1, 601)}


def test_a_profile_of_deep_recursion_is_not_quadratic(trc, write):
    profile = gzip.decompress(trc("export", "--pprof", write([recursion(20000)])).stdout)
    assert len(profile) < 20000 * 400


def test_a_flame_graph_equals_the_model(trc, case):
    words, _, _, total = case
    assert sorted((box.path, box.total) for box in flame_graph(trc, *words)) == sorted(
        (+total).items())


def test_a_box_tells_its_figures(trc, write):
    assert [box.tooltip for box in flame_graph(trc, write([small_trace()]))][1:3] == [
        "read: 250 ns (25.00%), self 250 ns, 2 calls", "work: 300 ns (30.00%), self 200 ns, 1 call"]


def test_a_colour_depends_only_on_the_name(trc, write):
    main, read, work, inner = (box.colour for box in flame_graph(trc, write([small_trace()])))
    alone, = flame_graph(trc, write([one_thread(span("work", 0, 1))]))
    assert work == inner == alone.colour and len({main, read, work}) == 3


@pytest.mark.parametrize("name, label", [
    ("</text><script>a&b</script>]]>", "</text><script>a&b</script>]]>"),
    ("\x00\x01\udcff\uffff\ufffe", "\\x00\\x01\\xff\\uffff\\ufffe"),
    ("測" * 300, "測" * 166 + "...")], ids=["markup", "bytes", "long"])
def test_any_name_stays_text_in_a_flame_graph(trc, write, name, label):
    box, = flame_graph(trc, write([one_thread(span(name, 0, 5))]))
    assert box.path == (label,) and box.tooltip.startswith(f"{label}: 5 ns")


def test_the_narrowest_paths_of_a_huge_tree_share_a_box(trc, write):
    narrow = [span(f"n{number}", 3 * number, 3 * number + 2, span("in", 3 * number, 3 * number + 1))
              for number in range(10001)]
    trace = write([one_thread(span("main", 0, 90000, *narrow, span("wide", 50000, 50004)))])
    assert [box[:3] for box in flame_graph(trc, trace)] == [
        (("main",), 0, 90000), (("main", "wide"), 0, 4), (("main", "(10,001 more)"), 4, 20002)]


def test_a_flame_graph_of_too_many_wide_paths_keeps_their_outer_levels(trc, write):
    """Of 10,500 equally wide paths, the first 333 levels of 30 fit in 10,000 boxes."""
    def chain(number):
        return [*(begin(10 * number, f"n{number}") for _ in range(350)),
                *[end(10 * number + 5)] * 350]

    boxes = flame_graph(trc, write([one_thread(*map(chain, range(30)))]))
    assert collections.Counter(len(box.path) for box in boxes) == dict.fromkeys(range(1, 335), 30)
    assert {box.path[-1] for box in boxes if len(box.path) == 334} == {"(1 more)"}


def test_the_deepest_levels_of_a_flame_graph_share_a_box(trc, write):
    boxes = flame_graph(trc, write([recursion(20000)]))
    assert (len(boxes), boxes[-1].path[-1], boxes[-1].total) == (501, "(1 more)", 39000)


def test_a_trace_without_spans_gives_empty_exports(trc, write):
    trace = write([one_thread(instant(5, "tick"))])
    assert trc("export", "--folded", trace).out == ""
    assert flame_graph(trc, trace) == []
    assert b"nanoseconds" in gzip.decompress(trc("export", "--pprof", trace).stdout)


@pytest.mark.parametrize("flag", FORMATS)
def test_the_bytes_depend_on_neither_jobs_nor_chunks_nor_order(trc, write, flag):
    recordings = generator.random_full_trace(Random(3))
    first = trc("export", flag, write(recordings), "-j", 1)
    second = trc("export", flag, write(recordings[::-1], chunk_events=3), "-j", 4)
    assert first.stdout and first.stdout == second.stdout


def test_a_tree_by_thread_of_one_name_that_calls_itself_is_not_quadratic(trc, tmp_path):
    depth = 400000
    (tmp_path / "deep.json").write_text("[%s]" % ",".join(
        f'{{"ph":"X","name":"f","pid":1,"tid":1,"ts":{level},"dur":{2 * (depth - level)}}}'
        for level in range(depth)))
    [root] = trc.stats("deep.json", "--tree", "--by", "thread", "--top", 1)["spans"]
    assert (root["total_ns"], root["self_ns"]) == (2000 * depth, 2000)
