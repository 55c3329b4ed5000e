"""Chrome JSON, with the quirks of real producers, gives the figures that its text implies."""
import gzip
import json
import random

import pytest
import zstandard

from command import parse_json, run


def complete(name, ts, dur, **more):
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": ts, "dur": dur, **more}


def event(phase, name, ts, **more):
    return {"ph": phase, "name": name, "pid": 1, "tid": 1, "ts": ts, **more}


@pytest.fixture
def save(tmp_path):
    def save(content, name="in.json"):
        content = content if isinstance(content, (str, bytes)) else json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name
    return save


def figures(trc, *words, keys=("count", "total_ns", "self_ns"), **options):
    return {name: tuple(row[key] for key in keys)
            for name, row in trc.spans(*words, **options).items()}


def dumped(trc, path):
    return [parse_json(line) for line in trc("dump", "--json", path).stdout.splitlines()]


TWO = [complete("outer", 10, 5), complete("inner", 11, 1.5)]
TWO_FIGURES = {"outer": (1, 5000, 3500), "inner": (1, 1500, 1500)}
A, B = map(json.dumps, TWO)


@pytest.mark.parametrize("text", [
    f"[{A},{B}]", f"[{A},{B}", f"[{A},\r\n{B},\r\n", f"[{A}{B}]", f"[{A},{B},{{}}]",
    f"\ufeff[{A},{B}]", f' {{"a": ["]", {{"b": "\\""}}], "traceEvents": [{B},{A},], "z": 1}}',
    f"[{A}]\n[{B}]"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstandard.compress])
def test_every_usual_wrapping_gives_the_same_figures(trc, save, text, pack):
    assert figures(trc, save(pack(text.encode()), "no-suffix")) == TWO_FIGURES


def test_json_on_standard_input_is_read(trc):
    assert figures(trc, "-", input=json.dumps(TWO).encode()) == TWO_FIGURES


@pytest.mark.parametrize("ts, dur, expected", [
    ("1712195498123456.789", "0.002", 2), ("0.0004", "0.0001", 1), ("0.0005", "0.0009", 0),
    ("1e3", "25E-1", 2500), ('"7.5"', '"1"', 1000), ("-0.0005", "0.001", 2), ("-3", "1e+0", 1000)])
def test_times_are_exact_decimals(trc, save, ts, dur, expected):
    path = save(f'[{{"ph":"X","name":"a","ts":{ts},"dur":{dur}}}]')
    assert trc.spans(path)["a"]["total_ns"] == expected


