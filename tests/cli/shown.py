"""What a viewer shows of Chrome JSON, in a form that does not depend on how it was written.

Pids, tids and the ids of flows only tell things apart, so the form has none of them.
"""
import collections
import decimal
import gzip
import json
import re

USUAL = {"ph", "name", "cat", "pid", "tid", "ts", "dur", "tts", "tdur", "args", "sf", "esf"}
EXACT = decimal.Context(prec=60, rounding=decimal.ROUND_HALF_UP)


def load(data):
    """Returns the outer object. Takes open arrays, and commas that are missing or to spare."""
    text = (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode("utf-8-sig")
    decoder = json.JSONDecoder(parse_float=decimal.Decimal, parse_constant=str, strict=False)
    is_array = text.lstrip().startswith("[")
    first = at = re.search(r"\[" if is_array else r'"traceEvents"\s*:\s*\[', text).end()
    events, before_event = [], re.compile(r"[\s,]*(?=\{)")
    while gap := before_event.match(text, at):
        event, at = decoder.raw_decode(text, gap.end())
        events.append(event)
    outer = {} if is_array else decoder.decode(text[:first] + text[at:].lstrip(", \r\n"))
    return {**outer, "traceEvents": [event for event in events if "ph" in event]}


def ns(*microseconds):
    with decimal.localcontext(EXACT):
        return int((sum(map(decimal.Decimal, microseconds)) * 1000).to_integral_value())


def canonical(value):
    """Viewers read fractions as doubles. Unlike ==, the text tells 1 from 1.0 and true."""
    return json.dumps(value, sort_keys=True, default=float)


def merged(first, second):
    if not (isinstance(first, dict) and isinstance(second, dict) and second):
        return second
    return first | {key: merged(first.get(key), value) for key, value in second.items()}


def id_of(event):
    """With all that it is unique within."""
    id2 = event.get("id2", {})
    return (str(event.get("id", id2.get("local", id2.get("global")))), event.get("cat", ""),
            event.get("scope"), "local" in id2 and str(event.get("pid")))


def name_from_id(party):
    return "" if re.fullmatch(r"\d*", party) and int(party or 0) < 2**32 else party


class View:
    """`async_ids` are those of the file that this one was exported from, if it was."""

    def __init__(self, document, async_ids=None):
        self.base_ns = int(document.get("baseTimeNanoseconds") or document.get(
            "viztracer_metadata", {}).get("baseTimeNanoseconds") or
            1000 * document.get("beginningOfTime", 0))
        self.rank = document.get("distributedInfo", {}).get("rank")
        self.things = collections.defaultdict(list)
        self.properties = collections.defaultdict(dict)
        events = [event for event in document["traceEvents"] if event["ph"] != "M"]
        self.async_ids = async_ids if async_ids is not None else {
            id_of(event)[0] for event in events if event["ph"] in "bS"}
        self.last_ns = max((ns(event["ts"], max(decimal.Decimal(event.get("dur", 0)), 0)
                               if event["ph"] == "X" else 0) for event in events), default=0)
        self.flows = collections.defaultdict(list)
        for event in events:
            if event["ph"] in "stf":
                self.flows[id_of(event)].append(self.base_ns + ns(event["ts"]))
        for event in document["traceEvents"]:
            self.take(event)
        self.pair([event for event in events if event["ph"] in "BE"], self.thread_of)
        self.pair(self.without_adjacent_pairs(events), id_of)

    @staticmethod
    def thread_of(event):
        return str(event.get("pid", "")), str(event.get("tid", ""))

    def add(self, event, **more):
        thing = {key: value for key, value in event.items() if key not in USUAL} | {
            "ph": event["ph"], "name": event.get("name", ""), "cat": event.get("cat", ""),
            "ns": self.base_ns + ns(event["ts"]), "args": event.get("args", {}),
            "tts": ns(event["tts"]) if "tts" in event else None} | more
        self.things[self.thread_of(event)].append(
            canonical({key: value for key, value in thing.items() if value is not None}))

    def take(self, event):
        phase = event["ph"]
        if phase == "M":
            self.take_metadata(event)
        elif phase == "X":
            has_end = decimal.Decimal(event.get("dur", -1)) >= 0
            has_cpu = "tts" in event and "tdur" in event
            self.add(event, ph="span", partial=not has_end,
                     end_ns=self.base_ns + (ns(event["ts"], event["dur"]) if has_end
                                            else self.last_ns),
                     end_tts=ns(event["tts"], event["tdur"]) if has_cpu else None)
        elif phase == "C":
            self.add(event, args={key: float(value) for key, value in event["args"].items()})
        elif phase in "stf":
            self.add(event, id=sorted(self.flows[id_of(event)]), id2=None)
        elif phase not in "BEbeSF":
            self.add(event, s=event.get("s", "t" if phase == "i" else None))

    def take_metadata(self, event):
        kind, _, what = event["name"].partition("_")
        pid, tid = self.thread_of(event)
        if kind in ("process", "thread") and what in ("name", "labels", "sort_index"):
            self.properties[pid if kind == "process" else (pid, tid)][what] = event["args"][what]

    def add_pair(self, begin, end):
        args = dict((end or {}).get("args", {}))
        more = {"partial": args.pop("trc.partial", not end),
                "end_ns": self.base_ns + (ns(end["ts"]) if end else self.last_ns),
                "end_tts": ns(end["tts"]) if end and "tts" in end else None,
                "args": merged(begin.get("args", {}), args) if args else begin.get("args", {})}
        if begin["ph"] == "B":
            more["ph"] = "span"
        elif id_of(begin)[0] not in self.async_ids:  # a span that overlapped another
            more |= {"ph": "span", "id": None, "cat": begin["cat"].removeprefix("activity")}
        self.add(begin, **more)

    def without_adjacent_pairs(self, events):
        rest = []
        for before, event in zip([None, *events], events):
            if (before and before["ph"] in "bS" and event["ph"] in "eF"
                    and ns(event["ts"]) >= ns(before["ts"]) and len({
                        (id_of(half), self.thread_of(half), half.get("name"))
                        for half in (before, event)}) == 1):
                self.add_pair(rest.pop(), event)
            elif event["ph"] in "beSF":
                rest.append(event)
        return rest

    def pair(self, halves, group_of):
        stacks = collections.defaultdict(list)
        for event in sorted(halves, key=lambda half: ns(half["ts"])):
            stack = stacks[group_of(event)]
            if event["ph"] in "BbS":
                stack.append(event)
            elif stack:
                namesakes = [place for place, begin in enumerate(stack)
                             if event["ph"] != "E" and begin.get("name") == event.get("name")]
                self.add_pair(stack.pop(namesakes[-1] if namesakes else -1), event)
        for stack in stacks.values():
            for begin in stack:
                self.add_pair(begin, None)

    def described(self, party, party_id):
        given = self.properties[party]
        return (given.get("name") or name_from_id(party_id), given.get("labels", ""),
                int(given.get("sort_index", 0)))

    def everything(self):
        """Counts each thing with the description of its process and thread."""
        return collections.Counter(
            (self.rank, self.described(pid, pid), self.described((pid, tid), tid), thing)
            for (pid, tid), things in self.things.items() for thing in things)

    def layout(self):
        """Which things share a thread, and which threads a process."""
        processes = collections.defaultdict(list)
        for (pid, _), things in self.things.items():
            processes[pid].append(sorted(things))
        return sorted(map(sorted, processes.values()))


def assert_same(original, exported):
    before = View(load(original))
    after = View(load(exported), before.async_ids)
    lost, gained = before.everything(), after.everything()
    lost, gained = lost - gained, gained - lost
    assert not lost and not gained, f"lost {sorted(lost)[:3]}, gained {sorted(gained)[:3]}"
    assert before.layout() == after.layout()
    assert before.things
