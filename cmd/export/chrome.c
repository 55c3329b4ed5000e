#include "cmd/export/chrome.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/spellings.h"
#include "cmd/export/chrome_preamble.h"
#include "cmd/export/restore.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Short text is copied at a fixed size, which takes a few instructions where memcpy() is a call. */
enum {
    HEAD_ROOM = 64,
    DIGITS_ROOM = 24,
    EVENT_ROOM = 256, /* for all of an event but its name and metadata */
    ACTIVITY_PLACE_BITS = 40,
};

#define LAST_NUDGED_NS ((int64_t)1 << 50) /* later, a double's step nears a nanosecond */
#define EVENT_START ",\n{\"ph\":\""
#define PUT_LITERAL(at, literal) ((uint8_t *)mempcpy(at, literal, sizeof(literal) - 1))

/* The numbers of the reserved names, each TRC_NONE if the trace lacks it. */
struct marks {
    uint32_t frame, flow_out, flow_in;
};

struct chrome {
    const struct trc_road *road;
    struct trc_pieces *pieces;
    struct trc_spellings names;
    struct trc_tracks tracks;
    struct marks marks;
    struct trc_key_roles roles;
    bool has_several_sources;
};

/* Writes the events of one block. */
struct pen {
    const struct trc_spellings *names;
    const struct trc_block *block;
    struct trc_buffer *buffer;
    char head[HEAD_ROOM]; /* an event up to its name, with any phase */
    size_t head_size;
    uint64_t whole_us; /* of the last time, which the next one most often shares */
    uint8_t whole_us_digits[TRC_NUMBER_ROOM];
    size_t whole_us_size;
    int64_t nudged_ns; /* see needs_nudge() */

    bool is_imported;
    struct trc_restorer restorer;
    struct trc_buffer spelling;
    struct trc_text counter_name; /* of the last counter written, without its series */
    int64_t counter_ns;
    size_t counter_end; /* where that ends in `buffer`, until that is flushed; or 0 */
};

static inline uint8_t *put_fraction(uint8_t *at, uint32_t ns)
{
    at[0] = '.';
    at[1] = (uint8_t)('0' + ns / 100);
    at[2] = (uint8_t)('0' + ns / 10 % 10);
    at[3] = (uint8_t)('0' + ns % 10);
    return at + 4;
}

static inline uint8_t *put_duration(uint8_t *at, uint64_t ns)
{
    if (ns < 10000)
        *at++ = (uint8_t)('0' + ns / 1000);
    else
        at = trc_put_unsigned(at, ns / 1000);
    return put_fraction(at, (uint32_t)(ns % 1000));
}

static double microseconds(int64_t ns, bool is_nudged)
{
    double us = (double)ns / 1000;
    return is_nudged ? nextafter(us, 0) : us;
}

static inline uint8_t *put_time(struct pen *pen, uint8_t *at, uint64_t ns)
{
    if ((int64_t)ns == pen->nudged_ns)
        return trc_put_double(at, microseconds((int64_t)ns, true));
    if (ns / 1000 != pen->whole_us) {
        pen->whole_us = ns / 1000;
        pen->whole_us_size =
            (size_t)(trc_put_unsigned(pen->whole_us_digits, pen->whole_us) - pen->whole_us_digits);
    }
    memcpy(at, pen->whole_us_digits, DIGITS_ROOM);
    return put_fraction(at + pen->whole_us_size, (uint32_t)(ns % 1000));
}

/* Leaves the event's object open. `name` is JSON, with the slack of a spelling. */
static inline __attribute__((always_inline)) void start_event(struct pen *pen, char phase,
                                                              struct trc_text name,
                                                              const struct trc_span *span,
                                                              int64_t ns)
{
    uint8_t *at = trc_buffer_room(pen->buffer, EVENT_ROOM + name.size);
    if (!at)
        return;
    memcpy(at, pen->head, HEAD_ROOM);
    at[sizeof EVENT_START - 1] = (uint8_t)phase;
    at += pen->head_size;
    if (name.size <= TRC_SPELLING_SLACK)
        memcpy(at, name.bytes, TRC_SPELLING_SLACK);
    else
        memcpy(at, name.bytes, name.size);
    at = put_time(pen, PUT_LITERAL(at + name.size, ",\"ts\":"), (uint64_t)ns);
    if (phase == 'X')
        at = put_duration(PUT_LITERAL(at, ",\"dur\":"), (uint64_t)(span->end_ns - span->begin_ns));
    pen->buffer->count = (size_t)(at - pen->buffer->items);
}