def random_tree(generator, begin, end, depth, spans):
    """Adds nested spans between two times, and returns the time that the outermost ones take."""
    taken = 0
    while depth and end - begin > 8 and generator.random() < 0.8:
        start = generator.randrange(begin + 1, (begin + end) // 2)
        begin = generator.randrange(start + 1, end)
        inside = random_tree(generator, start, begin, depth - 1, spans)
        spans.append((f"f{depth}", start, begin, begin - start - inside))
        taken += begin - start
    return taken


@pytest.mark.parametrize("seed", range(10))
def test_shuffled_events_of_both_forms_nest_as_they_were_made(trc, save, seed):
    generator, events, expected = random.Random(seed), [], {}
    for tid in range(20):
        spans = []
        random_tree(generator, 0, 100000, 5, spans)
        for name, begin, end, own in spans:
            where = {"tid": generator.choice([tid, str(tid), float(tid)])}
            events += ([complete(name, begin, end - begin, **where)] if generator.random() < 0.5
                       else [event("B", name, begin, **where), event("E", "", end, **where)])
            sums = zip(expected.get(name, (0, 0, 0)), (1, (end - begin) * 1000, own * 1000))
            expected[name] = tuple(map(sum, sums))
    generator.shuffle(events)
    assert figures(trc, save(events)) == expected
    trc("import", "in.json", "-o", "in.trc")
    trc("export", "--chrome", "in.trc", "-o", "out.json")
    assert figures(trc, "in.trc") == figures(trc, "out.json") == expected


def test_more_events_than_memory_holds_are_sorted_on_disk(trc, save):
    count, padding = 90000, "x" * 1000
    times = list(range(count))
    random.Random(1).shuffle(times)
    lines = (f'{{"ph":"X","name":"s","ts":{2 * ts},"dur":1,"args":{{"p":"{padding}"}}}}'
             for ts in times)
    path = save(f'[{",".join(lines)},{{"ph":"X","name":"all","ts":0,"dur":{2 * count}}}]')
    assert figures(trc, path) == {"s": (count, count * 1000, count * 1000),
                                  "all": (1, count * 2000, count * 1000)}


@pytest.mark.parametrize("jobs", [1, 3])
def test_objects_that_look_like_events_inside_others_are_not_taken(trc, save, jobs):
    """Each thread guesses where an event starts, and here nearly every guess is wrong."""
    decoy = complete("decoy", 0, 1)
    text = json.dumps([complete("real", 2 * ts, 1, args={"list": [decoy] * (ts % 40), "text": "T"})
                       for ts in range(3000)]).replace('"T"', '"},{ {} ] {"')
    assert figures(trc, save(text), "-j", jobs) == {"real": (3000, 3000000, 3000000)}


@pytest.mark.parametrize("jobs", [1, 3])
def test_damage_anywhere_in_a_long_file_costs_only_its_events(trc, save, jobs):
    lines = [json.dumps(complete("a", 2 * ts, 1)) for ts in range(70000)]
    broken = random.Random(3).sample(range(len(lines)), 9)
    for number in broken:
        lines[number] = lines[number].replace(":", "@", 1)
    text = f"[{','.join(lines)}]"
    assert trc.spans(save(text), "-j", jobs, status=3)["a"]["count"] == 70000 - 9
    message = trc("stats", "in.json", "-j", jobs, status=3).err
    assert all(f"byte {text.index(lines[number])};" in message for number in broken)


def test_events_larger_than_a_window_are_sorted_on_disk_whole(trc, save):
    sizes = {5: 5 << 20, 1: 40000, 4: 3 << 20, 2: 200000, 3: 3 << 20}
    path = save([event("i", "a", ts, args={"text": str(ts) * size}) for ts, size in sizes.items()])
    assert [item["args"]["text"] for item in dumped(trc, path)] == [
        str(ts) * size for ts, size in sorted(sizes.items())]


def test_decimals_have_the_value_that_python_gives_them(trc, save):
    generator = random.Random(4)
    spellings = [f"{generator.choice(['', '-'])}{generator.randrange(10**generator.randrange(17))}."
                 + "".join(generator.choices("0123456789", k=generator.randrange(1, 18)))
                 for _ in range(3000)]
    lines = (f'{{"ph":"i","ts":0,"args":{{"x":{spelling}}}}}' for spelling in spellings)
    assert [item["args"]["x"] for item in dumped(trc, save(f"[{','.join(lines)}]"))] == list(
        map(float, spellings))


def test_a_span_that_overlaps_keeps_its_times_outside_the_nesting(trc, save):
    path = save([complete("a", 0, 10), complete("b", 5, 10), complete("c", 6, 1)])
    assert figures(trc, path) == {"a": (1, 10000, 9000), "b": (1, 10000, 10000),
                                  "c": (1, 1000, 1000)}


def test_what_never_ends_is_partial_and_an_end_alone_is_counted(trc, save):
    path = save([event("E", "", 0), event("B", "b", 1), event("X", "x", 2, tid=2),
                 complete("negative", 3, -1, tid=3), event("b", "async", 4, id=1),
                 event("i", "last", 10)])
    assert figures(trc, path, keys=("total_ns", "partial")) == {
        "b": (9000, 1), "x": (8000, 1), "negative": (7000, 1), "async": (6000, 1)}
    assert trc.stats(path)["unmatched_ends"] == 1


def test_async_pairs_go_by_id_category_and_adjacency(trc, save):
    path = save([event("b", "same", 5, id=0), event("e", "same", 30, id=0),
                 event("b", "same", 1, id=0), event("e", "same", 10, id=0),
                 event("F", "moved", 9, id="0x1", tid=2), event("S", "other", 3, id="0x1", cat="c"),
                 event("S", "moved", 2, id="0x1"), event("F", "other", 4, id="0x1", cat="c")])
    assert figures(trc, path, keys=("min_ns", "max_ns")) == {
        "same": (9000, 25000), "moved": (7000, 7000), "other": (1000, 1000)}


def pair_naively(events):
    """The begin and the duration of each activity, by the manual's rule."""
    waiting, pairs = [], set()
    for item in events:
        if item["ph"] == "b":
            waiting.append(item)
        elif waiting:
            begin = max(waiting, key=lambda begin: (begin["name"] == item["name"],
                                                    begin["pid"] == item["pid"], begin["ts"]))
            waiting.remove(begin)
            pairs.add((begin["ts"], item["ts"] - begin["ts"]))
    return pairs | {(begin["ts"], events[-1]["ts"] - begin["ts"]) for begin in waiting}


@pytest.mark.parametrize("names, processes", [(1, 200), (200, 1), (20, 20), (3, 2)])
def test_an_async_end_finds_its_begin_among_many_with_its_id(trc, save, names, processes):
    generator = random.Random(names)
    phases = [phase for weight in (4, 1, 0.2, 1.5)
              for phase in generator.choices("be", [weight, 1], k=600)]
    events = [event(phase, f"n{generator.randrange(names)}", ts, id=1,
                    pid=generator.randrange(processes), args={"began": ts} if phase == "b" else {})
              for ts, phase in enumerate(phases)]
    rows = trc.stats("--by", "arg:began", save(events))["spans"]
    assert {(row["arg"], row["total_ns"] // 1000) for row in rows} == pair_naively(events)


def test_activities_that_overlap_in_a_chain_do_not_count_as_open(trc, save):
    path = save("[" + "".join(f'{{"ph":"{phase}","name":"{number % 2}","ts":{number * 10 + late}}},'
                              for phase, late in (("b", 0), ("e", 15))
                              for number in range(500002)))
    assert figures(trc, path, keys=("count", "min_ns", "max_ns")) == {
        "0": (250001, 15000, 15000), "1": (250001, 15000, 15000)}


def test_arguments_keep_their_types_and_those_of_the_end_join_them(trc, save):
    path = save('[{"ph":"B","name":"a","ts":0,"args":{"n":1,"n":-2,"big":18446744073709551615,'
                '"huge":18446744073709551616,"nan":NaN,"d":{"url":"u","list":[1,{}]},"t":true}},'
                '{"ph":"E","ts":1,"args":{"late":0.5}}]')
    assert dumped(trc, path)[0]["args"] == {
        "n": -2, "big": 2**64 - 1, "huge": str(2**64), "nan": "NaN", "d.url": "u",
        "d.list": "[1,{}]", "t": True, "late": 0.5}


def test_a_number_of_many_digits_keeps_its_value(trc, save):
    path = save('[{"ph":"i","name":"a","ts":0,"args":{"wide":%f,"endless":%s}}]'
                % (-1e300, "7" * 600))
    assert dumped(trc, path)[0]["args"] == {"wide": -1e300, "endless": "7" * 600}


@pytest.mark.parametrize("escapes_all", [True, False])
def test_names_decode_as_pythons_json_decodes_them(trc, save, escapes_all):
    generator = random.Random(2)
    alphabet = 'ab "\\/\b\f\n\r\t\x01\x7f\xe9\u20ac\U0001f600{}[],:'
    names = {"".join(generator.choices(alphabet, k=generator.randrange(40))) for _ in range(300)}
    events = [complete(name, 2 * ts, 1) for ts, name in enumerate(names)]
    assert set(trc.spans(save(json.dumps(events, ensure_ascii=escapes_all)))) == names


def test_an_export_shows_what_the_import_held(trc, save):
    path = save({"traceEvents": [
        event("M", "process_name", 0, args={"name": "app"}),
        event("M", "thread_name", 0, args={"name": "main"}),
        complete("a", 5, 9, cat="io", args={"n": 1}), event("s", "hop", 6, id=3),
        event("C", "memory", 7, args={"value": "4", "gpu": 2}), event("i", "tick", 8),
        event("b", "load", 6, id=1, cat="net"), event("e", "load", 9, id=1, cat="net"),
        complete("b", 9, 2, tid="stream 7"), event("f", "hop", 10, id=3, tid="stream 7")],
        "baseTimeNanoseconds": 10**18, "distributedInfo": {"backend": "nccl", "rank": 3}})
    assert trc.info(path)["processes"][0]["rank"] == 3
    exported = parse_json(trc("export", "--chrome", path).stdout)
    assert exported["baseTimeNanoseconds"] == 10**18 + 5000
    by_phase = {}
    for item in exported["traceEvents"]:
        by_phase.setdefault(item["ph"].replace("B", "X"), []).append(item)
    assert {item["args"]["name"] for item in by_phase["M"]} == {"app", "main", "stream 7"}
    assert (by_phase["X"][0]["cat"], by_phase["X"][0]["args"]) == ("io", {"n": 1})
    assert by_phase["b"][0]["cat"] == by_phase["e"][0]["cat"] == "net"
    assert by_phase["s"][0]["id"] == by_phase["f"][0]["id"]
    assert {item["name"]: item["args"] for item in by_phase["C"]} == {
        "memory": {"value": 4, "gpu": 2}}
    assert {row["name"] for row in trc.stats(path)["counters"]} == {"memory", "memory gpu"}
    assert by_phase["i"][0]["name"] == "tick"


def test_skipped_events_are_counted_by_phase(trc, save):
    path = save(TWO + [event("Z", "odd", 1), event("Z", "odd", 2), {"ph": "X"}])
    assert "2 of phase Z, 1 with no phase or no valid time" in trc("stats", path).err


def test_sections_that_viewers_show_are_named_when_skipped(trc, save):
    path = save({"traceEvents": TWO, "samples": [], "stackFrames": {"1": {"name": "f"}},
                 "systemTraceEvents": ""})
    assert trc("stats", path).err == 'trc: in.json: its "stackFrames" are skipped\n'


def test_values_past_the_limit_are_counted(trc, save):
    path = save([event("i", "a", 0, args={str(number): number for number in range(1030)})])
    assert len(dumped(trc, path)[0]["args"]) == 1024
    assert "left out: 6" in trc("stats", path).err


def test_names_that_are_cut_short_and_counters_without_values_are_counted(trc, save):
    huge = "n" * (2**20 + 1)
    path = save([complete(huge, 0, 1, args={huge: 1}), complete(huge[1:], 2, 1),
                 event("C", "c", 0)])
    notes = trc("stats", path).err
    assert "cut short or left out: 2" in notes and "1 of phase C" in notes


@pytest.mark.parametrize("setting", [lambda number: {"distributedInfo": {"rank": number}},
                                     lambda number: {"beginningOfTime": 1000 + number}])
def test_documents_of_one_file_that_differ_in_rank_or_base_time_get_a_note(trc, save, setting):
    first, second = (json.dumps({"traceEvents": TWO, **setting(number)}) for number in (0, 1))
    assert trc("stats", save(first + first)).err == ""
    assert "differ in rank or base time" in trc("stats", save(first + second)).err


def test_a_counter_cannot_multiply_a_huge_name_without_end(trc, save):
    path = save([event("C", "n" * 100000, 0, args={str(number): 1 for number in range(1000)})])
    result = trc("stats", "--json", path)
    kept = len(parse_json(result.stdout)["counters"])
    assert 60 < kept < 80 and f"{1000 - kept} of phase C" in result.err


def test_the_labels_of_a_process_add_up(trc, save):
    path = save(TWO + [event("M", "process_labels", 0, args={"labels": labels})
                       for labels in ("tab 1", "tab", "tab 1")])
    assert b'{"labels":"tab 1,tab"}' in trc("export", "--chrome", path).stdout


@pytest.mark.parametrize("text, offset", [
    (f"[{A},{B},{A[:20]}", len(A + B) + 3), (f'[{A},{{"ph":"X",@@,"args":{{}}}},{B}]', len(A) + 2),
    (f"[{A},\0\0\0{B}]", len(A) + 2)])
def test_damage_costs_only_the_event_that_it_touches(trc, save, text, offset):
    assert figures(trc, save(text), status=3) == TWO_FIGURES
    assert f"byte {offset}" in trc("stats", "in.json", status=3).err


def test_gzip_that_is_cut_short_is_flagged(trc, save):
    assert figures(trc, save(gzip.compress(json.dumps(TWO).encode())[:-4]), status=3) == TWO_FIGURES


@pytest.mark.parametrize("text, cause", [
    ('{"name": "package"}', "not a trace"), ("[1, 2, 3]", "not a trace"),
    ('[{"id": 1}]', "not a trace"), (json.dumps(TWO).encode("utf-16"), "UTF-16"),
    ('[{"ph":"X","args":{"a":' + "[" * 300, "256 levels"),
    ('[{"ph":"X","name":"' + "a" * (40 << 20), "16 MiB"),
    ("[" + '{"ph":"b","ts":0},' * 500001, "500,000 open")], ids=range(7))
def test_what_is_no_trace_or_past_a_limit_is_refused(trc, save, text, cause):
    assert cause in trc("stats", save(text), status=1).err


def test_an_empty_array_is_an_empty_trace(trc, save):
    assert trc.stats(save("[]"))["spans"] == []


def test_clangs_own_trace_has_one_root(trc, save):
    run(["clang-22", "-ftime-trace", "-c", save("int main(void) {}", "a.c")], cwd=trc.folder)
    events = json.loads((trc.folder / "a.json").read_text())["traceEvents"]
    [compiler] = [item for item in events if item["name"] == "ExecuteCompiler"]
    assert trc.spans("a.json")["ExecuteCompiler"]["total_ns"] == compiler["dur"] * 1000
