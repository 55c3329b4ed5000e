"""Seeded random traces, filters and layouts. Each function takes a random.Random."""
import itertools
import json

import model
from traces import (Entity, EntityValue, Link, Recording, Thread, Unsigned, activity, annotate,
                    begin, counter, end, flow_in, flow_out, frame_mark, instant)

SPAN_NAMES = ["main", "net.read", "net.poll", "db.query", "db.commit", "step#1", "step#22", "step"]
ODD_NAMES = ["", 'say "hi", twice', "back\\slash", "line\nbreak\t\x1b[31m", "größe 測定 🙂",
             "bad \udcff byte", "long " * 70]
THREAD_NAMES = ["main", "worker 1", "worker 2", "io \"ü\""]
ENTITY_NAMES = ["conv1", "conv2", "pool", "dense \"ü\""]
LINK_KINDS = ["owns", "executes after", "consumes data of", "is labelled"]
VALUES = {
    "offset": [0, 1, -1, 7, -300, 2**63 - 1, -2**63],
    "bytes": [Unsigned(number) for number in (0, 512, 4096, 4097, 2**63, 2**64 - 1)],
    "ratio": [0.1, 0.5, -2.25, 1 / 3, 1e300, 5e-324],
    "cached": [True, False],
    "path": ["a.png", "b.png", "notes.txt", "", 'q"\n\udcff'],
    "mixed": [1, -5, Unsigned(9), 2.5, True, "1", "true"],
}
LISTS = {
    "include": ["net.*", "db.*", "step*", "main", "*e*", "ste?", "[dn]*", "queue*", "*miss"],
    "exclude": ["net.poll", "db.*", "main", "step", "*a*"],
    "threads": ["worker *", "main", "io*", "1001", "2002"],
    "processes": ["server", "cl*", "1000", "2000"],
    "under": ["main", "net.*", "db.query", "step"],
    "where": ["bytes >= 4096", "bytes < 4097", "path ~ *.png", "path == a.png", "offset != 7",
              "offset <= -1", "ratio > 0.25", "cached == true", "bytes > 9223372036854775807",
              "layer == conv1", "layer ~ conv*"],
}
FLAGS = {"threads": "--thread", "processes": "--process"}
DURATIONS = ("min_duration", "from", "to")


def random_args(random, least=0):
    keys = random.sample(sorted(VALUES), max(least, random.choice([0, 0, 1, 2, 4])))
    return {key: random.choice(VALUES[key]) for key in keys}


def random_delta(random):
    return random.choice([0, 0, 1, 127, 128, random.randrange(50), random.randrange(3000),
                          random.randrange(40000)])


def random_point(random, time):
    if random.random() < 0.5:
        return instant(time, random.choice(["cache miss", "tick"]), random_args(random))
    name, value = random.choice([("queue depth", random.randrange(-50, 50)),
                                 ("queue bytes", Unsigned(random.randrange(2**40))),
                                 ("load", random.uniform(-4, 4))])
    return counter(time, name, value)