/* Call it for an imported span before anything below. */
static void load(struct pen *pen, const struct trc_span *span, const struct trc_value *own)
{
    trc_restorer_load(&pen->restorer, pen->block, span, own);
}

static void restore_rest(struct pen *pen, char phase)
{
    if (phase == 'E' || phase == 'e' || phase == 'F') {
        trc_restore_end(&pen->restorer);
        return;
    }
    trc_restore_begin(&pen->restorer, phase);
    trc_restore_args(&pen->restorer);
}

static inline void finish_event(struct pen *pen, bool is_end, const struct trc_span *span)
{
    if (is_end && span->flags & TRC_SPAN_PARTIAL) {
        trc_buffer_append_string(pen->buffer, ",\"args\":{\"" TRC_PARTIAL_KEY "\":true}");
    } else if (!is_end && span->first_value && !pen->is_imported) {
        trc_buffer_append_string(pen->buffer, ",\"args\":");
        trc_append_metadata(pen->buffer, pen->names, pen->block, span);
    }
    trc_buffer_append_string(pen->buffer, "}");
}

static void restore_span(struct pen *pen, char phase, const struct trc_span *span)
{
    load(pen, span, NULL);
    trc_restore_category(&pen->restorer);
    if (phase != 'E')
        trc_restore_id(&pen->restorer, false);
    restore_rest(pen, phase);
}

/* An id is a string, since a viewer would round a number to a double. */
static void append_id(struct trc_buffer *buffer, const char *category, uint64_t id)
{
    if (category)
        trc_buffer_printf(buffer, ",\"cat\":\"%s\"", category);
    trc_buffer_printf(buffer, ",\"id\":\"0x%" PRIx64 "\"", id);
}

/* For a name that has no spelling yet. */
static void start_named_event(struct pen *pen, char phase, struct trc_text name,
                              const struct trc_span *span, int64_t ns)
{
    static const char slack[TRC_SPELLING_SLACK];
    struct trc_buffer *spelling = &pen->spelling;
    spelling->count = 0;
    trc_append_json_string(spelling, name);
    trc_buffer_append(spelling, slack, sizeof slack);
    pen->buffer->failed |= spelling->failed;
    if (!spelling->failed)
        start_event(pen, phase,
                    (struct trc_text){(char *)spelling->items, spelling->count - sizeof slack},
                    span, ns);
}

/* Returns false for a flow that trc recorded, which has nothing to restore. */
static bool restore_flow(struct pen *pen, bool is_out, const struct trc_value *id,
                         const struct trc_span *span, int64_t ns)
{
    struct trc_restorer *restorer = &pen->restorer;
    load(pen, span, id);
    if (!restorer->kept[TRC_KEY_PHASE])
        return false;
    if (!trc_restored_text(restorer, TRC_KEY_PHASE).size)
        return true;
    char phase = trc_restored_phase(restorer, is_out ? "s" : "ft");
    start_named_event(pen, phase, trc_restored_text(restorer, TRC_KEY_NAME), span, ns);
    trc_restore_category(restorer);
    append_id(pen->buffer, NULL, id->bits);
    restore_rest(pen, phase);
    finish_event(pen, false, span);
    return true;
}

/* Viewers pair the two ends by name as well as by id, so both get the same one. */
static void write_flow(struct pen *pen, bool is_out, const struct trc_value *id,
                       const struct trc_span *span, int64_t ns)
{
    static const char name[TRC_SPELLING_SLACK] = "\"flow\"";
    if (pen->is_imported && restore_flow(pen, is_out, id, span, ns))
        return;
    start_event(pen, is_out ? 's' : 'f', trc_text_of(name), span, ns);
    append_id(pen->buffer, "flow", id->bits);
    trc_buffer_append_string(pen->buffer, is_out ? "}" : ",\"bp\":\"e\"}");
}

