"""Folders, and more files than a process may have open."""
import gzip
import json
import resource
import signal

import pytest

import command
import writer
from scenarios import counts
from traces import one_thread, span

FEW_DESCRIPTORS = {"preexec_fn": command.limit(resource.RLIMIT_NOFILE, 256)}


def trace_of(name, number=1):
    return writer.encode(one_thread(span(name, 0, number), id=number, pid=number, rank=number))


def json_of(name, number=1):
    return json.dumps([{"ph": "X", "name": name, "ts": 0, "dur": number}]).encode()


def fill(folder, files):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)


def test_a_folder_stands_for_its_traces_and_for_nothing_else_in_it(trc, tmp_path):
    fill(tmp_path / "run", {
        "a.trc": trace_of("a"), "B.TRC": trace_of("b", 2), "no suffix.3": trace_of("c", 3),
        "a.trc.old": trace_of("old", 4), ".hidden.trc": trace_of("hidden", 5),
        "a.trc.tmp": trace_of("unfinished", 6), "export.json": json_of("export"),
        "log.txt": b"done\n", "empty": b""})
    fill(tmp_path / "run/inner", {"a.trc": trace_of("inner", 7)})
    assert counts(trc, "run") == counts(trc, "run/") == {"a": 1, "b": 1, "c": 1}


def test_json_that_is_left_out_of_a_folder_is_named(trc, tmp_path):
    fill(tmp_path / "run", {"a.trc": trace_of("a")})
    assert trc("stats", "run").err == ""
    fill(tmp_path / "run", {"b.json": json_of("b")})
    assert trc("stats", "run").err.count("run/b.json is left out") == 1
    assert trc("diff", "run", "run/a.trc").err.count("run/b.json is left out") == 1
    fill(tmp_path / "run", {"c.json.gz": gzip.compress(json_of("c"))})
    assert "2 JSON files such as run/b.json are left out" in trc("info", "run").err
    assert counts(trc, "run/a.trc", "run/b.json", "run/c.json.gz") == {"a": 1, "b": 1, "c": 1}


def test_a_folder_without_trc_files_stands_for_its_json(trc, tmp_path):
    fill(tmp_path / "run", {"a.json": json_of("a"), "b.json.gz": gzip.compress(json_of("b"))})
    assert counts(trc, "run") == {"a": 1, "b": 1}


def test_a_crashed_programs_live_file_is_read_with_its_folder(trc, scenario):
    scenario("set_rank", "die", status=-signal.SIGKILL)
    assert counts(trc, ".") == {"before": 3, "after": 3}


def test_a_bad_file_in_a_folder_is_named_and_so_is_a_folder_with_no_trace(trc, tmp_path):
    fill(tmp_path / "run", {"notes.txt": b"hello"})
    assert "run: this folder has no trace" in trc("stats", "run", status=1).err
    fill(tmp_path / "run", {"a.trc": trace_of("a"), "b.trc": b"not a trace at all"})
    assert "run/b.trc: not a trc file" in trc("stats", "run", status=1).err


@pytest.mark.unsanitized("slow, and the next test takes the same ways")
def test_ten_thousand_files_need_few_descriptors(trc, tmp_path):
    fill(tmp_path / "run", {f"{n}.trc": trace_of("work", n) for n in range(1, 10001)})
    work = trc.stats("run", "--balance", "--save", "sum.trc", **FEW_DESCRIPTORS)["spans"][0]
    assert (work["ranks"], work["max_rank"], work["lost_ns"]) == (10000, 10000, 4999)
    trc("merge", "run", "-o", "all.trc", **FEW_DESCRIPTORS)
    assert trc.stats("all.trc") == trc.stats("sum.trc") == trc.stats("run", **FEW_DESCRIPTORS)
    assert len(trc.dump("run", **FEW_DESCRIPTORS)) == 20000


@pytest.mark.parametrize("suffix, make, unit_ns", [("trc", trace_of, 1), ("json", json_of, 1000)])
def test_files_need_no_descriptor_each_even_if_converted(trc, tmp_path, suffix, make, unit_ns):
    fill(tmp_path / "run", {f"{n}.{suffix}": make("work", n) for n in range(1, 101)})
    few = {"preexec_fn": command.limit(resource.RLIMIT_NOFILE, 64)}
    trc("merge", "run", "-j", 2, "-o", "all.trc", **few)
    for work in (trc.spans("run", "-j", 2, **few)["work"], trc.spans("all.trc")["work"]):
        assert (work["count"], work["total_ns"]) == (100, 5050 * unit_ns)
