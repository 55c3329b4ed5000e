"""Levels, pauses, depth and globs skip spans, and no end or annotation goes to the wrong one."""
import dataclasses
import errno
from random import Random

import pytest

import model
import reader
from scenarios import counts, tree_paths

CEILING = 3  # TRC_MAX_LEVEL in script.c
LEVELS = {"begin": 1, "begin_handle": 1, "begin_literal": 1, "begin_fine": 3, "begin_finest": 4}


@pytest.fixture
def script(scenario, tmp_path):
    """Makes the calls, and returns their results and the events as (kind, name, args)."""
    def run(calls, path="app.trc", **variables):
        results = scenario("script", *calls.split(), env=variables)
        [recording] = reader.read(tmp_path / path)
        return list(results.values()), [(event.kind, event.name, event.args)
                                        for thread in recording.threads for event in thread.events]
    return run


def begun(name, **args):
    return "begin", name, args


END, PARTIAL_END = ("end", None, {}), ("partial end", None, {})


@pytest.mark.parametrize("option, variable, highest", [
    (0, "", 2), (1, "", 1), (3, "", 3), (-1, "", 0), (3, "1", 1), (0, "0", 0), (0, "9", CEILING)])
def test_only_events_up_to_the_level_are_kept_or_evaluated(trc, scenario, option, variable,
                                                           highest):
    assert scenario("levels", option, env={"TRC_LEVEL": variable}) == {
        "on_before": 0, **{f"on{level}": level <= highest for level in range(1, 5)},
        "evaluations": 5 * highest}
    stats = trc.stats("app.trc")
    assert {row["name"]: row["count"] for row in stats["spans"] + stats["instants"]} == {
        f"{kind} {level}": 1 for kind in ("scope", "begin", "instant", "activity")
        for level in range(1, highest + 1)}
    assert (stats["unmatched_ends"], stats["misuses"], stats["lost"]) == (0, 0, 0)


def test_an_annotation_inside_a_skipped_scope_goes_to_no_other_span(trc, scenario):
    scenario("annotation_in_skipped_scope")
    assert [line.get("args") for line in trc.dump("app.trc")] == [{"for_outer": 2}, None]


def test_nothing_begins_on_any_thread_during_a_pause_but_open_spans_end(script):
    assert script("begin:a pause begin:b end instant:i activity:c add_span:5 other_thread end "
                  "resume begin:d end") == ([0, 0], [begun("a"), END, begun("d"), END])


def test_the_end_of_a_span_begun_in_a_pause_closes_no_other(script):
    _, events = script("begin:a pause begin:b resume end begin:c end end")
    assert events == [begun("a"), begun("c"), END, END]


def test_the_depth_limit_counts_recorded_spans(trc, script):
    script("begin:a begin:x begin_fine:y begin:b begin:c end end end end begin:d end end",
           TRC_MAX_DEPTH=2, TRC_EXCLUDE="x")
    assert tree_paths(trc, "app.trc") == {"a", "a/b", "a/d"}


def test_globs_choose_names_and_the_children_of_an_excluded_span_stay(trc, script):
    script("begin:net.read begin:net.poll begin:db#n=1# end end begin:gui end end instant:gui "
           "instant:db activity:net.poll activity:net.send",
           TRC_INCLUDE="net.*,d?", TRC_EXCLUDE="other,*.poll")
    assert tree_paths(trc, "app.trc") == {"net.read", "net.read/db", "net.send"}
    assert [row["name"] for row in trc.stats("app.trc")["instants"]] == ["db"]


def test_the_options_select_as_the_variables_do(trc, scenario):
    scenario("selection_from_options")
    assert tree_paths(trc, "app.trc") == {"a1", "a1/a2"}


def test_frames_are_numbered_and_marks_are_not_subject_to_globs(script):
    _, events = script(f"begin:a flow_out:{2**64 - 1} frame flow_in:7 end frame",
                       TRC_INCLUDE="a", TRC_EXCLUDE="trc.*")
    assert events == [
        begun("a"), ("instant", "trc.flow_out", {"id": 2**64 - 1}),
        ("instant", "trc.frame", {"number": 1}), ("instant", "trc.flow_in", {"id": 7}), END,
        ("instant", "trc.frame", {"number": 2})]


def test_each_recording_counts_its_frames_from_1(script):
    _, events = script("frame frame restart:later.trc frame", "later.trc")
    assert events == [("instant", "trc.frame", {"number": 1})]