/* A flow mark whose id was redacted is an instant like any other. */
static void write_instant(struct pen *pen, const struct marks *marks, const struct trc_span *span,
                          int64_t ns)
{
    if (span->name == marks->flow_out || span->name == marks->flow_in)
        TRC_EACH_VALUE(value, pen->block, span)
            if (value->type == TRC_TYPE_UNSIGNED) {
                write_flow(pen, span->name == marks->flow_out, value, span, ns);
                return;
            }
    if (pen->is_imported)
        load(pen, span, NULL);
    char phase = trc_restored_phase(&pen->restorer, TRC_INSTANT_PHASES);
    start_event(pen, phase, trc_spelling(pen->names, span->name), span, ns);
    if (phase == 'i' && !pen->restorer.kept[TRC_KEY_INSTANT_SCOPE])
        trc_buffer_append_string(pen->buffer,
                                 span->name == marks->frame ? ",\"s\":\"g\"" : ",\"s\":\"t\"");
    if (pen->is_imported) {
        trc_restore_category(&pen->restorer);
        trc_restore_id(&pen->restorer, strchr(TRC_STEP_PHASES, phase));
        restore_rest(pen, phase);
    }
    finish_event(pen, false, span);
}

/* The series of one event go back into one, unless the filter left out the first of them. */
static void restore_counter(struct pen *pen, const struct trc_span *span, int64_t ns)
{
    struct trc_restorer *restorer = &pen->restorer;
    const struct trc_value *number = &pen->block->values.items[span->first_value];
    load(pen, span, number);
    struct trc_text name = trc_restored_counter_name(restorer, span->name);
    if (restorer->kept[TRC_KEY_SAME_EVENT] && pen->counter_end &&
        pen->counter_end == pen->buffer->count && pen->counter_ns == ns &&
        trc_text_equal(pen->counter_name, name)) {
        pen->buffer->count -= strlen("}}");
        trc_buffer_append_string(pen->buffer, ",");
    } else {
        start_named_event(pen, 'C', name, span, ns);
        trc_restore_category(restorer);
        trc_restore_id(restorer, false);
        trc_restore_begin(restorer, 'C');
        trc_buffer_append_string(pen->buffer, ",\"args\":{");
    }
    trc_append_json_string(pen->buffer, restorer->kept[TRC_KEY_SERIES]
                                            ? trc_restored_text(restorer, TRC_KEY_SERIES)
                                            : trc_text_of("value"));
    trc_buffer_append_string(pen->buffer, ":");
    trc_append_json_value(pen->buffer, number);
    trc_buffer_append_string(pen->buffer, "}}");
    pen->counter_name = name;
    pen->counter_ns = ns;
    pen->counter_end = pen->buffer->count;
}

/* An activity that was an async event keeps its id, by which viewers put several on one track. */
static void write_activity_event(struct pen *pen, bool is_end, const struct trc_span *span,
                                 struct trc_track track, uint64_t id)
{
    struct trc_restorer *restorer = &pen->restorer;
    char phase = (trc_restored_phase(restorer, "bS") == 'b' ? "be" : "SF")[is_end];
    int64_t ns = is_end ? span->end_ns : span->begin_ns;
    uint64_t magnitude_ns = ns < 0 ? -(uint64_t)ns : (uint64_t)ns;
    trc_buffer_printf(pen->buffer, EVENT_START "%c\",\"pid\":%u,\"tid\":%u,\"name\":", phase,
                      track.pid, track.tid);
    trc_append_name(pen->buffer, pen->names, span->name);
    trc_buffer_printf(pen->buffer, ",\"ts\":%s%" PRIu64 ".%03" PRIu64, ns < 0 ? "-" : "",
                      magnitude_ns / 1000, magnitude_ns % 1000);
    trc_restore_category(restorer);
    if (restorer->kept[TRC_KEY_PHASE])
        trc_restore_id(restorer, true);
    else
        append_id(pen->buffer, restorer->kept[TRC_KEY_CATEGORY] ? NULL : "activity", id);
    if (pen->is_imported)
        restore_rest(pen, phase);
    finish_event(pen, is_end, span);
}

static struct pen pen_for(struct chrome *chrome, const struct trc_block *block, struct trc_job *job)
{
    const struct trc_trace *trace = &chrome->road->trace;
    uint64_t source =
        trace->recordings.items[trace->streams.items[block->stream].recording].header.imported_from;
    struct trc_buffer *buffer = trc_pieces_buffer(chrome->pieces, job);
    return (struct pen){.names = &chrome->names,
                        .block = block,
                        .buffer = buffer,
                        .whole_us = UINT64_MAX,
                        .nudged_ns = INT64_MIN,
                        .is_imported = source,
                        .restorer = {.roles = &chrome->roles,
                                     .buffer = buffer,
                                     .id_salt = chrome->has_several_sources ? source : 0}};
}

