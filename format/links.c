#include "format/links.h"

#include "format/cell.h"
#include "format/fetch.h"

#include <inttypes.h>

static uint64_t end_event(const struct trc_located_chunk *located)
{
    return located->chunk.first_event + located->chunk.events;
}

static int compare_chunks(const void *left, const void *right)
{
    const struct trc_located_chunk *a = left, *b = right;
    int order = TRC_COMPARE(a->stream, b->stream);
    order = order ? order : TRC_COMPARE(a->chunk.first_event, b->chunk.first_event);
    order = order ? order : TRC_COMPARE(a->chunk.events, b->chunk.events);
    order = order ? order : TRC_COMPARE(b->checked, a->checked);
    order = order ? order : TRC_COMPARE(a->file, b->file);
    return order ? order : TRC_COMPARE(a->chunk.offset, b->chunk.offset);
}

/* Copies of a recording hold the same chunks, except where one was read from the live file: there
 * the same events may break into other chunks. This looks at the chunks that start where `first`
 * does, and picks the one that leads on furthest, through chunks that the recorder wrote. */
static size_t pick_among_equals(const struct trc_trace *trace, size_t first)
{
    const struct trc_located_chunk *chunks = trace->chunks.items;
    size_t written = TRC_NONE, longest = first, next = first;
    for (; next < trace->chunks.count && chunks[next].stream == chunks[first].stream &&
           chunks[next].chunk.first_event == chunks[first].chunk.first_event;
         next++) {
        if (!chunks[next].chunk.from_live_file && written == TRC_NONE)
            written = next;
        if (chunks[next].chunk.events > chunks[longest].chunk.events)
            longest = next;
    }
    if (written == TRC_NONE || chunks[written].chunk.events == chunks[longest].chunk.events)
        return written == TRC_NONE ? longest : written;
    uint64_t reach = end_event(&chunks[written]);
    for (; next < trace->chunks.count && chunks[next].stream == chunks[first].stream &&
           reach < end_event(&chunks[longest]) && chunks[next].chunk.first_event <= reach;
         next++)
        if (chunks[next].chunk.first_event == reach)
            reach = end_event(&chunks[next]);
    return reach >= end_event(&chunks[longest]) ? written : longest;
}

/* Activities that were open in a snapshot are whole in a copy of the finished recording, and a
 * later copy of a summary has all that an earlier one had. */
static bool is_outdated(struct trc_trace *trace, const struct trc_located_chunk *located)
{
    const struct trc_stream *stream = &trace->streams.items[located->stream];
    const struct trc_recording *recording = &trace->recordings.items[stream->recording];
    if (recording->header.is_summary)
        return located->chunk.end_ns < recording->last_chunk_ns;
    return located->chunk.from_live_file && stream->thread.index == TRC_OPEN_AT_DEATH_STREAM &&
           recording->end.ending == TRC_ENDING_STOPPED;
}

static void drop_outdated(struct trc_trace *trace)
{
    size_t kept = 0;
    TRC_EACH(located, &trace->chunks) {
        if (is_outdated(trace, located))
            trace->streams.items[located->stream].event_span = 0;
        else
            trace->chunks.items[kept++] = *located;
    }
    trace->chunks.count = kept;
    TRC_EACH(located, &trace->chunks) {
        uint64_t *event_span = &trace->streams.items[located->stream].event_span;
        *event_span = TRC_MAX(*event_span, end_event(located));
    }
}

static void drop_duplicates(struct trc_trace *trace)
{
    trc_array_sort(&trace->chunks, compare_chunks);
    struct trc_located_chunk *chunks = trace->chunks.items;
    size_t kept = 0;
    for (size_t i = 0; i < trace->chunks.count; i++) {
        if (kept && chunks[kept - 1].stream == chunks[i].stream &&
            chunks[i].chunk.first_event < end_event(&chunks[kept - 1]))
            continue;
        if (chunks[i].chunk.events)
            i = pick_among_equals(trace, i);
        chunks[kept++] = chunks[i];
    }
    trace->chunks.count = kept;
}

static void assign_ranges(struct trc_trace *trace)
{
    TRC_EACH(stream, &trace->streams)
        stream->first_chunk = stream->chunk_count = 0;
    for (uint32_t i = (uint32_t)trace->chunks.count; i-- > 0;) {
        struct trc_stream *stream = &trace->streams.items[trace->chunks.items[i].stream];
        stream->first_chunk = i;
        stream->chunk_count++;
    }
}

static const char *what_it_counts(const struct trc_trace *trace, const struct trc_stream *stream)
{
    return trace->recordings.items[stream->recording].header.is_summary ? "timers" : "events";
}

