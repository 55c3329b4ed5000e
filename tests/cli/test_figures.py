"""What each figure of trc stats means, on traces small enough to work out by hand."""
import pytest

from traces import (Recording, Thread, Unsigned, annotate, begin, counter, end, flatten, instant,
                    one_thread, partial_end, span)

YEAR_NS = 365 * 24 * 3600 * 10**9
RECURSION = one_thread(span("f", 0, 100, span("g", 10, 70, span("f", 20, 50)), span("f", 80, 90)))


@pytest.fixture(params=[1, 60000], ids=["one event a chunk", "one chunk"])
def rows(request, trc, write):
    return lambda recordings, *words: trc.spans(write(recordings, chunk_events=request.param),
                                                *words)


def pick(row, *figures):
    return tuple(row[figure] for figure in figures)


def calls(durations):
    return one_thread(*(span("f", 10**7 * place, 10**7 * place + ns)
                        for place, ns in enumerate(durations)))


def test_count_includes_recursive_calls(rows):
    assert rows(RECURSION)["f"]["count"] == 3


def test_recursion_is_not_counted_twice_in_total_time(rows):
    assert rows(RECURSION)["f"]["total_ns"] == 100


def test_self_time_is_duration_less_the_direct_children(rows):
    found = rows(RECURSION)
    assert (found["f"]["self_ns"], found["g"]["self_ns"]) == (30 + 30 + 10, 30)


def test_calls_at_the_same_time_on_two_threads_both_count_in_total_time(rows):
    threads = [Thread(span("f", 0, 100), tid=1), Thread(span("f", 10, 40), tid=2)]
    assert rows(Recording(threads))["f"]["total_ns"] == 130


def test_min_max_and_mean_are_over_every_call(rows):
    assert pick(rows(RECURSION)["f"], "min_ns", "max_ns", "mean_ns") == (10, 100, 47)


def test_stddev_is_that_of_the_population(rows):
    assert rows(calls([200, 400, 400, 400, 500, 500, 700, 900]))["f"]["stddev_ns"] == 200


def test_percentiles_are_by_nearest_rank(rows):
    row = rows(calls([1000 * 2**power for power in range(10)]))["f"]
    assert pick(row, "p50_ns", "p90_ns", "p99_ns") == pytest.approx((16e3, 256e3, 512e3), rel=0.01)


def test_year_long_sums_over_many_threads_are_exact(rows):
    threads = [Thread(span("f", 0, YEAR_NS + 6 * (tid % 2)), tid=tid) for tid in range(1, 1201)]
    row = rows(Recording(threads))["f"]
    assert row["total_ns"] == row["self_ns"] == 1200 * YEAR_NS + 3600 > 2**64
    assert pick(row, "mean_ns", "stddev_ns", "max_ns") == (YEAR_NS + 3, 3, YEAR_NS + 6)


def test_stddev_is_exact_when_the_sum_of_squares_passes_128_bits(rows):
    threads = [Thread(span("f", 0, 2**60 + 10 * (tid % 2)), tid=tid) for tid in range(1, 601)]
    assert pick(rows(Recording(threads))["f"], "mean_ns", "stddev_ns") == (2**60 + 5, 5)


def test_a_span_still_open_is_partial_and_ends_with_its_recording(rows):
    row = rows(one_thread(begin(10, "f"), span("g", 20, 30), end_ns=100))["f"]
    assert pick(row, "count", "partial", "total_ns", "self_ns") == (1, 1, 90, 80)


def test_a_span_still_open_ends_with_its_thread(rows):
    recording = Recording([Thread([begin(10, "f")], end_ns=40)], end_ns=100)
    assert pick(rows(recording)["f"], "partial", "total_ns") == (1, 30)


def test_a_span_still_open_lasts_to_an_event_later_than_the_recordings_end(rows):
    threads = [Thread([begin(10, "f")], tid=1), Thread([instant(500, "late")], tid=2)]
    assert rows(Recording(threads, end_ns=100))["f"]["total_ns"] == 490


def test_a_partial_end_makes_its_span_partial(rows):
    assert rows(one_thread(begin(0, "f"), partial_end(5)))["f"]["partial"] == 1


def test_hidden_time_is_not_self_time(rows):
    row = rows(one_thread(begin(0, "f"), end(100)._replace(hidden=70)))["f"]
    assert pick(row, "total_ns", "self_ns") == (100, 30)


def test_the_window_clips_spans_before_self_time_is_computed(rows):
    found = rows(RECURSION, "--from", "15ns", "--to", "60ns")
    assert pick(found["f"], "count", "partial", "total_ns", "self_ns") == (2, 1, 45, 30)
    assert pick(found["g"], "count", "partial", "total_ns", "self_ns") == (1, 1, 45, 15)


def test_the_window_includes_its_start_and_not_its_end(rows):
    recording = one_thread(span("before", 0, 10), span("at start", 10, 10), span("whole", 10, 20),
                           span("at end", 20, 20), span("after", 20, 30))
    found = rows(recording, "--from", "10ns", "--to", "20ns")
    assert {name: row["partial"] for name, row in found.items()} == {"at start": 0, "whole": 0}


def test_a_selection_never_changes_a_number(rows):
    assert rows(RECURSION, "--exclude", "g") == {"f": rows(RECURSION)["f"]}


def test_total_time_counts_the_outermost_selected_calls(rows):
    recording = one_thread(span("f", 0, 100, span("f", 10, 30, args={"n": 1})))
    assert rows(recording, "--where", "n == 1")["f"]["total_ns"] == 20


def test_min_duration_applies_after_clipping(rows):
    assert set(rows(RECURSION, "--from", "40ns", "--min-duration", "31ns")) == {"f"}


def test_where_sees_metadata_added_at_the_end_of_a_long_span(rows):
    inside = flatten(span("g", time, time + 1) for time in range(1, 40, 2))
    recording = one_thread(span("f", 0, 100, inside, annotate({"n": 2}), args={"n": 1}))
    assert set(rows(recording, "--where", "n == 2")) == {"f"}
    assert rows(recording, "--where", "n == 1") == {}


def test_more_callees_than_a_context_holds_are_all_told_apart(rows):
    inside = [span(f"g{place % 300}", 10 * place, 10 * place + 5, instant(10 * place, "tick"))
              for place in range(600)]
    found = rows(one_thread(span("f", 0, 10**4, *inside)), "--include", "g*")
    assert {name: row["count"] for name, row in found.items()} == {f"g{n}": 2 for n in range(300)}


def test_counters_have_their_range_mean_and_latest_value(trc, write):
    threads = [Thread([counter(0, "c", -4), counter(30, "c", 2.5)], tid=1),
               Thread([counter(20, "c", Unsigned(9))], tid=2)]
    assert trc.stats(write(Recording(threads)))["counters"] == [
        {"name": "c", "count": 3, "min": -4, "max": 9, "mean": 2.5, "last": 2.5}]


def test_losses_are_summed_over_threads_and_reported(trc, write):
    path = write(Recording([Thread(span("f", 0, 1), tid, dropped=20, unmatched_ends=3, shortened=4)
                            for tid in (1, 2)]))
    assert pick(trc.stats(path), "lost", "unmatched_ends", "shortened") == (40, 6, 8)
    assert "40" in trc("stats", path).err
