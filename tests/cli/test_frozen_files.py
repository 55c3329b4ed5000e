"""Files of each format version open whole, and mean what they meant."""
import hashlib
import json

import pytest

import reader
from comparison import assert_stats_match
from schema import ROOT, proto

DATA = ROOT / "testdata"
TRACES = sorted(DATA.glob("*/*.trc"))


def assert_holds(printed, frozen):
    if isinstance(frozen, dict):
        for key, value in frozen.items():
            assert_holds(printed[key], value)
    elif isinstance(frozen, list):
        for item, frozen_item in zip(printed, frozen, strict=True):
            assert_holds(item, frozen_item)
    else:
        assert (printed, type(printed)) == (frozen, type(frozen))


def test_the_files_are_as_they_were_frozen():
    sums = {f"{listing.stem}/{line.split()[1]}": line.split()[0]
            for listing in DATA.glob("*.sha256") for line in listing.read_text().splitlines()}
    assert TRACES and sums == {
        str(path.relative_to(DATA)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in DATA.glob("*/*")}


@pytest.mark.parametrize("path", TRACES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_frozen_file_gives_its_frozen_output(trc, tmp_path, path):
    (tmp_path / "a.trc").write_bytes(path.read_bytes())
    if (live := path.with_suffix(".trc.live.zst")).exists():
        (tmp_path / "a.trc.live").write_bytes(reader.decompress(live))
    trc("verify", "a.trc")
    assert_holds(trc.stats("a.trc", "--by", "thread"),
                 json.loads(path.with_suffix(".stats.json").read_bytes()))
    info = json.loads(path.with_suffix(".info.json").read_bytes())
    del info["bytes"]  # which counts a live file's events as this version would store them
    assert_holds(trc.info("a.trc"), info)
    if "summary" not in path.stem:
        lines = path.with_suffix(".dump.jsonl").read_bytes().splitlines()
        assert_holds(trc.dump("a.trc"), [json.loads(line) for line in lines])


def test_the_frozen_figures_are_what_an_independent_reader_finds():
    assert_stats_match(json.loads((DATA / "1/slice.stats.json").read_bytes()),
                       reader.read(DATA / "1/slice.trc"), by="thread")


def test_version_1_has_every_kind_of_record_event_and_value():
    records = [record for path in DATA.glob("1/*.trc") for record in reader.records(path)]
    for message, found in ((proto.Record, records),
                           (proto.Attachment, [record.attachment for record in records])):
        assert {each.WhichOneof("body") for each in found} >= {
            field.name for field in message.DESCRIPTOR.oneofs_by_name["body"].fields}
    batches = [record.batch for record in records]
    assert {kind for batch in batches for kind in batch.shape_kinds} == set(proto.Kind.values())
    assert {column.type for batch in batches for column in batch.columns} == set(
        proto.Type.values())
    for field in proto.Batch.DESCRIPTOR.fields:
        assert any(field in dict(batch.ListFields()) for batch in batches), field.name
