"""stats --callers, against a model that follows each call up its ancestors."""
import collections
from random import Random

import pytest

import generator
import model
from comparison import assert_same_rows, printed_rows, shown, span_figures
from traces import one_thread, span

APP = one_thread(span("main", 0, 1000, span("load", 0, 400, span("parse", 0, 300)),
                      span("parse", 500, 540), span("parse", 600, 660)))


def expected_callers(calls, name):
    paths = collections.defaultdict(list)
    for call in calls:
        path = (name,)
        paths[path].append(call)
        for caller in reversed(call.ancestors):
            path += (shown(caller.name),)
            paths[path].append(call)
            if caller.name == name:
                break
    outermost = {call for call in calls if name not in [outer.name for outer in call.ancestors]}
    return {("span", path): span_figures(members, outermost.intersection(members))
            for path, members in paths.items()}


@pytest.mark.parametrize("seed", range(30))
def test_callers_equal_the_model(trc, write, tmp_path, seed):
    random = Random(seed)
    recordings = generator.random_trace(random)
    config = random.choice([{}, {"filter": {"exclude": ["main"]}}])
    spans = [item for item in model.select(recordings, config)
             if item.kind == "span" and item.name in generator.SPAN_NAMES]
    name = random.choice(spans).name
    stats = trc.stats(write(recordings, **generator.random_layout(random)), "--callers", name,
                      "-j", random.choice([1, 3]),
                      *generator.filter_words(random, config, tmp_path))
    assert_same_rows(printed_rows(stats),
                     expected_callers([item for item in spans if item.name == name], name))


def test_each_caller_has_its_share_of_the_time_and_of_the_calls(trc, write):
    lines = trc("stats", write(APP), "--callers", "parse").out.splitlines()[1:]
    assert [[word for word in line.split() if word.endswith("%")] for line in lines] == [
        ["100.0%", "100.0%"], ["75.0%", "33.3%"], ["75.0%", "33.3%"], ["25.0%", "66.7%"]]
    assert [line[:8].rstrip() for line in lines] == ["parse", "  load", "    main", "  main"]


def test_a_timer_that_is_not_there_is_an_error(trc, write):
    assert '"pars"' in trc("stats", write(APP), "--callers", "pars", status=1).err
