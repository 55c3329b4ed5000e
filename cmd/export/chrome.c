#include "cmd/export/chrome.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/spellings.h"
#include "cmd/export/tracks.h"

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
    uint32_t category_key;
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
    uint32_t category_key;
    int64_t nudged_ns; /* see needs_nudge() */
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

/* An imported event's category is among its metadata, and goes back to where it came from. */
static const struct trc_value *category_of(const struct pen *pen, const struct trc_span *span)
{
    if (pen->category_key != TRC_NONE)
        TRC_EACH_VALUE(value, pen->block, span)
            if (value->key == pen->category_key && value->type == TRC_TYPE_STRING)
                return value;
    return NULL;
}

static void append_category(struct trc_buffer *buffer, const struct trc_value *category)
{
    trc_buffer_append_string(buffer, ",\"cat\":");
    trc_append_json_string(buffer, trc_value_text(category));
}

static void append_args(struct pen *pen, const struct trc_span *span,
                        const struct trc_value *category)
{
    const char *separator = ",\"args\":{";
    TRC_EACH_VALUE(value, pen->block, span) {
        if (category && value == category)
            continue;
        trc_buffer_append_string(pen->buffer, separator);
        trc_append_name(pen->buffer, pen->names, value->key);
        trc_buffer_append_string(pen->buffer, ":");
        trc_append_json_value(pen->buffer, value);
        separator = ",";
    }
    trc_buffer_append_string(pen->buffer, separator[1] ? "" : "}");
}

static inline void finish_event(struct pen *pen, bool is_end, const struct trc_span *span)
{
    const struct trc_value *category = span->first_value ? category_of(pen, span) : NULL;
    if (category)
        append_category(pen->buffer, category);
    if (!is_end && span->first_value) {
        append_args(pen, span, category);
    } else if (is_end && span->flags & TRC_SPAN_PARTIAL) {
        trc_buffer_append_string(pen->buffer, ",\"args\":{\"trc.partial\":true}");
    }
    trc_buffer_append_string(pen->buffer, "}");
}

/* An id is a string, since a viewer would round a number to a double. */
static void append_id(struct trc_buffer *buffer, const char *category, uint64_t id)
{
    if (category)
        trc_buffer_printf(buffer, ",\"cat\":\"%s\"", category);
    trc_buffer_printf(buffer, ",\"id\":\"0x%" PRIx64 "\"", id);
}

/* Viewers pair the two ends by name as well as by id, so both get the same one. */
static void write_flow(struct pen *pen, bool is_out, uint64_t id, const struct trc_span *span,
                       int64_t ns)
{
    static const char name[TRC_SPELLING_SLACK] = "\"flow\"";
    start_event(pen, is_out ? 's' : 'f', trc_text_of(name), span, ns);
    append_id(pen->buffer, "flow", id);
    trc_buffer_append_string(pen->buffer, is_out ? "}" : ",\"bp\":\"e\"}");
}

/* A flow mark whose id was redacted is an instant like any other. */
static void write_instant(struct pen *pen, const struct marks *marks, const struct trc_span *span,
                          int64_t ns)
{
    if (span->name == marks->flow_out || span->name == marks->flow_in)
        TRC_EACH_VALUE(value, pen->block, span)
            if (value->type == TRC_TYPE_UNSIGNED) {
                write_flow(pen, span->name == marks->flow_out, value->bits, span, ns);
                return;
            }
    start_event(pen, 'i', trc_spelling(pen->names, span->name), span, ns);
    trc_buffer_append_string(pen->buffer,
                             span->name == marks->frame ? ",\"s\":\"g\"" : ",\"s\":\"t\"");
    finish_event(pen, false, span);
}

static void write_activity_event(struct pen *pen, bool is_end, const struct trc_span *span,
                                 struct trc_track track, uint64_t id)
{
    int64_t ns = is_end ? span->end_ns : span->begin_ns;
    uint64_t magnitude_ns = ns < 0 ? -(uint64_t)ns : (uint64_t)ns;
    trc_buffer_printf(pen->buffer,
                      EVENT_START "%c\",\"pid\":%u,\"tid\":%u,\"name\":", is_end ? 'e' : 'b',
                      track.pid, track.tid);
    trc_append_name(pen->buffer, pen->names, span->name);
    trc_buffer_printf(pen->buffer, ",\"ts\":%s%" PRIu64 ".%03" PRIu64, ns < 0 ? "-" : "",
                      magnitude_ns / 1000, magnitude_ns % 1000);
    append_id(pen->buffer, category_of(pen, span) ? NULL : "activity", id);
    finish_event(pen, is_end, span);
}

