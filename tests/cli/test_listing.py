"""The lines of trc dump, and their order."""
import pytest

from traces import Recording, Thread, begin, counter, flatten, instant, one_thread, span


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
