#include "cmd/mpi/outline.h"

#include "cmd/mpi/packing.h"

/* A recording that was cut short ends with its last chunk, which the others cannot see. */
static void find_ends(struct trc_trace *trace)
{
    TRC_EACH(located, &trace->chunks) {
        struct trc_end *end =
            &trace->recordings.items[trace->streams.items[located->stream].recording].end;
        end->end_ns = TRC_MAX(end->end_ns, located->chunk.end_ns);
    }
}

static void pack_outline(void *context, struct trc_buffer *bytes)
{
    const struct trc_outline *outline = context;
    struct trc_trace *trace = outline->trace;
    find_ends(trace);
    trc_buffer_append_varint(bytes, outline->has_repeats);
    trc_buffer_append_varint(bytes, trace->names.keys.count);
    TRC_EACH(name, &trace->names.keys)
        trc_pack_text(bytes, *name);
    trc_buffer_append_varint(bytes, trace->recordings.count);
    TRC_EACH(recording, &trace->recordings) {
        TRC_PACK(bytes, *recording);
        trc_pack_text(bytes, trc_text_of(trace->files.items[recording->file].path));
    }
    TRC_EACH(stream, &trace->streams) {
        TRC_PACK(bytes, trace->recordings.items[stream->recording].header.recording);
        TRC_PACK(bytes, *stream);
        trc_pack_text(bytes, stream->thread.name);
    }
}

static bool add_recording(struct trc_outline *outline, struct trc_cursor *bytes)
{
    struct trc_trace *trace = outline->trace;
    struct trc_recording recording;
    TRC_UNPACK(bytes, recording);
    struct trc_text path = trc_unpack_text(bytes);
    uint32_t index = trc_intern_add(&trace->recording_ids, TRC_KEY(recording.header.recording));
    if (index < trace->recordings.count) {
        outline->has_repeats = true;
        return true;
    }
    struct trc_file file = {.path = trc_arena_copy(&trace->strings, path), .descriptor = -1};
    memset(&recording.labels, 0, sizeof recording.labels);
    recording.file = (uint32_t)trace->files.count;
    recording.is_elsewhere = true;
    return index != TRC_NONE && file.path && trc_array_push(&trace->files, file) &&
           trc_array_push(&trace->recordings, recording);
}

static bool add_stream(struct trc_trace *trace, size_t first_new, struct trc_cursor *bytes)
{
    uint64_t id;
    struct trc_stream stream;
    TRC_UNPACK(bytes, id);
    TRC_UNPACK(bytes, stream);
    uint32_t name = trc_intern_add(&trace->names, trc_unpack_text(bytes));
    if (name == TRC_NONE)
        return false;
    stream.thread.name = trace->names.keys.items[name];
    stream.recording = trc_intern_find(&trace->recording_ids, TRC_KEY(id));
    stream.event_span = 0;
    return stream.recording < first_new || trc_array_push(&trace->streams, stream);
}

static bool add_outline(void *context, struct trc_cursor *bytes)
{
    struct trc_outline *outline = context;
    struct trc_trace *trace = outline->trace;
    size_t first_new = trace->recordings.count;
    outline->has_repeats |= trc_cursor_varint(bytes) != 0;
    for (uint64_t left = trc_cursor_varint(bytes); left; left--)
        if (trc_intern_add(&trace->names, trc_unpack_text(bytes)) == TRC_NONE)
            return false;
    for (uint64_t left = trc_cursor_varint(bytes); left; left--)
        if (!add_recording(outline, bytes))
            return false;
    while (bytes->left)
        if (!add_stream(trace, first_new, bytes))
            return false;
    return true;
}

struct trc_cargo trc_outline_cargo(struct trc_outline *outline)
{
    return (struct trc_cargo){outline, pack_outline, add_outline};
}

static void pack_findings(void *context, struct trc_buffer *bytes)
{
    const struct trc_trace *trace = context;
    TRC_EACH(stream, &trace->streams)
        trc_buffer_append_varint(bytes, stream->thread.losses.missing_events);
    TRC_EACH(finding, &trace->findings) {
        trc_buffer_append_varint(bytes, finding->is_damage);
        trc_pack_text(bytes, trc_text_of(finding->message));
    }
}

/* Much is found by every rank, and is told once. */
static bool add_findings(void *context, struct trc_cursor *bytes)
{
    struct trc_trace *trace = context;
    TRC_AUTO(trc_intern_free) struct trc_intern known = {};
    TRC_EACH(stream, &trace->streams) {
        uint64_t missing = trc_cursor_varint(bytes);
        struct trc_losses *losses = &stream->thread.losses;
        losses->missing_events = TRC_MAX(losses->missing_events, missing);
    }
    TRC_EACH(finding, &trace->findings)
        if (trc_intern_add(&known, trc_text_of(finding->message)) == TRC_NONE)
            return false;
    while (bytes->left) {
        bool is_damage = trc_cursor_varint(bytes);
        struct trc_text message = trc_unpack_text(bytes);
        if (trc_intern_find(&known, message) == TRC_NONE &&
            !trc_trace_add_finding(trace, is_damage, "%s", message.bytes))
            return false;
    }
    return true;
}

struct trc_cargo trc_findings_cargo(struct trc_trace *trace)
{
    return (struct trc_cargo){trace, pack_findings, add_findings};
}
