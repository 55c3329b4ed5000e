"""A naive model of the timeline and of filters: every span is an object, and nothing is fast.

A filter is the YAML file as a dict, with durations as integer nanoseconds.
"""
import dataclasses
import fnmatch
import math
import operator
import re

from traces import FLOW_IN, FLOW_OUT, FRAME, EntityValue, Recording, Thread

COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
               ">": operator.gt, ">=": operator.ge, "~": fnmatch.fnmatchcase}


@dataclasses.dataclass(eq=False)
class Item:
    """A span, an instant or a counter's value. Times count from the trace's start."""
    kind: str
    name: str
    args: dict
    recording: Recording
    thread: Thread
    ancestors: list  # outermost first
    depth: int  # the spans around it, selected or not
    begin: int
    end: int
    partial: bool = False
    self_ns: int = 0
    is_activity: bool = False  # a span of the thread that began it, outside that one's nesting


def origins(recordings):
    """Where time 0 of each recording is on the wall clock."""
    def origin(recording):
        same_boot = [other for other in recordings if other.boot_id == recording.boot_id]
        first = min(same_boot if recording.boot_id else [recording],
                    key=lambda other: other.monotonic_ns)
        return first.wall_ns + recording.monotonic_ns - first.monotonic_ns
    return [origin(recording) for recording in recordings]


def placed(recordings):
    """Pairs each recording with what to add to its times to count from the trace's start."""
    pairs = list(zip(recordings, origins(recordings)))
    start = min(origin + recording.start_ns for recording, origin in pairs)
    return [(recording, origin - start) for recording, origin in pairs]


def duration(recordings):
    return max(shift + recording.last_ns() for recording, shift in placed(recordings))


def window(recordings, config):
    def moment(ns):
        return ns if ns >= 0 else duration(recordings) + ns
    keys = config.get("filter", {})
    return moment(keys.get("from", 0)), moment(keys.get("to", math.inf))


def thread_items(recording, thread, shift, start, stop):
    """Whole spans in the order of their begins, with the self time that is within the window."""
    items, stack, now = [], [], None

    def advance(time, hidden=0):
        nonlocal now
        if stack:
            stack[-1].self_ns += max(0, min(time + shift, stop) - max(now, start)) - hidden
        now = time + shift

    for event in thread.events:
        if event.kind == "annotate":
            stack[-1].args.update(event.args)
            continue
        advance(event.time, event.hidden)
        if event.kind.endswith("end"):
            closed = stack.pop()
            closed.end, closed.partial = now, event.kind == "partial end"
            continue
        kind = "span" if event.kind == "begin" else event.kind
        item = Item(kind, event.name, dict(event.args), recording, thread, stack[:], len(stack),
                    begin=now, end=now)
        items.append(item)
        if kind == "span":
            stack.append(item)
    advance(recording.last_ns() if thread.end_ns is None else thread.end_ns)
    for item in stack:
        item.end, item.partial = now, True
    return items


def activity_items(recording, stream, shift, start, stop):
    return [Item("span", event.name, dict(event.args), recording, recording.threads[event.owner],
                 [], 0, event.begin_ns + shift, event.time + shift, event.partial,
                 max(0, min(event.time + shift, stop) - max(event.begin_ns + shift, start)), True)
            for event in stream.events]


def with_entity_names(args, recording):
    names = {entity.guid: entity.name for entity in recording.entities}
    return {key: names[value] if isinstance(value, EntityValue) else value
            for key, value in args.items()}


def clip(item, start, stop):
    """Cuts the item to the window, and tells whether it is in it."""
    if item.begin == item.end:
        return start <= item.begin < stop
    if item.begin >= stop or item.end <= start:
        return False
    item.partial |= item.begin < start or item.end > stop
    item.begin, item.end = max(item.begin, start), min(item.end, stop)
    return True


def matches(globs, *texts):
    return any(fnmatch.fnmatchcase(str(text), glob) for glob in globs for text in texts)


def holds(condition, args):
    key, comparison, operand = condition.split(" ", 2)
    if key not in args:
        return False
    if isinstance(args[key], bool):
        operand = operand == "true"
    elif not isinstance(args[key], str):
        operand = float(operand) if "." in operand else int(operand)
    return COMPARISONS[comparison](args[key], operand)


def enclosing_names(item):
    return [span.name for span in item.ancestors + [item] if span.kind == "span"]


SELECTORS = {
    "include": lambda item, globs: matches(globs, item.name),
    "exclude": lambda item, globs: not matches(globs, item.name),
    "threads": lambda item, globs: matches(globs, item.thread.name, item.thread.tid),
    "processes": lambda item, globs: matches(globs, item.recording.name, item.recording.pid),
    "under": lambda item, globs: matches(globs, *enclosing_names(item)),
    "where": lambda item, conditions: all(holds(each, item.args) for each in conditions),
    "min_duration": lambda item, least: item.kind != "span" or item.end - item.begin >= least,
    "max_depth": lambda item, depth: item.depth < depth,
}


def renamed(name, rules):
    return next((rule["to"] for rule in rules if re.search(rule["match"], name)), name)


def selected(items, keys):
    """Of the items in the window, the set that the selection keeps."""
    def passes(item, selectors):
        return all(SELECTORS[key](item, keys[key]) for key in keys if key in selectors)

    passing = {item for item in items if passes(item, SELECTORS)}

    def is_kept(item):
        if item.kind == "instant" and item.name in (FLOW_OUT, FLOW_IN) and item.ancestors:
            return item.ancestors[-1] in passing
        if (item.kind, item.name) == ("instant", FRAME):
            return passes(item, ["threads", "processes"])
        return item in passing

    return set(filter(is_kept, items))


def select(recordings, config):
    """The items that the filter keeps, each with only those of its ancestors that it keeps."""
    start, stop = window(recordings, config)
    if "from" not in config.get("filter", {}):
        start = -math.inf  # an activity can begin before the trace does
    items = [item for recording, shift in placed(recordings) for thread in recording.threads
             for item in (activity_items if thread.holds_activities else thread_items)(
                 recording, thread, shift, start, stop)]
    for item in items:
        item.args = with_entity_names(item.args, item.recording)
        item.name = renamed(item.name, config.get("rename", []))
    items = [item for item in items if clip(item, start, stop)]
    kept = selected(items, config.get("filter", {}))
    items = [item for item in items if item in kept]
    for item in items:
        item.ancestors = [span for span in item.ancestors if span in kept]
        item.args = {key: value for key, value in item.args.items()
                     if not matches(config.get("redact", []), key)
                     or (item.name, key) == (FRAME, "number")}
    return items
