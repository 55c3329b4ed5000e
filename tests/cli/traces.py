"""Traces as plain Python values: what the writer takes and the reader returns.

Text is `str`; bytes that are not UTF-8 are lone surrogates, as in os.fsdecode(). A value of
metadata is an int (signed), an Unsigned, a float, a bool, a str or an EntityValue.
"""
import dataclasses
import typing

FRAME, FLOW_OUT, FLOW_IN = "trc.frame", "trc.flow_out", "trc.flow_in"


class Unsigned(int):
    """An integer of the unsigned type."""


class EntityValue(int):
    """The GUID of an entity, as a value of metadata."""


class Entity(typing.NamedTuple):
    guid: int
    name: str
    type: str


class Link(typing.NamedTuple):
    source: int
    kind: str  # owns, executes after, consumes data of, or is labelled
    target: typing.Union[int, str]  # a GUID, or the text of a label


class Event(typing.NamedTuple):
    kind: str  # begin, end, partial end, instant, counter, annotate or activity
    time: typing.Optional[int]
    name: typing.Optional[str] = None
    args: dict = {}
    hidden: int = 0  # how much of the time since the event before is not self time
    # Only of an activity, whose `time` is its end:
    begin_ns: typing.Optional[int] = None
    owner: typing.Optional[int] = None  # the place in Recording.threads of the thread that began it
    partial: bool = False


def begin(time, name, args=None):
    return Event("begin", time, name, args or {})


def end(time):
    return Event("end", time)


def partial_end(time):
    return Event("partial end", time)


def instant(time, name, args=None):
    return Event("instant", time, name, args or {})


def counter(time, name, value):
    return Event("counter", time, name, {"value": value})


def annotate(args):
    return Event("annotate", None, None, args)


def activity(name, begin_ns, end_ns, owner=0, args=None, partial=False):
    """For a Thread that `holds_activities`, which has them in the order of their ends."""
    return Event("activity", end_ns, name, args or {}, 0, begin_ns, owner, partial)


def frame_mark(time, number):
    return instant(time, FRAME, {"number": Unsigned(number)})


def flow_out(time, identity):
    return instant(time, FLOW_OUT, {"id": Unsigned(identity)})


def flow_in(time, identity):
    return instant(time, FLOW_IN, {"id": Unsigned(identity)})


def span(name, begin_ns, end_ns, *inside, args=None):
    """The events of one span around those of `inside`, which are events or lists of events."""
    return [begin(begin_ns, name, args), *flatten(inside), end(end_ns)]


def flatten(parts):
    return [event for part in parts for event in ([part] if isinstance(part, Event) else part)]


@dataclasses.dataclass
class Thread:
    events: list
    tid: int = 100
    name: str = "main"
    end_ns: typing.Optional[int] = None  # set if the thread exited before the recording stopped
    dropped: int = 0
    unmatched_ends: int = 0
    shortened: int = 0
    misuses: int = 0
    holds_activities: bool = False
    pthread: int = 0


@dataclasses.dataclass
class Recording:
    threads: list
    id: int = 1
    pid: int = 100
    name: str = "app"
    host: str = "host"
    rank: typing.Optional[int] = None
    boot_id: bytes = b"0123456789abcdef"
    monotonic_ns: int = 10**12
    wall_ns: int = 17 * 10**17
    start_ns: int = 0
    end_ns: int = 0  # the last event's time holds if that is later
    ending: str = "stopped"
    run: typing.Optional[int] = None  # the same as `id`, except in a slice
    major_version: int = 1
    is_summary: bool = False
    span_cost_ps: int = 0
    unavailable_meters: str = ""
    entities: list = dataclasses.field(default_factory=list)
    links: list = dataclasses.field(default_factory=list)

    def last_ns(self):
        times = [event.time for thread in self.threads for event in thread.events]
        return max([self.end_ns] + [time for time in times if time is not None])


def one_thread(*parts, **fields):
    """A recording of one thread, from events and lists of events."""
    return Recording([Thread(flatten(parts))], **fields)


def to_bytes(text):
    return text.encode("utf-8", "surrogateescape")


def to_text(data):
    return data.decode("utf-8", "surrogateescape")
