"""Names with metadata, from the recorder to the command."""
import pytest

import reader
from traces import Unsigned

NAMES = {
    "load#file=a,n=7#": ("load", {"file": "a", "n": 7}),
    "io#n=7": ("io#n=7", {}),
    "io##": ("io", {}),
    "io#=1,b=,c==3#": ("io", {"c": "=3"}),
    'io#a=(1,2),b="3,4"#': ("io", {"a": "(1,2)", "b": '"3,4"'}),
    " io # a = 007 , b = 1.50 , c = true #": ("io", {"a": "007", "b": "1.50", "c": "true"}),
    f"io#a=-1,b=0.5,c={2**63}#": ("io", {"a": -1, "b": 0.5, "c": Unsigned(2**63)})}


def record(scenario, *names, **settings):
    scenario(*names, program="names", env={"TRC_OUTPUT": "app.trc", **settings})
    [recording] = reader.read(scenario.folder / "app.trc")
    return [event for thread in recording.threads for event in thread.events if event.name]


def typed(args):
    return {key: (type(value), value) for key, value in args.items()}


@pytest.mark.parametrize("text", NAMES)
def test_a_name_gives_a_label_and_typed_metadata(scenario, text):
    name, args = NAMES[text]
    assert {event.kind: (event.name, typed(event.args)) for event in record(scenario, text)} == {
        kind: (name, typed(args)) for kind in ("begin", "instant", "activity")}


def test_a_literal_keeps_its_metadata_every_time_and_a_handle_keeps_none(scenario):
    assert [(event.name, event.args) for event in record(scenario)] == 2 * [
        ("literal", {"n": 7}), ("both", {"n": 7, "raw": "a#b,c=d#"}), ("handle", {}),
        ("named", {"n": 7})]


def test_values_do_not_multiply_labels(trc, scenario, tmp_path):
    record(scenario, *(f"load#n={n}#" for n in range(500)))
    assert sum(len(each.labels.labels) for each in reader.records(tmp_path / "app.trc")) < 20
    assert len([row for row in trc.dump("app.trc") if row.get("name") == "load"]) >= 1500


def test_trc_exclude_sees_the_name_without_its_metadata(scenario):
    events = record(scenario, "load#n=1#", "save#n=1#", TRC_EXCLUDE="load")
    assert {event.name for event in events} == {"save"}
