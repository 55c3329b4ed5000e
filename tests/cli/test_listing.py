"""The lines of trc dump, and their order."""
import pytest

from traces import (Recording, Thread, activity, annotate, begin, counter, flatten, instant,
                    one_thread, span)


def test_each_event_is_one_readable_line(trc, write):
    main = Thread(span("solve", 1000, 1231000, instant(2000, "miss\033"),
                       args={"rows": 512, "path": "a.csv"}))
    io = Thread([counter(1250, "queue", 3), begin(3000, "read")], tid=101, name="io")
    assert trc("dump", write(Recording([main, io], end_ns=12 * 10**9))).out.splitlines() == [
        ' 0.000001000  app[100]/main[100]  > solve rows=512 path="a.csv"',
        " 0.000001250  app[100]/io[101]    # queue = 3",
        " 0.000002000  app[100]/main[100]    * miss\\x1b",
        " 0.000003000  app[100]/io[101]    > read",
        " 0.001231000  app[100]/main[100]  < solve 1.23 ms",
        "12.000000000  app[100]/io[101]    < read 12.0 s (partial)"]


def test_ranks_that_share_their_pid_can_be_told_apart(trc, write):
    path = write([one_thread(instant(1, "a"), rank=0), one_thread(instant(2, "b"), id=2, rank=12)])
    assert trc("dump", path).out.splitlines() == ["0.000000001  rank 0 app[100]/main[100]   * a",
                                                  "0.000000002  rank 12 app[100]/main[100]  * b"]
    assert [event["rank"] for event in trc.dump(path)] == [0, 12]


def test_deep_recursion_does_not_make_long_lines(trc, write):
    lines = trc("dump", write(one_thread(*(begin(i, "f") for i in range(1000))))).out.splitlines()
    assert lines[999].endswith(" [999] > f")
    assert max(map(len, lines)) < 130


@pytest.mark.parametrize("jobs", [1, 4])
@pytest.mark.parametrize("padding", [0, 12000], ids=["in memory", "through a temporary file"])
def test_threads_interleave_by_time_then_thread_then_their_own_order(trc, write, jobs, padding):
    threads = [Thread(flatten(instant(i // 3 * (1 + tid % 3), "x" * padding + ".", {"i": i})
                              for i in range(450)), tid=tid) for tid in range(1, 8)]
    events = trc.dump(write(Recording(threads), chunk_events=400), "-j", jobs)
    assert [(event["time_ns"], event["tid"], event["args"]["i"]) for event in events] == sorted(
        (event.time, thread.tid, event.args["i"]) for thread in threads for event in thread.events)


@pytest.mark.parametrize("jobs", [1, 3])
def test_threads_that_take_turns_each_get_the_metadata_that_comes_later(trc, write, jobs):
    def steps(tid, count):
        return [span("step", 10 * i, 10 * i + 5, instant(10 * i + 1, "tick"),
                     instant(10 * i + 2, "tock"), annotate({"n": 1000 * tid + i}))
                for i in range(count)]

    counts = {1: 100, 2: 3, 3: 90, 4: 5}
    threads = [Thread(span("main", 0, 2000, *steps(tid, count), annotate({"n": -tid})), tid=tid)
               for tid, count in counts.items()]
    events = trc.dump(write(Recording(threads), chunk_events=1), "-j", jobs)
    for tid, count in counts.items():
        assert [event["args"]["n"] for event in events if event["tid"] == tid and "args" in event
                ] == [-tid, *range(1000 * tid, 1000 * tid + count)]


def test_an_activity_is_one_line_at_its_end_on_the_thread_that_began_it(trc, write):
    activities = [activity("request", -500, 30, owner=1, args={"n": 1}),
                  activity("wait", 10, 50, partial=True)]
    path = write(Recording([Thread(span("a", 0, 40)), Thread([], tid=101, name="io"),
                            Thread(activities, tid=0, name="", holds_activities=True)]))
    assert trc("dump", path).out.splitlines() == [
        "0.000000000  app[100]/main[100]  > a",
        "0.000000030  app[100]/io[101]    ~ request 530 ns n=1",
        "0.000000040  app[100]/main[100]  < a 40 ns",
        "0.000000050  app[100]/main[100]  ~ wait 40 ns (partial)"]
    assert trc.dump(path)[1::2] == [
        {"time_ns": 30, "pid": 100, "tid": 101, "thread": "io", "event": "activity",
         "name": "request", "depth": 0, "begin_ns": -500, "args": {"n": 1}},
        {"time_ns": 50, "pid": 100, "tid": 100, "thread": "main", "event": "activity",
         "name": "wait", "depth": 0, "begin_ns": 10, "partial": True}]


def test_wall_clock_times_are_local_and_exact(trc, write):
    path = write(one_thread(span("a", 7, 10**9 + 2)))
    assert [line[:35] for line in trc("dump", "--wall", path, env={"TZ": "EET-2"}).out.splitlines()
            ] == ["2023-11-15 00:13:20.000000007 +0200", "2023-11-15 00:13:21.000000002 +0200"]


def test_each_recording_has_its_own_wall_clock(trc, write):
    stepped = one_thread(instant(5, "b"), id=2, monotonic_ns=10**12 + 100, wall_ns=18 * 10**17)
    events = trc.dump("--wall", write([one_thread(instant(1, "a")), stepped]))
    assert [(event["time_ns"], event["wall_ns"]) for event in events] == [
        (1, 17 * 10**17 + 1), (105, 18 * 10**17 + 5)]