static void pen_free(struct pen *pen)
{
    trc_restorer_free(&pen->restorer);
    trc_buffer_free(&pen->spelling);
}

/* An activity's id is its stream and its place in that stream, which no worker has to count. */
static bool write_activities(struct chrome *chrome, const struct trc_block *block,
                             struct trc_job *job, struct trc_error *error)
{
    const struct trc_road *road = chrome->road;
    uint64_t first_id = ((uint64_t)block->stream << ACTIVITY_PLACE_BITS) +
                        road->trace.chunks.items[road->plan.items[job->number]].chunk.first_event;
    TRC_AUTO(pen_free) struct pen pen = pen_for(chrome, block, job);
    for (size_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        struct trc_track track = chrome->tracks.by_stream.items[span->owner];
        if (pen.is_imported)
            load(&pen, span, NULL);
        write_activity_event(&pen, false, span, track, first_id + i);
        write_activity_event(&pen, true, span, track, first_id + i);
        if (pen.buffer->count >= TRC_FULL_PIECE_SIZE &&
            !trc_pieces_flush(chrome->pieces, job, error))
            return false;
    }
    return trc_pieces_flush(chrome->pieces, job, error);
}

/* Viewers add `ts` and `dur` as doubles, so X events that touch can seem to overlap. A span with a
 * tie at either end is a B and an E instead, as is one whose neighbour may be in another block. */
static void mark_ties(const struct trc_block *block, uint8_t *has_tie)
{
    const uint32_t *events = block->events.items;
    const int64_t *times_ns = block->times_ns.items;
    size_t count = block->events.count;
    memset(has_tie, 0, block->spans.count);
    has_tie[trc_event_span(events[0])] = has_tie[trc_event_span(events[count - 1])] = true;
    for (size_t i = 1; i < count; i++)
        if (times_ns[i] == times_ns[i - 1])
            has_tie[trc_event_span(events[i])] = has_tie[trc_event_span(events[i - 1])] = true;
}

/* What was on an E goes back on one. */
static void mark_pairs(const struct chrome *chrome, const struct trc_block *block, uint8_t *has_tie)
{
    for (size_t i = 0; i < block->spans.count; i++)
        TRC_EACH_VALUE(value, block, &block->spans.items[i])
            has_tie[i] |= chrome->roles.by_name.items[value->key].role == TRC_KEY_END_THREAD_TIME;
}

static bool end_is_recomputed_wrongly(const struct trc_span *span, bool begin_is_nudged)
{
    double begin = microseconds(span->begin_ns, begin_is_nudged),
           end = microseconds(span->end_ns, false);
    return begin + (end - begin) != end;
}

/* DevTools takes even a B and E pair's end as begin + (end - begin). If the span began in the first
 * half of its end's time, that can round to the next double, and then it overlaps what it touches.
 * The double below rounds right, so all of the thread's events at that moment get it: the same
 * nanosecond, with more digits. `first` is the first event at its moment. */
static bool needs_nudge(const struct trc_block *block, size_t first)
{
    int64_t time_ns = block->times_ns.items[first];
    for (size_t i = first; i < block->events.count && block->times_ns.items[i] == time_ns; i++) {
        const struct trc_span *span = &block->spans.items[trc_event_span(block->events.items[i])];
        if (span->begin_ns < time_ns / 2 && time_ns < LAST_NUDGED_NS &&
            !(span->flags & TRC_SPAN_LEFT_OUT) &&
            (end_is_recomputed_wrongly(span, false) || end_is_recomputed_wrongly(span, true)))
            return true;
    }
    return false;
}

/* 0 for the end of a span that is one X event. */
static inline char phase_of(const struct trc_span *span, bool is_end, bool has_tie)
{
    static const char span_phases[2][2] = {{'X', 0}, {'B', 'E'}};
    if (span->kind != TRC_KIND_SPAN)
        return span->kind == TRC_KIND_INSTANT ? 'i' : 'C';
    bool is_whole =
        !(span->flags & (TRC_SPAN_BEGAN_EARLIER | TRC_SPAN_ENDS_LATER | TRC_SPAN_PARTIAL));
    return span_phases[has_tie || !is_whole][is_end];
}