/* An activity's id is its stream and its place in that stream, which no worker has to count. */
static bool write_activities(struct chrome *chrome, const struct trc_block *block,
                             struct trc_job *job, struct trc_error *error)
{
    const struct trc_road *road = chrome->road;
    uint64_t first_id = ((uint64_t)block->stream << ACTIVITY_PLACE_BITS) +
                        road->trace.chunks.items[road->plan.items[job->number]].chunk.first_event;
    struct pen pen = {.category_key = chrome->category_key,
                      .names = &chrome->names,
                      .block = block,
                      .buffer = trc_pieces_buffer(chrome->pieces, job)};
    for (size_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        struct trc_track track = chrome->tracks.by_stream.items[span->owner];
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
    struct pen pen = {&chrome->names,
                      block,
                      trc_pieces_buffer(chrome->pieces, job),
                      .whole_us = UINT64_MAX,
                      .category_key = chrome->category_key,
                      .nudged_ns = INT64_MIN};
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
        if (phase == 'i') {
            write_instant(&pen, &chrome->marks, span, *time_ns);
        } else {
            start_event(&pen, phase, trc_spelling(pen.names, span->name), span, *time_ns);
            finish_event(&pen, phase == 'E', span);
        }
        if (pen.buffer->count >= TRC_FULL_PIECE_SIZE &&
            !trc_pieces_flush(chrome->pieces, job, error))
            return false;
    }
    return trc_pieces_flush(chrome->pieces, job, error);
}

/* `named` holds the tracks that have a name so far. A tid of 0 stands for the process. */
static void name_track(struct trc_buffer *buffer, struct trc_intern *named, struct trc_track track,
                       struct trc_text name)
{
    size_t count = named->keys.count;
    buffer->failed |= trc_intern_add(named, TRC_KEY(track)) == TRC_NONE;
    if (named->keys.count == count)
        return;
    trc_buffer_printf(
        buffer,
        "%s\n{\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"name\":\"%s_name\",\"ts\":0,\"args\":{\"name\":",
        count ? "," : "", track.pid, track.tid ? track.tid : track.pid,
        track.tid ? "thread" : "process");
    trc_append_json_string(buffer, name);
    trc_buffer_append_string(buffer, "}}");
}

/* A stream with events has its process named here, so each of them can start with a comma. */
static void write_preamble(const struct chrome *chrome, struct trc_buffer *buffer)
{
    const struct trc_trace *trace = &chrome->road->trace;
    trc_buffer_append_string(buffer, "{\"displayTimeUnit\":\"ns\",\"baseTimeNanoseconds\":");
    trc_append_signed(buffer, trace->wall_ns);
    trc_buffer_append_string(buffer, ",\"traceEvents\":[");

    TRC_AUTO(trc_intern_free) struct trc_intern named = {0};
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        if (!trc_road_keeps_stream(chrome->road, i))
            continue;
        const struct trc_stream *stream = &trace->streams.items[i];
        struct trc_track track = chrome->tracks.by_stream.items[i];
        name_track(buffer, &named, (struct trc_track){.pid = track.pid},
                   trc_text_of(trace->recordings.items[stream->recording].header.name));
        if (stream->thread.name.size && !stream->thread.holds_activities)
            name_track(buffer, &named, track, stream->thread.name);
    }
}

static void free_chrome(struct chrome *chrome)
{
    trc_spellings_free(&chrome->names);
    trc_tracks_free(&chrome->tracks);
}

bool trc_export_chrome(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error)
{
    TRC_AUTO(free_chrome) struct chrome chrome = {.road = road, .pieces = pieces};
    if (!trc_spellings_prepare(&chrome.names, &road->trace.names, true) ||
        !trc_tracks_assign(&chrome.tracks, &road->trace))
        return trc_out_of_memory(error);
    const struct trc_intern *names = &road->trace.names;
    chrome.marks = (struct marks){trc_intern_find(names, trc_text_of(TRC_FRAME_NAME)),
                                  trc_intern_find(names, trc_text_of(TRC_FLOW_OUT_NAME)),
                                  trc_intern_find(names, trc_text_of(TRC_FLOW_IN_NAME))};
    chrome.category_key = trc_intern_find(names, trc_text_of(TRC_CATEGORY_KEY));
    write_preamble(&chrome, trc_pieces_buffer(pieces, NULL));
    struct trc_sink sink = {.context = &chrome, .take = take_block, .wants_all_metadata = true};
    if (!trc_pieces_flush(pieces, NULL, error) || !trc_road_run(road, &sink, error))
        return false;
    trc_buffer_append_string(trc_pieces_buffer(pieces, NULL), "\n]}\n");
    return true;
}
