#include "format/copy.h"

#include "format/fetch.h"

#include <inttypes.h>

struct copy {
    const struct trc_trace *trace;
    struct trc_writer *writer;
    const char *output_name;
    struct trc_fetcher fetcher;
};

static bool fail_to_write(const struct copy *copy, struct trc_error *error)
{
    return trc_fail_within(error, "%s: ", copy->output_name);
}

static bool copy_chunk(struct copy *copy, const struct trc_located_chunk *located,
                       struct trc_error *error)
{
    enum trc_read_status status = trc_fetch_frame(&copy->fetcher, copy->trace, located, error);
    if (status == TRC_READ_DAMAGED)
        return trc_fail(error, "%s: the chunk at byte %" PRIu64 " fails its checksum",
                        copy->trace->files.items[located->file].path, located->chunk.offset);
    return status == TRC_READ_OK &&
           (trc_writer_add_chunk(copy->writer, &located->chunk, copy->fetcher.frame.items, error) ||
            fail_to_write(copy, error));
}

static bool copy_stream(struct copy *copy, const struct trc_stream *stream, int64_t after_ns,
                        struct trc_error *error)
{
    const struct trc_located_chunk *chunks = copy->trace->chunks.items;
    uint32_t first = stream->first_chunk, end = first + stream->chunk_count;
    /* Any other keeps its last chunk, whose open spans last as long as the thread. */
    bool is_over = stream->thread.ended && stream->thread.end_ns <= after_ns;
    while (first + !is_over < end && chunks[first].chunk.end_ns <= after_ns)
        first++;
    if (first == end && is_over)
        return true;
    if (!trc_writer_add_thread(copy->writer, &stream->thread, error))
        return fail_to_write(copy, error);
    for (; first < end; first++)
        if (!copy_chunk(copy, &chunks[first], error))
            return false;
    return true;
}

static void copy_free(struct copy *copy)
{
    trc_fetcher_free(&copy->fetcher);
}

bool trc_copy_recording(const struct trc_trace *trace, const struct trc_recording *recording,
                        int64_t after_ns, struct trc_writer *writer, const char *output_name,
                        struct trc_error *error)
{
    TRC_AUTO(copy_free) struct copy copy = {trace, writer, output_name, {0}};
    struct trc_header header = recording->header;
    if (!recording->has_header)
        header.wall_ns = trace->wall_ns;
    if (!trc_writer_start(writer, &header, error))
        return fail_to_write(&copy, error);
    TRC_EACH(name, &recording->labels)
        if (!trc_writer_add_label(writer, trace->names.keys.items[*name], error))
            return fail_to_write(&copy, error);
    for (uint32_t i = 0; i < recording->attachment_count; i++)
        if (!trc_writer_add_packed_attachment(
                writer, trace->attachments.items[recording->first_attachment + i].packed, error))
            return fail_to_write(&copy, error);
    for (uint32_t i = 0; i < recording->stream_count; i++)
        if (!copy_stream(&copy, &trace->streams.items[recording->first_stream + i], after_ns,
                         error))
            return false;
    return true;
}

bool trc_copy_trace(const struct trc_trace *trace, bool mark_damage, int descriptor,
                    const char *output_name, struct trc_error *error)
{
    TRC_AUTO(trc_writer_free) struct trc_writer writer = {.descriptor = descriptor};
    TRC_EACH(recording, &trace->recordings) {
        bool is_last = recording == trc_array_last(&trace->recordings);
        struct trc_end end = recording->end;
        end.damaged = mark_damage && (end.damaged || (is_last && trc_trace_is_damaged(trace)));
        if (!trc_copy_recording(trace, recording, INT64_MIN, &writer, output_name, error))
            return false;
        if (!trc_writer_finish(&writer, &end, !is_last, error))
            return trc_fail_within(error, "%s: ", output_name);
    }
    return true;
}