static bool count_missing_events(struct trc_trace *trace, struct trc_stream *stream)
{
    const struct trc_located_chunk *chunks = trace->chunks.items;
    uint64_t missing = stream->event_span;
    if (stream->chunk_count && trace->recordings.items[stream->recording].header.whole_from_ns)
        missing -= chunks[stream->first_chunk].chunk.first_event;
    for (uint32_t i = 0; i < stream->chunk_count; i++)
        missing -= chunks[stream->first_chunk + i].chunk.events;
    /* A file made from a damaged one has the same gaps, and has them counted already. */
    if (missing <= stream->thread.losses.missing_events)
        return true;
    stream->thread.losses.missing_events = missing;
    return trc_trace_add_finding(trace, true, "%s: %" PRIu64 " %s of thread \"%s\" are missing",
                                 trc_stream_path(trace, stream), missing,
                                 what_it_counts(trace, stream), stream->thread.name.bytes);
}

struct gap_reader {
    struct trc_fetcher fetcher;
    struct trc_block block;
};

static void gap_reader_free(struct gap_reader *reader)
{
    trc_fetcher_free(&reader->fetcher);
    trc_block_free(&reader->block);
}

static bool goes_back_in_time(const struct trc_trace *trace,
                              const struct trc_located_chunk *located, struct trc_error *error)
{
    return trc_fail(error, "%s: the chunk at byte %" PRIu64 " goes back in time",
                    trace->files.items[located->file].path, located->chunk.offset);
}

/* After a gap, the spans that go on are those that had begun before it. */
static bool count_inherited(struct gap_reader *reader, const struct trc_trace *trace,
                            struct trc_located_chunk *located, struct trc_error *error)
{
    const struct trc_chunk *before = &located[-1].chunk;
    uint32_t most = TRC_MIN(before->open_after, located->chunk.open_before);
    bool is_adjacent = end_event(located - 1) == located->chunk.first_event;
    located->inherited = is_adjacent ? most : 0;
    if (located->inherited == located->chunk.open_before)
        return true;
    enum trc_read_status status = trc_fetch_frame(&reader->fetcher, trace, located, error);
    if (status != TRC_READ_OK)
        return status == TRC_READ_DAMAGED; /* which whoever reads the chunk will find too */
    const struct trc_stream *stream = &trace->streams.items[located->stream];
    struct trc_decoding decoding = {.labels =
                                        trace->recordings.items[stream->recording].labels.items};
    if (!trc_fetch_block(&reader->fetcher, trace, located, TRC_FETCH_OPEN_SPANS, decoding,
                         &reader->block, error))
        return false;
    while (located->inherited < most &&
           reader->block.spans.items[located->inherited].begin_ns <= before->end_ns)
        located->inherited++;
    return located->inherited == located->chunk.open_before ||
           reader->block.spans.items[located->inherited].begin_ns >= before->end_ns ||
           goes_back_in_time(trace, located, error);
}

static bool join_neighbours(struct trc_trace *trace, struct trc_error *error)
{
    TRC_AUTO(gap_reader_free) struct gap_reader reader = {};
    TRC_EACH(located, &trace->chunks) {
        located->inherited = located->survivors = 0;
        if (located == trace->chunks.items || located[-1].stream != located->stream)
            continue;
        if (located->chunk.start_ns < located[-1].chunk.end_ns)
            return goes_back_in_time(trace, located, error);
        if (!count_inherited(&reader, trace, located, error))
            return false;
        located[-1].survivors = located->inherited;
    }
    return true;
}

bool trc_trace_link_chunks(struct trc_trace *trace, struct trc_error *error)
{
    drop_outdated(trace);
    drop_duplicates(trace);
    assign_ranges(trace);
    TRC_EACH(stream, &trace->streams)
        if (!count_missing_events(trace, stream))
            return trc_out_of_memory(error);
    return join_neighbours(trace, error);
}

bool trc_trace_drop_damaged(struct trc_trace *trace, struct trc_error *error)
{
    size_t kept = 0;
    TRC_EACH(located, &trace->chunks) {
        struct trc_stream *stream = &trace->streams.items[located->stream];
        if (!located->damaged) {
            trace->chunks.items[kept++] = *located;
            continue;
        }
        stream->thread.losses.missing_events += located->chunk.events;
        if (!trc_trace_add_finding(trace, true,
                                   "%s: the chunk at byte %" PRIu64 " fails its "
                                   "checksum; %u %s of thread \"%s\" are missing",
                                   trace->files.items[located->file].path, located->chunk.offset,
                                   located->chunk.events, what_it_counts(trace, stream),
                                   stream->thread.name.bytes))
            return trc_out_of_memory(error);
    }
    trace->chunks.count = kept;
    assign_ranges(trace);
    return join_neighbours(trace, error);
}
