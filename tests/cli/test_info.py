"""trc info."""
import pytest

from traces import (Entity, Recording, Thread, activity, annotate, begin, counter, flatten, instant,
                    one_thread, span)


def stuck():
    main = Thread(flatten([begin(0, "main"), span("load", 10, 20, instant(15, "miss")),
                           begin(30, "lock", {"name": "db"}), annotate({"tries": 2}),
                           counter(40, "queue", 1)]))
    io = Thread(span("read", 5, 25), tid=101, name="io", dropped=4, unmatched_ends=2, shortened=1,
                misuses=3, pthread=0x7f1200000010, end_ns=26)
    return Recording([main, io], rank=0, end_ns=2030, ending="died")


def open_names(info):
    return [entry["name"] for entry in info["processes"][0]["threads"][0]["open"]]


@pytest.mark.parametrize("chunk_events", [1, 2, 1000])
def test_json_has_the_counts_and_the_open_spans(trc, write, chunk_events):
    path = write(stuck(), chunk_events=chunk_events)
    main = {"index": 0, "tid": 100, "name": "main", "spans": 3, "instants": 1, "counters": 1,
            "lost": 0, "unmatched_ends": 0, "shortened": 0, "misuses": 0,
            "pthread": 0, "cupti_id": 0, "ended": False, "open_activities": [],
            "open": [{"name": "main", "begin_ns": 0, "args": {}},
                     {"name": "lock", "begin_ns": 30, "args": {"name": "db", "tries": 2}}]}
    io = {"index": 1, "tid": 101, "name": "io", "spans": 1, "instants": 0, "counters": 0,
          "lost": 4, "unmatched_ends": 2, "shortened": 1, "misuses": 3, "open": [],
          "pthread": 0x7f1200000010, "cupti_id": 16, "ended": True, "open_activities": []}
    process = {"name": "app", "pid": 100, "host": "host", "rank": 0, "start_wall_ns": 17 * 10**17,
               "duration_ns": 2030, "clock": "system", "ending": "died", "live_file": True,
               "entities": 0, "unavailable_meters": [], "threads": [main, io]}
    expected = {"processes": [process], "spans": 4, "instants": 1, "counters": 1, "lost": 4,
                "unmatched_ends": 2, "shortened": 1, "duration_ns": 2030,
                "misuses": 3, "entities": 0, "bytes": path.stat().st_size}
    assert trc.info(path) == expected
    assert trc.info(path, "--include", "*") == expected


def test_people_see_where_a_thread_is_stuck(trc, write):
    text = trc("info", write(stuck()), env={"TZ": "UTC"}).out
    assert text.startswith("app[100] on host, rank 0\n  started   2023-11-14 22:13:20 +0000\n")
    assert ("  still open on main[100], outermost first:\n"
            "     2.03 us  main\n"
            '     2.00 us  lock name="db" tries=2\n') in text
    assert ("4 spans, 1 instant, 1 counter value\n"
            "4 lost, 2 unmatched ends, 1 shortened, 3 misuses\n") in text
    assert "1 101 0x7f1200000010 16 io yes 1 0 0 4 2 1 3" in " ".join(text.split())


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


def with_activities():
    activities = [activity("request", 0, 40, owner=1), activity("poll", 45, 50),
                  activity("late", 60, 100, owner=1, partial=True),
                  activity("early", 20, 100, owner=1, args={"n": 1}, partial=True)]
    return Recording([Thread(span("main", 0, 100)), Thread([], tid=101, name="io"),
                      Thread(activities, tid=0, name="", holds_activities=True)])


@pytest.mark.parametrize("chunk_events", [1, 1000])
@pytest.mark.parametrize("words", [[], ["--include", "*"], ["--from", "30ns"]])
def test_activities_are_spans_of_the_thread_that_began_them(trc, write, chunk_events, words):
    info = trc.info(write(with_activities(), chunk_events=chunk_events), *words)
    main, io = info["processes"][0]["threads"]
    assert (main["spans"], io["spans"], info["spans"]) == (2, 3, 5)
    assert main["open_activities"] == io["open"] == []
    assert [(entry["name"], entry["args"]) for entry in io["open_activities"]] == [
        ("early", {"n": 1}), ("late", {})]


def test_people_see_the_activities_that_never_ended(trc, write):
    assert ("  activities still open on io[101], oldest first:\n"
            "       80 ns  early n=1\n"
            "       40 ns  late\n") in trc("info", write(with_activities())).out


def test_a_window_shows_the_activities_open_at_its_end(trc, write):
    _, io = trc.info(write(with_activities()), "--to", "30ns")["processes"][0]["threads"]
    assert [entry["name"] for entry in io["open_activities"]] == ["request", "early"]


def test_it_tells_of_entities_the_span_cost_and_missing_meters(trc, write):
    path = write(one_thread(span("a", 0, 1), span_cost_ps=21500, unavailable_meters="cycles,r01c7",
                            entities=[Entity(0, "net", "network"), Entity(1, "conv", "layer")]))
    [process] = trc.info(path)["processes"]
    assert (process["entities"], process["span_cost_ps"]) == (2, 21500)
    assert process["unavailable_meters"] == ["cycles", "r01c7"]
    assert ("  entities  2\n  span cost 21.5 ns\n"
            "  note      unavailable meters: cycles,r01c7\n") in trc("info", path).out


def test_a_summary_has_the_counts_of_its_timers(trc, scenario):
    scenario("script", *"begin:a begin:b end begin:b end frame end".split(),
             env={"TRC_MODE": "summary"})
    info = trc.info("app.trc")
    assert (info["processes"][0]["summary"], info["spans"], info["instants"]) == (True, 3, 1)
    assert trc.info("app.trc", "--include", "b")["spans"] == 2
    assert "  note      a summary" in trc("info", "app.trc").out
    assert "a summary has no" in trc("info", "app.trc", "--to", "1s", status=1).err


def test_an_activity_that_a_program_leaves_open_is_shown_in_any_window(trc, scenario):
    scenario("overlapping_activities")
    [begin_ns] = [line["begin_ns"] for line in trc.dump("app.trc", "--include", "endless")]
    for words in ([], ["--from", f"{begin_ns + 1}ns"]):
        [thread] = trc.info("app.trc", *words)["processes"][0]["threads"]
        assert [entry["name"] for entry in thread["open_activities"]] == ["endless"]
