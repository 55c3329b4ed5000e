"""Compares what trc prints with the figures that the model's items give by definition."""
import collections
import csv
import io
import math
from fractions import Fraction

import model
from traces import to_bytes

GROUP_KEYS = {"": (), "thread": ("process", "pid", "thread", "tid"), "process": ("process", "pid"),
              "arg": ("arg",)}
SECTIONS = {"span": "spans", "instant": "instants", "counter": "counters"}


class Any:
    """Equal to every number that passes a test."""

    def __init__(self, description, test):
        self.description, self.test = description, test

    def __eq__(self, number):
        return self.test(number)

    def __repr__(self):
        return f"<{self.description}>"


def near(exact, slack):
    return Any(f"{float(exact)} ± {float(slack)}", lambda got: abs(Fraction(got) - exact) <= slack)


def rounded_root(square):
    return Any(f"{math.sqrt(square)} rounded",
               lambda got: max(2 * got - 1, 0)**2 <= 4 * square <= (2 * got + 1)**2)


def shown(value):
    """A value as JSON holds it, in a form that tells true from 1."""
    if isinstance(value, str):
        return to_bytes(value).decode(errors="backslashreplace")
    return (value,) if isinstance(value, bool) else value


def span_figures(spans, outermost):
    durations = sorted(span.end - span.begin for span in spans)
    mean = Fraction(sum(durations), len(spans))
    ranked = {percent: durations[math.ceil(Fraction(percent * len(spans), 100)) - 1]
              for percent in (50, 90, 99)}
    return {
        "count": len(spans), "total_ns": sum(span.end - span.begin for span in outermost),
        "self_ns": sum(span.self_ns for span in spans), "min_ns": durations[0],
        "max_ns": durations[-1], "mean_ns": near(mean, Fraction(1, 2)),
        "stddev_ns": rounded_root(Fraction(sum(ns**2 for ns in durations), len(spans)) - mean**2),
        **{f"p{percent}_ns": near(ns, Fraction(ns, 100)) for percent, ns in ranked.items()},
        "partial": sum(span.partial for span in spans)}


def counter_figures(items):
    values = [item.args["value"] for item in items]
    latest = max(item.begin for item in items)
    lasts = {id(item.thread): item.args["value"] for item in items if item.begin == latest}
    return {"count": len(values), "min": min(values), "max": max(values),
            "mean": near(sum(map(Fraction, values)) / len(values), 1e-9 * max(map(abs, values))),
            "last": Any(f"one of {list(lasts.values())}", lambda got: got in lasts.values())}


def figures(kind, members, tree):
    if kind != "span":
        return counter_figures(members) if kind == "counter" else {"count": len(members)}
    same_row = set(members)
    return span_figures(members, [span for span in members
                                  if tree or same_row.isdisjoint(span.ancestors)])


def expected_rows(items, by="", tree=False):
    """Figures by (kind, path of names, group keys...)."""
    grouping, _, arg_key = by.partition(":")
    rows = collections.defaultdict(list)
    for item in items:
        keys = {"process": item.recording.name, "pid": item.recording.pid, "tid": item.thread.tid,
                "thread": item.thread.name, "arg": item.args.get(arg_key)}
        path = (item.ancestors if tree and item.kind == "span" else []) + [item]
        rows[(item.kind, tuple(shown(step.name) for step in path),
              *(shown(keys[key]) for key in GROUP_KEYS[grouping]))].append(item)
    return {key: figures(key[0], members, tree) for key, members in rows.items()}


def path_of(row, branch):
    """Checks that tree rows come in pre-order; `branch` leads to the row before."""
    identity, parent, depth = row.pop("id"), row.pop("parent"), row.pop("depth")
    assert depth <= len(branch)
    assert parent == (branch[depth - 1][0] if depth else None)
    branch[depth:] = [(identity, row.pop("name"))]
    return tuple(name for _, name in branch)


def printed_rows(stats, by=""):
    """The output of stats --json in the form of expected_rows()."""
    rows, branch = {}, []
    for kind, section in SECTIONS.items():
        for row in map(dict, stats[section]):
            path = path_of(row, branch) if "depth" in row else (row.pop("name"),)
            key = (kind, path, *(shown(row.pop(key)) for key in GROUP_KEYS[by.partition(":")[0]]))
            assert key not in rows
            rows[key] = row
    return rows


def stats_from_csv(data):
    """The output of stats --csv, without --by arg, in the form of --json."""
    def parse(column, cell):
        if column in ("name", "process", "thread"):
            return cell
        return int(cell) if cell.lstrip("-").isdigit() else float(cell)

    stats = {section: [] for section in SECTIONS.values()}
    text = io.StringIO(data.decode(errors="backslashreplace"), newline="")
    table = csv.DictReader(text, strict=True)
    assert table.fieldnames[0] == "kind"
    for row in table:
        stats[SECTIONS[row.pop("kind")]].append(
            {column: parse(column, cell) for column, cell in row.items()
             if cell or column in ("name", "process", "thread") and column in table.fieldnames})
    return stats


def assert_same_rows(printed, expected):
    assert set(printed) == set(expected)
    for key, row in expected.items():
        assert (key, {figure: printed[key].get(figure) for figure in row}) == (key, row)


def assert_stats_match(stats, recordings, config=None, by="", tree=False):
    expected = expected_rows(model.select(recordings, config or {}), by, tree)
    assert_same_rows(printed_rows(stats, by), expected)


def dump_line(item, event, time):
    line = {"time_ns": time, "pid": item.recording.pid, "tid": item.thread.tid,
            "thread": shown(item.thread.name), "event": event, "name": shown(item.name),
            "depth": item.depth}
    if event == "counter":
        line["value"] = item.args["value"]
    if event == "activity":
        line["begin_ns"] = item.begin
    if event in ("end", "activity") and item.partial:
        line["partial"] = True
    if event not in ("end", "counter") and item.args:
        line["args"] = [(shown(key), shown(value)) for key, value in item.args.items()]
    return line


def expected_dump(items):
    """Lines by (pid, tid)."""
    threads, stack = collections.defaultdict(list), []
    for item in items + [None]:
        while stack and (item is None or stack[-1] not in item.ancestors):
            span = stack.pop()
            threads[span.recording.pid, span.thread.tid].append(dump_line(span, "end", span.end))
        if item:
            event = "begin" if item.kind == "span" else item.kind
            threads[item.recording.pid, item.thread.tid].append(dump_line(item, event, item.begin))
            stack += [item] if item.kind == "span" else []
    return threads


def in_any_order(lines):
    return sorted(repr(sorted(line.items())) for line in lines)


def assert_dump_matches(lines, recordings, config=None):
    times = [line["time_ns"] for line in lines]
    assert times == sorted(times)
    threads, activities = collections.defaultdict(list), []
    for line in map(dict, lines):
        args = [(key, shown(value)) for key, value in line.pop("args", {}).items()]
        own = activities if line["event"] == "activity" else threads[line["pid"], line["tid"]]
        own.append({**line, "args": args} if args else line)
    items = model.select(recordings, config or {})
    assert in_any_order(activities) == in_any_order(
        dump_line(item, "activity", item.end) for item in items if item.is_activity)
    expected = expected_dump([item for item in items if not item.is_activity])
    assert set(threads) == set(expected)
    for thread, own_lines in expected.items():
        assert threads[thread] == own_lines