def test_an_end_by_name_closes_open_children_as_partial(trc, script):
    assert script("begin:a begin:b begin:c begin:d end_named:b end") == (
        [0], [*map(begun, "abcd"), PARTIAL_END, PARTIAL_END, END, END])
    assert {name: row["partial"] for name, row in trc.spans("app.trc").items()} == {
        "a": 0, "b": 0, "c": 1, "d": 1}


def test_an_end_by_a_name_that_is_not_open_is_counted_and_closes_nothing(trc, script):
    assert script("begin:a end_named:b begin:c end end") == (
        [-errno.ENOENT], [begun("a"), begun("c"), END, END])
    assert trc.stats("app.trc")["misuses"] == 1


def test_an_end_by_name_of_a_skipped_recursive_call_leaves_the_outer_call_open(script):
    assert script("begin:f begin:f end_named:f annotate:1 end_named:f", TRC_MAX_DEPTH=1) == (
        [0, 0], [begun("f", note=1), END])


def test_a_handle_names_the_same_timer_as_its_name_in_every_recording(trc, script):
    script("begin_handle:a end_handle:a restart:later.trc begin_handle:a end begin:a end_handle:a")
    assert (counts(trc, "app.trc"), counts(trc, "later.trc")) == ({"a": 1}, {"a": 2})


@pytest.mark.parametrize("handle", [0, 987654321, -1])
def test_an_unknown_handle_is_counted_and_its_end_closes_nothing(trc, script, handle):
    _, events = script(f"begin:a begin_raw_handle:{handle} end annotate:1 end")
    assert events == [begun("a", note=1), END]
    assert trc.stats("app.trc")["misuses"] == 1


def test_an_end_by_an_unknown_handle_is_an_error(trc, script):
    [result], events = script("begin:a end_raw_handle:987654321 annotate:1 end")
    assert result < 0 and events == [begun("a", note=1), END]
    assert trc.stats("app.trc")["misuses"] == 1


def test_the_recorder_measures_its_cost_per_span(scenario, tmp_path):
    scenario("script", "begin:a", "end")
    assert reader.read(tmp_path / "app.trc")[0].span_cost_ps > 0


@dataclasses.dataclass
class NaiveRecorder:
    """Keeps every open span on one stack, as its name and its metadata, or None if skipped."""
    level: int
    max_depth: int
    exclude: str
    paused: bool = False
    stack: list = dataclasses.field(default_factory=list)
    events: list = dataclasses.field(default_factory=list)
    results: list = dataclasses.field(default_factory=list)

    def begin(self, level, name):
        depth = sum(args is not None for _, args in self.stack)
        is_kept = (not self.paused and level <= min(self.level, CEILING) and depth < self.max_depth
                   and not model.matches(self.exclude.split(","), name))
        self.stack.append((name, {} if is_kept else None))
        self.events += [("begin", *self.stack[-1])] * is_kept

    def end(self, event=END):
        if self.stack and self.stack.pop()[1] is not None:
            self.events.append(event)

    def end_named(self, name):
        self.results.append(0 if name in dict(self.stack) else -errno.ENOENT)
        if name in dict(self.stack):
            while self.stack[-1][0] != name:
                self.end(PARTIAL_END)
            self.end()

    def call(self, verb, name):
        if verb in LEVELS:
            self.begin(LEVELS[verb], "literal" if verb == "begin_literal" else name)
        elif verb in ("end_named", "end_handle"):
            self.end_named(name)
        elif verb == "end":
            self.end()
        elif verb in ("pause", "resume"):
            self.paused = verb == "pause"
        elif verb == "annotate" and self.stack and self.stack[-1][1] is not None:
            self.stack[-1][1].update({} if self.paused else {"note": name})


@pytest.mark.parametrize("seed", range(40))
def test_random_calls_leave_what_a_naive_recorder_keeps(script, seed):
    random = Random(seed)
    naive = NaiveRecorder(random.choice([2, 3, 9]), random.choice([1, 3, 1000]),
                          random.choice(["none", "a", "b,lit*"]))
    verbs = [*LEVELS, "begin", "end", "end", "end", "end_named", "end_handle", "annotate",
             "annotate", "pause", "resume", "resume", "resume", "flush"]
    calls = [(verb, place if verb == "annotate" else random.choice(["a", "b", "c", "literal"]))
             for place, verb in enumerate(random.choices(verbs, k=200))]
    calls += [("end", "")] * len(calls)
    for call in calls:
        naive.call(*call)
    assert script(" ".join(f"{verb}:{name}" for verb, name in calls), TRC_LEVEL=naive.level,
                  TRC_MAX_DEPTH=naive.max_depth, TRC_EXCLUDE=naive.exclude) == (
        naive.results, naive.events)
