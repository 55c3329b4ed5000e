#include "cmd/export/chrome.h"

#include "cmd/export/chrome_events.h"
#include "cmd/export/chrome_preamble.h"

#include <stdio.h>

constexpr int64_t LAST_NUDGED_NS = (int64_t)1 << 50; /* later, a double's step nears a nanosecond */

struct chrome {
    const struct trc_road *road;
    struct trc_pieces *pieces;
    struct trc_spellings names;
    struct trc_tracks tracks;
    struct trc_mark_names marks;
    struct trc_key_roles roles;
    bool has_several_sources;
};

static struct trc_chrome_pen pen_for(struct chrome *chrome, const struct trc_block *block,
                                     struct trc_job *job)
{
    const struct trc_trace *trace = &chrome->road->trace;
    uint64_t source =
        trace->recordings.items[trace->streams.items[block->stream].recording].header.imported_from;
    struct trc_buffer *buffer = trc_pieces_buffer(chrome->pieces, job);
    return (struct trc_chrome_pen){
        .names = &chrome->names,
        .block = block,
        .buffer = buffer,
        .whole_us = UINT64_MAX,
        .nudged_ns = INT64_MIN,
        .is_imported = source,
        .restorer = {.roles = &chrome->roles,
                     .buffer = buffer,
                     .id_salt = chrome->has_several_sources ? source : 0}};
}

static void pen_free(struct trc_chrome_pen *pen)
{
    trc_restorer_free(&pen->restorer);
    trc_buffer_free(&pen->spelling);
}

static bool write_activities(struct chrome *chrome, const struct trc_block *block,
                             struct trc_job *job, struct trc_error *error)
{
    uint64_t first_id = trc_first_activity_id(chrome->road, job);
    TRC_AUTO(pen_free) struct trc_chrome_pen pen = pen_for(chrome, block, job);
    for (size_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        trc_chrome_write_activity(&pen, span, chrome->tracks.by_stream.items[span->owner],
                                  first_id + i);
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

/* Whether an event is the first of several at its moment. */
static inline bool starts_tie(const struct trc_block *block, size_t event)
{
    const int64_t *time_ns = &block->times_ns.items[event];
    return event + 1 < block->events.count && time_ns[1] == *time_ns &&
           (!event || time_ns[-1] != *time_ns);
}

static bool end_is_recomputed_wrongly(const struct trc_span *span, bool begin_is_nudged)
{
    double begin = trc_chrome_microseconds(span->begin_ns, begin_is_nudged),
           end = trc_chrome_microseconds(span->end_ns, false);
    return begin + (end - begin) != end;
}

/* DevTools takes even a B and E pair's end as begin + (end - begin). If the span began in the first
 * half of its end's time, that can round to the next double, and then it overlaps what it touches.
 * Either neighbouring double rounds right, so all of the thread's events at that moment get the one
 * above: the same nanosecond with more digits, even for Perfetto, which cuts those digits off.
 * `first` is the first event at its moment. */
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

static inline __attribute__((always_inline)) void
write_event(struct trc_chrome_pen *pen, const struct trc_mark_names *marks, char phase,
            const struct trc_span *span, int64_t ns)
{
    if (phase == 'i') {
        trc_chrome_write_instant(pen, marks, span, ns);
    } else if (phase == 'C' && pen->is_imported) {
        trc_chrome_restore_counter(pen, span, ns);
    } else if (phase == 'C') {
        trc_chrome_write_counter(pen, span, ns);
    } else {
        trc_chrome_start_event(pen, phase, trc_spelling(pen->names, span->name), span, ns);
        if (pen->is_imported && span->first_value)
            trc_chrome_restore_span(pen, phase, span);
        trc_chrome_finish_event(pen, phase == 'E', span);
    }
}

static bool is_joined_by_next(const struct trc_chrome_pen *pen, size_t event)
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
    TRC_AUTO(trc_buffer_free) struct trc_buffer ties = {};
    uint8_t *has_tie = trc_buffer_room(&ties, block->spans.count);
    if (!has_tie)
        return trc_out_of_memory(error);
    mark_ties(block, has_tie);

    struct trc_track track = chrome->tracks.by_stream.items[block->stream];
    TRC_AUTO(pen_free) struct trc_chrome_pen pen = pen_for(chrome, block, job);
    if (pen.is_imported)
        mark_pairs(chrome, block, has_tie);
    pen.head_size = (size_t)snprintf(
        pen.head, sizeof pen.head,
        TRC_CHROME_EVENT_START "?\",\"pid\":%u,\"tid\":%u,\"name\":", track.pid, track.tid);
    for (size_t i = 0; i < block->events.count; i++) {
        uint32_t event = block->events.items[i];
        const struct trc_span *span = &block->spans.items[trc_event_span(event)];
        char phase = phase_of(span, trc_event_is_end(event), has_tie[trc_event_span(event)]);
        int64_t time_ns = block->times_ns.items[i];
        if (starts_tie(block, i) && needs_nudge(block, i))
            pen.nudged_ns = time_ns;
        if (!phase || span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        write_event(&pen, &chrome->marks, phase, span, time_ns);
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
    chrome.marks = trc_mark_names_of(&road->trace);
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
