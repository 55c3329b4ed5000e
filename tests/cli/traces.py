"""Traces as plain Python values: what the writer takes and the reader returns.

Text is `str`; bytes that are not UTF-8 are lone surrogates, as in os.fsdecode(). A value of
metadata is an int (signed), an Unsigned, a float, a bool or a str.
"""
import dataclasses
import typing


class Unsigned(int):
    """An integer of the unsigned type."""


class Event(typing.NamedTuple):
    kind: str  # begin, end, partial end, instant, counter or annotate
    time: typing.Optional[int]
    name: typing.Optional[str] = None
    args: dict = {}
    hidden: int = 0  # how much of the time since the event before is not self time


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