static inline __attribute__((always_inline)) void write_event(struct pen *pen,
                                                              const struct marks *marks, char phase,
                                                              const struct trc_span *span,
                                                              int64_t ns)
{
    if (phase == 'i') {
        write_instant(pen, marks, span, ns);
    } else if (phase == 'C' && pen->is_imported) {
        restore_counter(pen, span, ns);
    } else {
        start_event(pen, phase, trc_spelling(pen->names, span->name), span, ns);
        if (pen->is_imported && span->first_value)
            restore_span(pen, phase, span);
        finish_event(pen, phase == 'E', span);
    }
}

static bool is_joined_by_next(const struct pen *pen, size_t event)
{
    const struct trc_block *block = pen->block;
    if (!pen->is_imported || event + 1 == block->events.count)
        return false;
    TRC_EACH_VALUE(value, block,
                   &block->spans.items[trc_event_span(block->events.items[event + 1])])
        if (pen->restorer.roles->by_name.items[value->key].role == TRC_KEY_SAME_EVENT)
            return true;
    return false;
}

static bool take_block(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error)
{
    struct chrome *chrome = context;
    if (block->holds_activities)
        return write_activities(chrome, block, job, error);
    if (!block->events.count)
        return true;
    TRC_AUTO(trc_buffer_free) struct trc_buffer ties = {0};
    uint8_t *has_tie = trc_buffer_room(&ties, block->spans.count);
    if (!has_tie)
        return trc_out_of_memory(error);
    mark_ties(block, has_tie);

    struct trc_track track = chrome->tracks.by_stream.items[block->stream];
    TRC_AUTO(pen_free) struct pen pen = pen_for(chrome, block, job);
    if (pen.is_imported)
        mark_pairs(chrome, block, has_tie);
    pen.head_size =
        (size_t)snprintf(pen.head, sizeof pen.head,
                         EVENT_START "?\",\"pid\":%u,\"tid\":%u,\"name\":", track.pid, track.tid);
    for (size_t i = 0; i < block->events.count; i++) {
        uint32_t event = block->events.items[i];
        const struct trc_span *span = &block->spans.items[trc_event_span(event)];
        char phase = phase_of(span, trc_event_is_end(event), has_tie[trc_event_span(event)]);
        const int64_t *time_ns = &block->times_ns.items[i];
        if (i + 1 < block->events.count && time_ns[1] == *time_ns &&
            (!i || time_ns[-1] != *time_ns) && needs_nudge(block, i))
            pen.nudged_ns = *time_ns;
        if (!phase || span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        write_event(&pen, &chrome->marks, phase, span, *time_ns);
        /* A counter stays in the buffer while more of its series may follow. */
        if (pen.buffer->count < TRC_FULL_PIECE_SIZE || is_joined_by_next(&pen, i))
            continue;
        pen.counter_end = 0;
        if (!trc_pieces_flush(chrome->pieces, job, error))
            return false;
    }
    return trc_pieces_flush(chrome->pieces, job, error);
}

static void free_chrome(struct chrome *chrome)
{
    trc_spellings_free(&chrome->names);
    trc_tracks_free(&chrome->tracks);
    trc_array_free(&chrome->roles.by_name);
}

bool trc_export_chrome(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error)
{
    TRC_AUTO(free_chrome) struct chrome chrome = {.road = road, .pieces = pieces};
    if (!trc_spellings_prepare(&chrome.names, &road->trace.names, true) ||
        !trc_tracks_assign(&chrome.tracks, &road->trace) ||
        !trc_key_roles_prepare(&chrome.roles, &road->trace))
        return trc_out_of_memory(error);
    const struct trc_intern *names = &road->trace.names;
    chrome.marks = (struct marks){trc_intern_find(names, trc_text_of(TRC_FRAME_NAME)),
                                  trc_intern_find(names, trc_text_of(TRC_FLOW_OUT_NAME)),
                                  trc_intern_find(names, trc_text_of(TRC_FLOW_IN_NAME))};
    TRC_EACH(recording, &road->trace.recordings)
        chrome.has_several_sources |=
            recording->header.imported_from != road->trace.recordings.items->header.imported_from;
    trc_chrome_preamble(road, &chrome.tracks, trc_pieces_buffer(pieces, NULL));
    struct trc_sink sink = {.context = &chrome, .take = take_block, .wants_all_metadata = true};
    if (!trc_pieces_flush(pieces, NULL, error) || !trc_road_run(road, &sink, error))
        return false;
    trc_buffer_append_string(trc_pieces_buffer(pieces, NULL), "\n]}\n");
    return true;
}
