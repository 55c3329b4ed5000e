#include "format/finish.h"

#include "format/catalog.h"
#include "format/links.h"
#include "format/summary_chunks.h"

#include <inttypes.h>
#include <stdio.h>

static bool name_lost_labels(struct trc_trace *trace, struct trc_recording *recording)
{
    size_t lost = 0;
    TRC_EACH(name, &recording->labels) {
        if (*name != TRC_NONE)
            continue;
        char text[64];
        snprintf(text, sizeof text, "(lost name %td of %08" PRIx32 ")",
                 name - recording->labels.items, (uint32_t)recording->header.recording);
        *name = trc_intern_add(&trace->names, trc_text_of(text));
        if (*name == TRC_NONE)
            return false;
        lost++;
    }
    return !lost || trc_trace_add_finding(trace, true, "%s: %zu names are missing",
                                          trace->files.items[recording->file].path, lost);
}

/* The whole recording sorts before its slices. */
static bool is_beside_its_whole(const struct trc_trace *trace,
                                const struct trc_recording *recording)
{
    const struct trc_header *first = &trace->recordings.items[recording->process].header;
    return recording->header.recording != recording->header.run && first->recording == first->run;
}

static bool report_state(struct trc_trace *trace, const struct trc_recording *recording)
{
    const struct trc_end *end = &recording->end;
    const struct {
        bool applies, is_damage;
        const char *text, *detail;
    } states[] = {
        {recording->header_count > 1, false, "was given more than once, and counts once", ""},
        {!recording->has_header, true, "has lost its header, so its place in time is unknown", ""},
        {!recording->has_end, true,
         "has no end, so its newest events may be missing: the file was cut short, or is "
         "parted from its .live file",
         ""},
        {end->damaged, true, "was made from a file that was damaged or cut short", ""},
        {end->ending == TRC_ENDING_FAILED, true,
         "stopped early, so later events are missing: ", strerror(end->error_number)},
        {recording->has_end && end->ending == TRC_ENDING_UNKNOWN && !end->damaged, false,
         "was recovered from a file that was cut short, so its newest events may be missing", ""},
        {recording->is_superseded, false,
         "is a summary of one that is given too, and so counts once", ""},
        {is_beside_its_whole(trace, recording) && !recording->is_superseded, false,
         "is a slice of a recording that is given too, so its events count twice", ""},
        {end->ending == TRC_ENDING_DIED, false,
         "ends where the program died; spans that were open count as partial", ""},
        {end->ending == TRC_ENDING_RUNNING && recording->header.is_summary, false,
         "is a summary from before the program's end, so all that came later is missing", ""},
        {end->ending == TRC_ENDING_RUNNING && !recording->header.is_summary, false,
         "was read while the program was running; spans that were open count as partial", ""},
    };
    for (size_t i = 0; i < TRC_COUNT_OF(states); i++)
        if (states[i].applies &&
            !trc_trace_add_finding(trace, states[i].is_damage,
                                   "%s: the recording of %s (pid %" PRIu32 ") %s%s",
                                   trace->files.items[recording->file].path,
                                   *recording->header.name ? recording->header.name : "a program",
                                   recording->header.pid, states[i].text, states[i].detail))
            return false;
    return true;
}

/* Makes each recording reach over all its chunks: in its labels, and in time. */
static bool cover_chunks(struct trc_trace *trace, struct trc_error *error)
{
    TRC_EACH(recording, &trace->recordings) {
        recording->end.end_ns = recording->has_end || recording->is_elsewhere
                                    ? TRC_MAX(recording->end.end_ns, recording->header.start_ns)
                                    : recording->header.start_ns;
        recording->last_chunk_ns = INT64_MIN;
    }
    TRC_EACH(located, &trace->chunks) {
        struct trc_stream *stream = &trace->streams.items[located->stream];
        struct trc_recording *recording = &trace->recordings.items[stream->recording];
        if (!trc_catalog_extend_labels(trace, recording, located->chunk.label_count, error))
            return trc_fail_within(error, "%s: ", trc_stream_path(trace, stream));
        recording->last_chunk_ns = TRC_MAX(recording->last_chunk_ns, located->chunk.end_ns);
        recording->end.end_ns = TRC_MAX(recording->end.end_ns, located->chunk.end_ns);
    }
    TRC_EACH(stream, &trace->streams) {
        struct trc_end *end = &trace->recordings.items[stream->recording].end;
        stream->thread.holds_activities |= stream->has_reach_back;
        if (stream->thread.ended)
            end->end_ns = TRC_MAX(end->end_ns, stream->thread.end_ns);
    }
    return true;
}

