"""Threads, GUIDs and entities can be told apart, in the program and in its trace."""
import errno

import pytest
import xxhash

import reader
from scenarios import counts, processes
from traces import Entity, EntityValue, Link, one_thread, span

THREADS = ["first", "worker0", "worker1", "worker2"]
PINNED_GUIDS = {"name": 0x8C354ECDC24A77D5,
                "Name": 0xF81D616E6ED3662F,
                "conv2d": 0xD030B8439BEDF7F7,
                "größe": 0xA6D7BBEA01D4872C}
ENTITIES = [Entity(0, "net", "network"), Entity(1, "conv", "layer"), Entity(3, "pool", "layer")]
LINKS = {Link(0, "owns", 1), Link(3, "executes after", 1), Link(3, "consumes data of", 1),
         Link(3, "is labelled", 0), Link(1, "is labelled", "fast")}


@pytest.mark.parametrize("state", ["recording", "idle"])
def test_a_program_lists_its_live_threads_and_finds_them_by_any_id(scenario, state):
    reported = scenario("thread_entries", state)
    assert reported["first.index"] == 0
    assert sorted(reported[f"{name}.index"] for name in THREADS) == [0, 1, 2, 3]
    assert (reported["left"], reported["find_ended"]) == (1, -errno.ENOENT)


def test_the_trace_keeps_the_ids_of_threads_that_have_ended(trc, scenario, tmp_path):
    reported = scenario("thread_entries", "recording")
    [process] = processes(trc, "app.trc")
    assert {thread["name"]: thread["tid"] for thread in process["threads"]} == {
        name: reported[f"{name}.tid"] for name in THREADS}
    [recording] = reader.read(tmp_path / "app.trc")
    assert {thread.name: thread.pthread for thread in recording.threads} == {
        name: reported[f"{name}.pthread"] for name in THREADS}


def test_info_shows_every_id_of_a_thread(trc, scenario):
    reported = scenario("thread_entries", "recording")
    [process] = processes(trc, "app.trc")
    assert {thread["name"]: (thread["index"], thread["pthread"], thread["cupti_id"])
            for thread in process["threads"]} == {
        name: (reported[f"{name}.index"], reported[f"{name}.pthread"],
               reported[f"{name}.pthread"] % 2**32) for name in THREADS}


def test_a_reused_id_is_a_new_thread(scenario, tmp_path):
    scenario("successive_threads")
    [recording] = reader.read(tmp_path / "app.trc")
    visitors = [thread for thread in recording.threads if thread.events]
    assert [len(thread.events) for thread in visitors] == [2] * 5
    assert len({thread.pthread for thread in visitors}) < 5


def test_an_event_can_be_placed_on_the_wall_clock(trc, scenario):
    reported = scenario("wall_clock")
    [process], [line] = processes(trc, "app.trc"), trc.dump("app.trc")
    assert reported["before_ns"] < process["start_wall_ns"] + line["time_ns"] < reported["after_ns"]


def test_static_guids_are_pinned_hashes_that_do_not_collide(scenario):
    guids = {text: guid % 2**64 for text, guid in scenario("static_guids", *PINNED_GUIDS).items()}
    assert {text: guids[text] for text in PINNED_GUIDS} == PINNED_GUIDS
    assert guids == {text: xxhash.xxh3_64_intdigest(text) | 2**63 for text in guids}
    assert len(set(guids.values())) == 100000 + len(PINNED_GUIDS)


def test_labels_with_one_guid_stay_apart(trc, write):
    def collide(record):
        for label in record.labels.labels:
            label.guid = 2**63 + 1
        return record.SerializeToString()

    paths = [write(one_thread(span("a", 0, 1), span("b", 1, 2)), serialise=collide),
             write(one_thread(span("c", 0, 1), span("a", 1, 2), id=2), serialise=collide)]
    trc("merge", *paths, "-o", "merged.trc")
    trc("filter", *paths, "--exclude", "none", "-o", "filtered.trc")
    for inputs in (paths, ["merged.trc"], ["filtered.trc"]):
        assert counts(trc, *inputs) == {"a": 2, "b": 1, "c": 1}


def test_three_threads_take_the_first_3000_guids_and_the_library_none(scenario):
    assert scenario("dynamic_guids") == {"next": 3000}


def counts_by_layer(trc, *words):
    return {row["arg"]: row["count"] for row in trc.stats("--by", "arg:layer", *words)["spans"]}


def assert_has_the_graph(path):
    [recording] = reader.read(path)
    assert sorted(recording.entities) == ENTITIES
    assert (set(recording.links), len(recording.links)) == (LINKS, len(LINKS))


def test_entities_are_in_every_recording_of_their_process(trc, scenario, tmp_path):
    scenario("entities")
    assert_has_the_graph(tmp_path / "app.trc")
    assert_has_the_graph(tmp_path / "later.trc")
    assert counts_by_layer(trc, "app.trc") == {"conv": 2, "pool": 3}
    assert counts_by_layer(trc, "later.trc") == {"pool": 1}


def test_a_link_needs_a_known_kind_and_two_entities(scenario):
    assert scenario("entities") == dict.fromkeys(
        ["unknown_kind", "bare_source", "unknown_target", "unknown_labelled"], -errno.EINVAL)


def test_entities_survive_a_death(trc, scenario, tmp_path):
    scenario("entities", "die", status=7)
    assert counts_by_layer(trc, "app.trc") == {"conv": 2, "pool": 3}
    trc("recover", "app.trc", "-o", "clean.trc")
    assert_has_the_graph(tmp_path / "clean.trc")


@pytest.mark.parametrize("words", [["merge"], ["filter", "--where", "layer == pool"]])
def test_a_copy_keeps_entities_and_links(trc, scenario, tmp_path, words):
    scenario("entities")
    trc(*words, "app.trc", "-o", "out.trc")
    assert_has_the_graph(tmp_path / "out.trc")


def run_of(identity, name):
    return one_thread(span("run", 0, 10, args={"layer": EntityValue(0)}), id=identity,
                      entities=[Entity(0, name, "layer")])


def test_equal_guids_of_different_runs_never_mix(trc, write):
    paths = [write(run_of(1, "conv")), write(run_of(2, "pool")), write(run_of(3, "pool"))]
    trc("merge", *paths, "-o", "merged.trc")
    trc("filter", *paths, "--include", "run", "-o", "filtered.trc")
    for inputs in (paths, ["merged.trc"], ["filtered.trc"]):
        assert counts_by_layer(trc, *inputs) == {"conv": 1, "pool": 2}
        assert counts_by_layer(trc, *inputs, "--where", "layer == conv") == {"conv": 1}


def test_redaction_keeps_only_the_entities_that_kept_values_name(trc, write, tmp_path):
    recording = one_thread(
        span("run", 0, 10, args={"layer": EntityValue(0), "user": EntityValue(1)}),
        entities=[Entity(0, "conv", "layer"), Entity(1, "secret name", "secret type"),
                  Entity(2, "secret unused", "layer")],
        links=[Link(1, "owns", 0), Link(1, "is labelled", "secret label")])
    (tmp_path / "redact.yaml").write_text("redact: [user]\n")
    trc("filter", write(recording), "-c", "redact.yaml", "-o", "out.trc")
    assert b"secret" not in reader.decompress(tmp_path / "out.trc")
    [kept] = reader.read(tmp_path / "out.trc")
    assert (kept.entities, kept.links) == ([Entity(0, "conv", "layer")], [])
    assert counts_by_layer(trc, "out.trc") == {"conv": 1}
