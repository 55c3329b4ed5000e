#include "cmd/export/perfetto.h"

#include "cmd/analysis/mark_names.h"
#include "cmd/cli/escape.h"
#include "cmd/cli/spellings.h"
#include "cmd/export/packets.h"
#include "cmd/export/tracks.h"

#define BEGIN PERFETTO__TRACK_EVENT__TYPE__BEGIN
#define END PERFETTO__TRACK_EVENT__TYPE__END
#define INSTANT PERFETTO__TRACK_EVENT__TYPE__INSTANT
#define COUNTER PERFETTO__TRACK_EVENT__TYPE__COUNTER

enum track_kind {
    PROCESS_TRACK,
    THREAD_TRACK,
    COUNTER_TRACK,
    ACTIVITY_TRACK,
};

enum {
    TRACK_KIND_BITS = 2,
    NAME_BITS = 31,
};

/* What a block has written a name as. */
enum use {
    AS_EVENT = 1,
    AS_KEY = 2,
    AS_COUNTER = 4,
};

struct name_stencils {
    struct trc_stencil begin, instant;
};

struct perfetto {
    const struct trc_road *road;
    struct trc_pieces *pieces;
    struct trc_spellings names;
    struct trc_tracks tracks;
    TRC_ARRAY(struct name_stencils) stencils; /* by name */
    struct trc_stencil end;
    struct trc_mark_names marks;
    int64_t origin_ns;
};

/* Writes the packets of one block, which interns its own names and so needs no other block. */
struct pen {
    const struct perfetto *perfetto;
    const struct trc_block *block;
    struct trc_buffer *buffer;
    TRC_ARRAY(uint8_t) uses;  /* by name */
    struct trc_buffer fields; /* of the event in the making */
    struct trc_buffer scratch;
};

static void free_pen(struct pen *pen)
{
    trc_array_free(&pen->uses);
    trc_buffer_free(&pen->fields);
    trc_buffer_free(&pen->scratch);
}

static uint64_t uuid_of(enum track_kind kind, uint64_t number)
{
    return number << TRACK_KIND_BITS | kind;
}

static uint64_t uuid_of_stream(const struct perfetto *perfetto, uint32_t stream)
{
    struct trc_track track = perfetto->tracks.by_stream.items[stream];
    return perfetto->road->trace.streams.items[stream].thread.holds_activities
               ? uuid_of(PROCESS_TRACK, track.pid)
               : uuid_of(THREAD_TRACK, track.tid);
}

/* A timestamp has no sign, and an activity can begin before the trace: so it is the wall clock. */
static inline uint64_t timestamp_of(const struct perfetto *perfetto, int64_t ns)
{
    return (uint64_t)perfetto->origin_ns + (uint64_t)TRC_MAX(ns, -perfetto->origin_ns);
}

static inline bool is_first_use(struct pen *pen, uint32_t name, enum use use)
{
    if (pen->uses.items[name] & use)
        return false;
    pen->uses.items[name] |= (uint8_t)use;
    return true;
}

static inline void intern(struct pen *pen, uint32_t name, enum use use)
{
    if (is_first_use(pen, name, use))
        trc_packet_intern(pen->buffer, name, trc_spelling(&pen->perfetto->names, name),
                          use == AS_KEY);
}

static void finish_event(struct pen *pen, const struct trc_span *span, bool is_end, int64_t ns)
{
    if (!is_end)
        TRC_EACH_VALUE(value, pen->block, span) {
            intern(pen, value->key, AS_KEY);
            trc_packet_add_value(&pen->fields, value, &pen->scratch);
        }
    if (is_end && span->flags & TRC_SPAN_PARTIAL)
        trc_packet_add_partial_mark(&pen->fields);
    trc_packet_event(pen->buffer, &pen->fields, timestamp_of(pen->perfetto, ns));
}

static void add_flow(struct pen *pen, bool is_out, uint64_t id)
{
    Perfetto__TrackEvent event = PERFETTO__TRACK_EVENT__INIT;
    event.flow_ids = event.terminating_flow_ids = &id;
    event.n_flow_ids = is_out;
    event.n_terminating_flow_ids = !is_out;
    trc_packet_add_event(&pen->fields, &event);
}