def random_events(random, steps):
    names = random.sample(SPAN_NAMES, random.randint(2, 8)) + random.sample(ODD_NAMES, 2)
    events, depth, time = [], 0, random.randrange(1000)
    long_lived = random.choice([0, 0, 1, 2])
    for _ in range(steps):
        choice = random.random()
        if choice < 0.1 and depth:
            events.append(annotate(random_args(random, least=1)))
            continue
        time += random_delta(random)
        if choice < 0.25:
            events.append(random_point(random, time))
        elif depth <= long_lived or choice < 0.66 - depth / 60:
            events.append(begin(time, random.choice(names), random_args(random)))
            depth += 1
        else:
            events.append(end(time))
            depth -= 1
    for _ in range(random.choice([depth, depth, depth // 2, 0])):
        time += random_delta(random)
        events.append(end(time))
    return events, time


def random_recording(random, number, steps):
    pid = 1000 * (number + 1)
    recording = Recording([], id=random.getrandbits(64), pid=pid,
                          name=random.choice(["server", "client"]))
    for place in range(random.randint(1, 4)):
        events, last_ns = random_events(random, random.choice([0, 3, steps, steps]) if place
                                        else steps)
        end_ns = random.choice([None, None, last_ns, last_ns + 777])
        recording.threads.append(Thread(events, pid + place, THREAD_NAMES[place], end_ns))
        recording.end_ns = max(recording.end_ns, end_ns or last_ns + random.choice([0, 5000]))
    recording.boot_id = random.choice([b"a" * 16, b"a" * 16, b"b" * 16, b""])
    recording.monotonic_ns += random.randrange(10**5) * 4 + number
    recording.wall_ns += random.randrange(4 * 10**5)
    return recording


def random_trace(random, steps=120):
    return [random_recording(random, number, steps) for number in range(random.randint(1, 3))]


def add_activities(random, recording):
    """Up to two streams. Their activities overlap, and some begin before time 0."""
    owners, last_ns = len(recording.threads), recording.last_ns()
    for ender in random.choices(recording.threads, k=random.randrange(3)):
        ends = sorted(random.randint(0, last_ns) for _ in range(random.choice([1, 5, 30])))
        events = [activity(random.choice(["request", "net.read", "main", "step#1"]),
                           end_ns - random.choice([random_delta(random), random.randrange(10**6)]),
                           end_ns, random.randrange(owners), random_args(random),
                           partial=random.random() < 0.1) for end_ns in ends]
        recording.threads.append(Thread(events, ender.tid, "", holds_activities=True))


def add_entities(random, recording):
    """Every recording uses the same GUIDs, for names of its own."""
    guids = range(len(ENTITY_NAMES))
    recording.entities = [Entity(guid, random.choice(ENTITY_NAMES), "layer") for guid in guids]
    recording.links = [Link(guid, kind, random.choice(guids))
                       for guid, kind in zip(guids, LINK_KINDS)] + [Link(0, "is labelled", "fast")]
    for thread in recording.threads:
        for event in thread.events:
            if event.kind not in ("end", "counter") and random.random() < 0.3:
                event.args["layer"] = EntityValue(random.choice(guids))


def add_marks(random, recording):
    """Flow marks inside the spans of any thread, and frame marks on the first."""
    frames = itertools.count(1)
    for thread in recording.threads:
        events = []
        for event in thread.events:
            events.append(event)
            if event.kind == "begin" and random.random() < 0.1:
                events.append(random.choice([flow_out, flow_in])(event.time, random.randrange(9)))
            if thread is recording.threads[0] and event.time and random.random() < 0.05:
                events.append(frame_mark(event.time, next(frames)))
        thread.events = events


def random_full_trace(random):
    """A random trace that has activities, entities, frames and flows too."""
    recordings = random_trace(random)
    for recording in recordings:
        for add in (add_activities, add_entities, add_marks):
            add(random, recording)
    return recordings


def random_layout(random):
    return {"chunk_events": random.choice([1, 2, 3, 7, 20, 64, 60000]),
            "index_chunks": random.choice([None, None, 1, 5])}


def event_times(recordings):
    return {time for item in model.select(recordings, {}) for time in (item.begin, item.end)}


def random_moments(random, recordings, count):
    """Distinct moments inside the trace, in order. Many fall exactly on an event."""
    length = model.duration(recordings)
    times = sorted(time for time in event_times(recordings) if 0 < time < length)
    return sorted(random.sample(sorted({*random.sample(times, count),
                                        *random.sample(range(1, length), count)}), count))


def random_window(random, recordings, keys):
    start, stop = random_moments(random, recordings, 2)
    # An event at the very start can lie in a span that ends there and so is outside the window.
    # Whether that span still counts as enclosing it is not specified.
    if ("under" in keys or "max_depth" in keys) and start in event_times(recordings):
        return {"to": stop}
    length = model.duration(recordings)
    ends = {"from": random.choice([start, start - length]),
            "to": random.choice([stop, stop - length])}
    return {key: ends[key] for key in random.choice([["from"], ["to"], ["from", "to"]])}


def random_filter(random, recordings):
    keys = {}
    for key in random.sample([*LISTS, "min_duration", "max_depth"], random.choice([0, 1, 1, 2, 3])):
        if key in LISTS:
            keys[key] = random.sample(LISTS[key], random.choice([1, 1, 2]))
        else:
            keys[key] = random.choice([1, 2, 4] if key == "max_depth" else [1, 128, 5000, 50000])
    if random.random() < 0.5:
        keys.update(random_window(random, recordings, keys))
    config = {"filter": keys} if keys else {}
    if random.random() < 0.3:
        config["rename"] = [{"match": "^step#[0-9]+$", "to": random.choice(["step", "db.step"])}]
    if random.random() < 0.3:
        config["redact"] = random.sample(["path", "b*", "mixed", "layer"], 2)
    return config


def filter_words(random, config, folder):
    """Command-line words for a filter, each key at random in a flag or in a YAML file."""
    words, document = [], {section: config[section] for section in config if section != "filter"}
    for key, setting in config.get("filter", {}).items():
        setting = f"{setting}ns" if key in DURATIONS else setting
        if random.random() < 0.5:
            document.setdefault("filter", {})[key] = setting
            continue
        for value in setting if isinstance(setting, list) else [setting]:
            words += [FLAGS.get(key, "--" + key.replace("_", "-")), str(value)]
    if document:
        (folder / "filter.yaml").write_text(json.dumps(document))
        words += ["-c", folder / "filter.yaml"]
    return words
