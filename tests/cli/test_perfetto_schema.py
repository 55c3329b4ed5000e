"""schemas/perfetto.proto, against the Perfetto that is built into Chromium.

Chromium has no way to load a trace into its trace processor. It does hold Perfetto's own
descriptors of events, and it writes everything around them with Perfetto's library.
"""
import base64
import mmap
import pathlib

import pytest
from google.protobuf import descriptor_pb2

import browser
from schema import compile_schema

pytestmark = browser.MARKS
perfetto = compile_schema("perfetto")
PROGRAM = pathlib.Path("/usr/lib/chromium/chromium")
Field = descriptor_pb2.FieldDescriptorProto


def official_messages(stem):
    """A descriptor starts with its file's name, and follows its size, a varint of two bytes."""
    name = f"protos/perfetto/trace/track_event/{stem}.proto".encode()
    with PROGRAM.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as program:
        start = program.find(b"\n%c%s\x12" % (len(name), name))
        assert start > 0, f"{PROGRAM} has no descriptor of {name}"
        size = program[start - 2] - 0x80 + (program[start - 1] << 7)
        described = descriptor_pb2.FileDescriptorProto.FromString(program[start:start + size])
    return {message.name: message for message in described.message_type}


def wire_forms(fields):
    return {(field.name, field.number, field.label,
             Field.TYPE_BYTES if field.type == Field.TYPE_STRING else field.type)
            for field in fields}


@pytest.mark.skipif(not PROGRAM.exists(), reason="Debian's chromium is not installed")
def test_events_have_the_fields_of_perfettos_descriptors():
    official = {**official_messages("track_event"), **official_messages("debug_annotation")}
    ours = {name: name for name in ("TrackEvent", "TrackEventDefaults", "DebugAnnotation")}
    ours.update(EventName="InternedName", DebugAnnotationName="InternedName")
    for name, our_name in ours.items():
        fields = getattr(perfetto, our_name).DESCRIPTOR.fields
        assert wire_forms(fields) <= wire_forms(official[name].field)
    types, = (enum.value for enum in official["TrackEvent"].enum_type if enum.name == "Type")
    ours = perfetto.TrackEvent
    assert {("TYPE_SLICE_BEGIN", ours.BEGIN), ("TYPE_SLICE_END", ours.END),
            ("TYPE_INSTANT", ours.INSTANT), ("TYPE_COUNTER", ours.COUNTER)} <= {
        (value.name, value.number) for value in types}


def test_the_schema_reads_the_packets_and_tracks_of_chromiums_own_trace(page):
    page.renew({})
    data = page.recordTrace("data:text/html,trc", {"includedCategories": ["toplevel"]})
    packets = perfetto.Trace.FromString(base64.b64decode(data)).packet
    tracks = {packet.track_descriptor.uuid: packet.track_descriptor for packet in packets}
    processes = {track.process.pid: track.process.process_name for track in tracks.values()}
    sequences, found = {}, set()
    for packet in packets:
        if packet.sequence_flags & 1:
            sequences[packet.trusted_packet_sequence_id] = (
                packet.trace_packet_defaults.track_event_defaults.track_uuid, {})
        event = packet.track_event
        if packet.sequence_flags & 2:
            default, names = sequences[packet.trusted_packet_sequence_id]
            names.update((entry.iid, entry.name) for entry in packet.interned_data.event_names)
            if event.name_iid and packet.timestamp and not event.HasField("track_uuid"):
                thread = tracks[default].thread
                found.add((processes[thread.pid], thread.thread_name, names[event.name_iid]))
    assert (b"Browser", b"CrBrowserMain", b"ThreadControllerImpl::RunTask") in found
    assert any(track.HasField("counter") and tracks[track.parent_uuid].thread.tid
               for track in tracks.values())