static void write_named_track(struct pen *pen, uint64_t uuid, uint64_t parent_uuid,
                              const struct trc_span *span)
{
    Perfetto__CounterDescriptor counter = PERFETTO__COUNTER_DESCRIPTOR__INIT;
    Perfetto__TrackDescriptor track = PERFETTO__TRACK_DESCRIPTOR__INIT;
    track.has_uuid = track.has_parent_uuid = track.has_name = true;
    track.uuid = uuid;
    track.parent_uuid = parent_uuid;
    track.name = trc_packet_bytes(trc_spelling(&pen->perfetto->names, span->name));
    track.counter = span->kind == TRC_KIND_COUNTER ? &counter : NULL;
    trc_packet_track(pen->buffer, &track);
}

static void write_counter(struct pen *pen, const struct trc_span *span, int64_t ns)
{
    uint64_t pid = pen->perfetto->tracks.by_stream.items[pen->block->stream].pid;
    Perfetto__TrackEvent event = PERFETTO__TRACK_EVENT__INIT;
    event.has_type = true;
    event.type = COUNTER;
    event.has_track_uuid = true;
    event.track_uuid = uuid_of(COUNTER_TRACK, pid << NAME_BITS | span->name);
    if (is_first_use(pen, span->name, AS_COUNTER))
        write_named_track(pen, event.track_uuid, uuid_of(PROCESS_TRACK, pid), span);
    const struct trc_value *value = &pen->block->values.items[span->first_value];
    bool is_real = value->type == TRC_TYPE_DOUBLE;
    event.has_double_counter_value =
        is_real || (value->type != TRC_TYPE_SIGNED && value->bits > INT64_MAX);
    event.double_counter_value = is_real ? value->real : (double)value->bits;
    event.has_counter_value = !event.has_double_counter_value;
    event.counter_value = value->integer;
    trc_packet_add_event(&pen->fields, &event);
    trc_packet_event(pen->buffer, &pen->fields, timestamp_of(pen->perfetto, ns));
}

/* Activities overlap, so each has a track. */
static void write_activity(struct pen *pen, const struct trc_span *span, uint64_t id)
{
    uint64_t uuid = uuid_of(ACTIVITY_TRACK, id);
    write_named_track(pen, uuid, uuid_of_stream(pen->perfetto, span->owner), span);
    intern(pen, span->name, AS_EVENT);
    for (int is_end = 0; is_end <= 1; is_end++) {
        trc_packet_add_stencil(&pen->fields,
                               is_end ? &pen->perfetto->end
                                      : &pen->perfetto->stencils.items[span->name].begin);
        trc_packet_add_track(&pen->fields, uuid);
        finish_event(pen, span, is_end, is_end ? span->end_ns : span->begin_ns);
    }
}

static inline void write_event(struct pen *pen, const struct trc_span *span, bool is_end,
                               int64_t ns)
{
    const struct perfetto *perfetto = pen->perfetto;
    const struct name_stencils *stencils = &perfetto->stencils.items[span->name];
    bool is_instant = span->kind == TRC_KIND_INSTANT;
    /* Tables, since whether an event is a begin or an end is hard to predict. */
    const struct trc_stencil *choices[] = {is_instant ? &stencils->instant : &stencils->begin,
                                           &perfetto->end};
    uint32_t extras[] = {span->first_value, span->flags & TRC_SPAN_PARTIAL};
    intern(pen, span->name, AS_EVENT);
    if (!extras[is_end]) {
        trc_packet_stamp(pen->buffer, choices[is_end], timestamp_of(perfetto, ns));
        return;
    }
    trc_packet_add_stencil(&pen->fields, choices[is_end]);
    const struct trc_value *flow_id = trc_flow_id_of(&perfetto->marks, pen->block, span);
    if (flow_id)
        add_flow(pen, span->name == perfetto->marks.flow_out, flow_id->bits);
    finish_event(pen, span, is_end, ns);
}

static bool take_block(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error)
{
    const struct perfetto *perfetto = context;
    TRC_AUTO(free_pen)
    struct pen pen = {perfetto, block, .buffer = trc_pieces_buffer(perfetto->pieces, job)};
    if (!trc_array_resize(&pen.uses, perfetto->stencils.count + 1) || !pen.uses.items)
        return trc_out_of_memory(error);
    uint64_t first_activity_id = trc_first_activity_id(perfetto->road, job);
    trc_packet_restart(pen.buffer, uuid_of_stream(perfetto, block->stream));
    for (size_t i = 0; i < block->events.count; i++) {
        uint32_t event = block->events.items[i];
        const struct trc_span *span = &block->spans.items[trc_event_span(event)];
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        if (block->holds_activities)
            write_activity(&pen, span, first_activity_id + i);
        else if (span->kind == TRC_KIND_COUNTER)
            write_counter(&pen, span, block->times_ns.items[i]);
        else
            write_event(&pen, span, trc_event_is_end(event), block->times_ns.items[i]);
        if (pen.buffer->count >= TRC_FULL_PIECE_SIZE &&
            !trc_pieces_flush(perfetto->pieces, job, error))
            return false;
    }
    return trc_pieces_flush(perfetto->pieces, job, error);
}

