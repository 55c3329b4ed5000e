"""trc info."""
import pytest

from traces import Recording, Thread, annotate, begin, counter, flatten, instant, one_thread, span


def stuck():
    main = Thread(flatten([begin(0, "main"), span("load", 10, 20, instant(15, "miss")),
                           begin(30, "lock", {"name": "db"}), annotate({"tries": 2}),
                           counter(40, "queue", 1)]))
    io = Thread(span("read", 5, 25), tid=101, name="io", dropped=4, unmatched_ends=2, shortened=1)
    return Recording([main, io], rank=0, end_ns=2030, ending="died")


def open_names(info):
    return [entry["name"] for entry in info["processes"][0]["threads"][0]["open"]]


@pytest.mark.parametrize("chunk_events", [1, 2, 1000])
def test_json_has_the_counts_and_the_open_spans(trc, write, chunk_events):
    path = write(stuck(), chunk_events=chunk_events)
    main = {"index": 0, "tid": 100, "name": "main", "spans": 3, "instants": 1, "counters": 1,
            "lost": 0, "unmatched_ends": 0, "shortened": 0,
            "open": [{"name": "main", "begin_ns": 0, "args": {}},
                     {"name": "lock", "begin_ns": 30, "args": {"name": "db", "tries": 2}}]}
    io = {"index": 1, "tid": 101, "name": "io", "spans": 1, "instants": 0, "counters": 0,
          "lost": 4, "unmatched_ends": 2, "shortened": 1, "open": []}
    process = {"name": "app", "pid": 100, "host": "host", "rank": 0, "start_wall_ns": 17 * 10**17,
               "duration_ns": 2030, "clock": "system", "ending": "died", "live_file": True,
               "threads": [main, io]}
    expected = {"processes": [process], "spans": 4, "instants": 1, "counters": 1, "lost": 4,
                "unmatched_ends": 2, "shortened": 1, "duration_ns": 2030,
                "bytes": path.stat().st_size}
    assert trc.info(path) == expected
    assert trc.info(path, "--include", "*") == expected


def test_people_see_where_a_thread_is_stuck(trc, write):
    text = trc("info", write(stuck()), env={"TZ": "UTC"}).out
    assert text.startswith("app[100] on host, rank 0\n  started   2023-11-14 22:13:20 +0000\n")
    assert ("  still open on main[100], outermost first:\n"
            "     2.03 us  main\n"
            '     2.00 us  lock name="db" tries=2\n') in text
    assert "4 spans, 1 instant, 1 counter value\n4 lost, 2 unmatched ends, 1 shortened\n" in text


def test_a_deep_stack_is_abbreviated_only_for_people(trc, write):
    path = write(one_thread(*(begin(i, f"f{i}") for i in range(1000))))
    text = trc("info", path).out
    assert " f7\n" in text and "(976 more)" in text and " f984\n" in text and "f500" not in text
    assert len(open_names(trc.info(path))) == 1000


def test_a_filter_changes_the_counts_and_the_threads(trc, write):
    info = trc.info(write(stuck()), "--thread", "main", "--include", "lo*")
    assert (info["spans"], info["instants"], info["lost"]) == (2, 0, 0)
    assert len(info["processes"][0]["threads"]) == 1
    assert open_names(info) == ["lock"]


@pytest.mark.parametrize("chunk_events", [1, 2, 1000])
def test_a_window_shows_the_spans_open_at_its_end(trc, write, chunk_events):
    path = write(stuck(), chunk_events=chunk_events)
    assert open_names(trc.info(path, "--to", "17ns")) == ["main", "load"]
    assert open_names(trc.info(path, "--from", "12ns", "--to", "25ns")) == ["main"]


def test_slices_of_a_run_are_one_process(trc, write):
    slices = [one_thread(span("a", 0, 50), id=2, run=1),
              one_thread(span("b", 60, 90), id=3, run=1, start_ns=50)]
    [process] = trc.info(write(slices))["processes"]
    assert process["duration_ns"] == 90
    assert [thread["spans"] for thread in process["threads"]] == [2]


def test_a_file_without_its_end_is_cut_short(trc, write):
    path = write(stuck())
    path.write_bytes(path.read_bytes()[:-40])
    assert trc.info(path, status=3)["processes"][0]["ending"] == "cut short"
