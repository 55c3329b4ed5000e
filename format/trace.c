#include "format/trace.h"

#include "format/io.h"

#include <stdarg.h>
#include <stdio.h>

bool trc_trace_add_finding(struct trc_trace *trace, bool is_damage, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    struct trc_finding finding = {trc_arena_copy(&trace->strings, trc_text_of(message)), is_damage};
    return finding.message && trc_array_push(&trace->findings, finding);
}

uint32_t trc_trace_stream_of(const struct trc_trace *trace, uint32_t recording, uint32_t thread)
{
    uint32_t first = trace->recordings.items[recording].first_stream;
    for (uint32_t end = first + trace->recordings.items[recording].stream_count; first < end;) {
        uint32_t middle = first + (end - first) / 2,
                 index = trace->streams.items[middle].thread.index;
        if (index == thread)
            return middle;
        if (index < thread)
            first = middle + 1;
        else
            end = middle;
    }
    return TRC_NONE;
}

int64_t trc_stream_end_ns(const struct trc_trace *trace, const struct trc_stream *stream)
{
    return stream->thread.ended ? stream->thread.end_ns
                                : trace->recordings.items[stream->recording].end.end_ns;
}

int64_t trc_chunk_earliest_ns(const struct trc_trace *trace, uint32_t chunk)
{
    const struct trc_located_chunk *located = &trace->chunks.items[chunk];
    const struct trc_stream *stream = &trace->streams.items[located->stream];
    int64_t offset_ns = trace->recordings.items[stream->recording].offset_ns;
    if (located->inherited == located->chunk.open_before)
        return located->chunk.start_ns + offset_ns;
    /* It has spans whose begins were in chunks that are gone. */
    return chunk == stream->first_chunk ? INT64_MIN : located[-1].chunk.end_ns + offset_ns;
}

int64_t trc_chunk_cut_ns(const struct trc_trace *trace, uint32_t chunk)
{
    const struct trc_located_chunk *located = &trace->chunks.items[chunk];
    const struct trc_stream *stream = &trace->streams.items[located->stream];
    int64_t end_ns = located->chunk.end_ns;
    if (located->chunk.open_after && chunk + 1 == stream->first_chunk + stream->chunk_count)
        end_ns = TRC_MAX(end_ns, trc_stream_end_ns(trace, stream));
    return end_ns + trace->recordings.items[stream->recording].offset_ns;
}

bool trc_trace_is_damaged(const struct trc_trace *trace)
{
    TRC_EACH(finding, &trace->findings)
        if (finding->is_damage)
            return true;
    return false;
}

void trc_trace_free(struct trc_trace *trace)
{
    TRC_EACH(file, &trace->files)
        if (!file->is_borrowed)
            trc_close(&file->descriptor);
    trc_close(&(int){trace->overflow_plus_one - 1});
    TRC_EACH(recording, &trace->recordings)
        trc_array_free(&recording->labels);
    trc_intern_free(&trace->names);
    trc_array_free(&trace->files);
    trc_array_free(&trace->recordings);
    trc_array_free(&trace->streams);
    trc_array_free(&trace->chunks);
    trc_array_free(&trace->attachments);
    trc_intern_free(&trace->attachment_ids);
    trc_array_free(&trace->findings);
    trc_arena_free(&trace->strings);
    trc_intern_free(&trace->recording_ids);
    trc_intern_free(&trace->stream_ids);
}