static int compare_by_boot(const void *left, const void *right)
{
    const struct trc_header *a = &((const struct trc_recording *)left)->header;
    const struct trc_header *b = &((const struct trc_recording *)right)->header;
    int order = memcmp(a->boot_id, b->boot_id, sizeof a->boot_id);
    order = order ? order : TRC_COMPARE(a->monotonic_ns, b->monotonic_ns);
    return order ? order : TRC_COMPARE(a->recording, b->recording);
}

static int compare_by_start(const void *left, const void *right)
{
    const struct trc_recording *a = left, *b = right;
    int order = TRC_COMPARE(a->offset_ns + a->header.start_ns, b->offset_ns + b->header.start_ns);
    order = order ? order : TRC_COMPARE(a->header.pid, b->header.pid);
    order = order ? order
                  : TRC_COMPARE(a->header.recording != a->header.run,
                                b->header.recording != b->header.run);
    return order ? order : TRC_COMPARE(a->header.recording, b->header.recording);
}

/* The wall clock at a recording's time 0. Within one boot the monotonic clock decides, since the
 * wall clock can step. `first` follows the earliest recording of the boot. */
static __int128 origin_of(const struct trc_header *header, const struct trc_header **first)
{
    if (!*first || !trc_header_has_boot_id(header) ||
        memcmp((*first)->boot_id, header->boot_id, sizeof header->boot_id) != 0)
        *first = header;
    return (__int128)(*first)->wall_ns + header->monotonic_ns - (*first)->monotonic_ns +
           header->shift_ns;
}

/* Finds the trace's start and length, from the wall clock at each recording's time 0. */
static bool place_at(struct trc_trace *trace, const __int128 *origins, struct trc_error *error)
{
    const struct trc_recording *recordings = trace->recordings.items;
    __int128 start = 0;
    for (size_t i = 0, placed = 0; i < trace->recordings.count; i++) {
        __int128 own_start = origins[i] + recordings[i].header.start_ns;
        if (recordings[i].has_header)
            start = placed++ ? TRC_MIN(start, own_start) : own_start;
    }
    trace->duration_ns = 0;
    TRC_EACH(recording, &trace->recordings) {
        __int128 offset = recording->has_header ? origins[recording - recordings] - start : 0;
        if (offset > TRC_MAX_TIME_NS || start != (int64_t)start)
            return trc_fail(error, "%s: it is past the limit of 73 years from the trace's start",
                            trace->files.items[recording->file].path);
        /* A slice states the wall clock of its own origin and start. */
        __int128 origin = start + offset, end = origin + recording->end.end_ns;
        __int128 unshifted = origin - recording->header.shift_ns;
        if (origin != (int64_t)origin || end != (int64_t)end || unshifted != (int64_t)unshifted)
            return trc_fail(error, "%s: its wall clock is past the limit of 2^63 ns",
                            trace->files.items[recording->file].path);
        recording->offset_ns = (int64_t)offset;
        trace->duration_ns =
            TRC_MAX(trace->duration_ns, recording->offset_ns + recording->end.end_ns);
    }
    trace->wall_ns = (int64_t)start;
    return true;
}

struct origins {
    TRC_ARRAY(__int128) ns; /* by recording */
};

static void origins_free(struct origins *origins)
{
    trc_array_free(&origins->ns);
}

static bool place_on_timeline(struct trc_trace *trace, struct trc_error *error)
{
    TRC_AUTO(origins_free) struct origins origins = {};
    if (!trc_array_resize(&origins.ns, trace->recordings.count))
        return trc_out_of_memory(error);
    trc_array_sort(&trace->recordings, compare_by_boot);
    const struct trc_header *first = NULL;
    for (size_t i = 0; i < origins.ns.count; i++)
        if (trace->recordings.items[i].has_header)
            origins.ns.items[i] = origin_of(&trace->recordings.items[i].header, &first);
    if (!place_at(trace, origins.ns.items, error))
        return false;
    trc_array_sort(&trace->recordings, compare_by_start);
    return true;
}

bool trc_trace_shift(struct trc_trace *trace, const int64_t *shifts_ns, struct trc_error *error)
{
    TRC_AUTO(origins_free) struct origins origins = {};
    if (!trc_array_resize(&origins.ns, trace->recordings.count))
        return trc_out_of_memory(error);
    for (size_t i = 0; i < origins.ns.count; i++) {
        struct trc_recording *recording = &trace->recordings.items[i];
        __int128 shift_ns = (__int128)recording->header.shift_ns + shifts_ns[i];
        if (shift_ns < -TRC_MAX_TIME_NS || shift_ns > TRC_MAX_TIME_NS)
            return trc_fail(error, "%s: its shift is past the limit of 73 years",
                            trace->files.items[recording->file].path);
        recording->header.shift_ns = (int64_t)shift_ns;
        origins.ns.items[i] = (__int128)trace->wall_ns + recording->offset_ns + shifts_ns[i];
    }
    return place_at(trace, origins.ns.items, error);
}