/* `described` holds the tracks so far. A tid of 0 stands for the process, whose rank follows its
 * name, since Perfetto has no field for one. */
static void describe(struct trc_buffer *buffer, struct trc_intern *described, struct trc_track ids,
                     struct trc_text name, uint32_t rank_plus_one)
{
    size_t count = described->keys.count;
    buffer->failed |= trc_intern_add(described, TRC_KEY(ids)) == TRC_NONE;
    if (described->keys.count == count)
        return;
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    trc_append_valid_text(&text, name);
    if (rank_plus_one)
        trc_buffer_printf(&text, "%s(rank %u)", name.size ? " " : "", rank_plus_one - 1);
    buffer->failed |= text.failed;

    Perfetto__ProcessDescriptor process = PERFETTO__PROCESS_DESCRIPTOR__INIT;
    Perfetto__ThreadDescriptor thread = PERFETTO__THREAD_DESCRIPTOR__INIT;
    process.has_pid = thread.has_pid = thread.has_tid = true;
    process.pid = thread.pid = (int32_t)ids.pid;
    thread.tid = (int32_t)ids.tid;
    process.has_process_name = thread.has_thread_name = text.count != 0;
    process.process_name = thread.thread_name = (ProtobufCBinaryData){text.count, text.items};
    Perfetto__TrackDescriptor track = PERFETTO__TRACK_DESCRIPTOR__INIT;
    track.has_uuid = true;
    track.uuid = ids.tid ? uuid_of(THREAD_TRACK, ids.tid) : uuid_of(PROCESS_TRACK, ids.pid);
    track.process = ids.tid ? NULL : &process;
    track.thread = ids.tid ? &thread : NULL;
    trc_packet_track(buffer, &track);
}

static void describe_streams(const struct perfetto *perfetto, struct trc_buffer *buffer)
{
    const struct trc_trace *trace = &perfetto->road->trace;
    TRC_AUTO(trc_intern_free) struct trc_intern described = {};
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        if (!trc_road_keeps_stream(perfetto->road, i))
            continue;
        const struct trc_stream *stream = &trace->streams.items[i];
        struct trc_track ids = perfetto->tracks.by_stream.items[i];
        const struct trc_header *header = &trace->recordings.items[stream->recording].header;
        describe(buffer, &described, (struct trc_track){.pid = ids.pid}, trc_text_of(header->name),
                 header->rank_plus_one);
        if (!stream->thread.holds_activities)
            describe(buffer, &described, ids, stream->thread.name, 0);
    }
}

static void free_perfetto(struct perfetto *perfetto)
{
    trc_spellings_free(&perfetto->names);
    trc_tracks_free(&perfetto->tracks);
    trc_array_free(&perfetto->stencils);
}

bool trc_export_perfetto(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error)
{
    const struct trc_intern *names = &road->trace.names;
    TRC_AUTO(free_perfetto)
    struct perfetto perfetto = {.road = road,
                                .pieces = pieces,
                                .end = trc_stencil_make(END, 0),
                                .marks = trc_mark_names_of(&road->trace),
                                .origin_ns = TRC_MAX(road->trace.wall_ns, 0)};
    if (!trc_spellings_prepare_with(&perfetto.names, names, trc_append_valid_text) ||
        !trc_tracks_assign(&perfetto.tracks, &road->trace) ||
        !trc_array_resize(&perfetto.stencils, names->keys.count))
        return trc_out_of_memory(error);
    for (uint32_t name = 0; name < perfetto.stencils.count; name++)
        perfetto.stencils.items[name] =
            (struct name_stencils){trc_stencil_make(BEGIN, name), trc_stencil_make(INSTANT, name)};
    describe_streams(&perfetto, trc_pieces_buffer(pieces, NULL));
    struct trc_sink sink = {.context = &perfetto, .take = take_block, .wants_all_metadata = true};
    return trc_pieces_flush(pieces, NULL, error) && trc_road_run(road, &sink, error);
}