static int compare_streams(const void *left, const void *right)
{
    const struct trc_stream *a = left, *b = right;
    return a->recording != b->recording ? TRC_COMPARE(a->recording, b->recording)
                                        : TRC_COMPARE(a->thread.index, b->thread.index);
}

static int compare_attachments(const void *left, const void *right)
{
    const struct trc_attachment *a = left, *b = right;
    return a->recording != b->recording ? TRC_COMPARE(a->recording, b->recording)
                                        : TRC_COMPARE(a->part, b->part);
}

static void sort_attachments(struct trc_trace *trace, const uint32_t *moved_recordings)
{
    TRC_EACH(attachment, &trace->attachments)
        attachment->recording = moved_recordings[attachment->recording];
    trc_array_sort(&trace->attachments, compare_attachments);
    for (uint32_t i = (uint32_t)trace->attachments.count; i-- > 0;) {
        struct trc_recording *recording =
            &trace->recordings.items[trace->attachments.items[i].recording];
        recording->first_attachment = i;
        recording->attachment_count++;
    }
}

/* After the recordings were sorted: sorts the streams, and mends the indexes that point to both.
 * Until now `process` and `identity` hold the old indexes. */
static bool renumber(struct trc_trace *trace)
{
    uint32_t *moved = calloc(trace->recordings.count + trace->streams.count + 1, sizeof *moved);
    if (!moved)
        return false;
    for (uint32_t i = 0; i < trace->recordings.count; i++)
        moved[trace->recordings.items[i].process] = i;
    sort_attachments(trace, moved);
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        trace->streams.items[i].recording = moved[trace->streams.items[i].recording];
        trace->streams.items[i].identity = i;
    }
    trc_array_sort(&trace->streams, compare_streams);
    for (uint32_t i = (uint32_t)trace->streams.count; i-- > 0;) {
        moved[trace->streams.items[i].identity] = i;
        trace->recordings.items[trace->streams.items[i].recording].first_stream = i;
    }
    TRC_EACH(located, &trace->chunks)
        located->stream = moved[located->stream];
    free(moved);
    return true;
}

struct first_seen {
    struct trc_intern keys;
    TRC_ARRAY(uint32_t) indexes;
};

static void first_seen_free(struct first_seen *seen)
{
    trc_intern_free(&seen->keys);
    trc_array_free(&seen->indexes);
}

static bool first_with_key(struct first_seen *seen, struct trc_text key, uint32_t index,
                           uint32_t *first)
{
    uint32_t number = trc_intern_add(&seen->keys, key);
    if (number == TRC_NONE ||
        (number == seen->indexes.count && !trc_array_push(&seen->indexes, index)))
        return false;
    *first = seen->indexes.items[number];
    return true;
}

/* Slices of one run are one process, with the same threads. */
static bool join_slices(struct trc_trace *trace)
{
    TRC_AUTO(first_seen_free) struct first_seen seen = {};
    for (uint32_t i = 0; i < trace->recordings.count; i++) {
        struct trc_recording *recording = &trace->recordings.items[i];
        if (!first_with_key(&seen, TRC_KEY(recording->header.run), i, &recording->process))
            return false;
    }
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        struct trc_stream *stream = &trace->streams.items[i];
        uint32_t key[] = {trace->recordings.items[stream->recording].process, stream->thread.index,
                          0};
        if (!first_with_key(&seen, TRC_KEY(key), i, &stream->identity))
            return false;
    }
    return true;
}

static void find_superseded(struct trc_trace *trace)
{
    TRC_EACH(recording, &trace->recordings) {
        struct trc_recording *summary =
            trc_catalog_find_recording(trace, trc_summary_id(recording->header.recording));
        if (summary && summary->header.is_summary)
            summary->is_superseded = true;
    }
}

bool trc_trace_finish(struct trc_trace *trace, struct trc_error *error)
{
    find_superseded(trace);
    trc_intern_free(&trace->recording_ids);
    trc_intern_free(&trace->stream_ids);
    trc_intern_free(&trace->attachment_ids);
    for (uint32_t i = 0; i < trace->recordings.count; i++)
        trace->recordings.items[i].process = i;
    if (!cover_chunks(trace, error) || !place_on_timeline(trace, error))
        return false;
    if (!renumber(trace) || !join_slices(trace))
        return trc_out_of_memory(error);
    TRC_EACH(recording, &trace->recordings)
        if (!report_state(trace, recording) || !name_lost_labels(trace, recording))
            return trc_out_of_memory(error);
    return trc_trace_link_chunks(trace, error);
}
