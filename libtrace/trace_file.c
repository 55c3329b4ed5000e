#include "libtrace/trace_file.h"

#include "format/drain.h"
#include "format/io.h"
#include "libtrace/flight.h"
#include "libtrace/ledger.h"
#include "libtrace/registry.h"
#include "libtrace/replacement.h"
#include "libtrace/session.h"

#include <errno.h>

bool trc_trace_file_fail(const struct trc_error *error)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    trc_session_fail(error->number ? error->number : EIO);
    return false;
}

static void follow_rank(struct trc_writer *writer)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    writer->header.rank_plus_one = trc_session.live.header->header.rank_plus_one;
    writer->header.revision = trc_session.live.header->header.revision;
}

static bool enter(struct trc_trace_file *file, struct trc_error *error)
{
    pthread_mutex_lock(&file->mutex);
    follow_rank(&file->writer);
    file->writer.descriptor = trc_held_descriptor(&trc_session.trace);
    int failure = file->writer.descriptor < 0 ? errno : trc_session_error();
    return !failure || trc_fail_errno(error, failure, "cannot write");
}

/* A flight recording's file shrinks, so its size proves nothing to a reader. */
static bool leave(struct trc_trace_file *file, bool is_written, const struct trc_error *error)
{
    bool keeps_all = !__atomic_load_n(&trc_session.keep, __ATOMIC_RELAXED);
    if (is_written)
        __atomic_store_n(&trc_session.live.header->written_size,
                         keeps_all ? file->start_offset + file->writer.size : 0, __ATOMIC_RELEASE);
    else
        trc_trace_file_fail(error);
    pthread_mutex_unlock(&file->mutex);
    return is_written;
}

bool trc_trace_file_start(struct trc_trace_file *file, const struct trc_header *header)
{
    struct trc_error error;
    file->start_offset = trc_session.live.header->recording_offset;
    file->writer.header = *header;
    if (header->is_summary)
        return true;
    return leave(file,
                 enter(file, &error) && trc_writer_start(&file->writer, header, &error) &&
                     trc_writer_flush(&file->writer, &error),
                 &error);
}

/* The old file and the new one exist together during a trim, and with the live file they must fit.
 */
static bool trim_if_due(struct trc_trace_file *file, size_t next_size, struct trc_error *error)
{
    uint64_t budget = __atomic_load_n(&trc_session.keep, __ATOMIC_RELAXED);
    if (!budget)
        return true;
    {
        TRC_LOCK_TO_END_OF_BLOCK;
        budget -= TRC_MIN(trc_session.live.disk_size, budget / 2);
    }
    /* Names and open spans are never trimmed. If they fill the budget, don't copy them for every
     * chunk. */
    uint64_t most = TRC_MAX(budget / 100 * 56, file->trimmed_size + file->trimmed_size / 4);
    if (file->start_offset + file->writer.size + next_size <= most)
        return true;
    if (!trc_flight_trim(&trc_session.trace, &file->writer, budget / 100 * 36, error))
        return false;
    file->start_offset = 0;
    file->trimmed_size = file->writer.size;
    return true;
}

static bool add(struct trc_trace_file *file, const struct trc_thread *thread,
                const struct trc_builder *builder, struct trc_error *error)
{
    struct trc_writer *writer = &file->writer;
    uint32_t log_size;
    const uint8_t *log = trc_registry_log(&log_size);
    return trim_if_due(file, builder ? builder->chunk.size : 0, error) &&
           trc_drain_labels(log, log_size, &file->log_offset, writer, error) &&
           (!thread || trc_writer_add_thread(writer, thread, error)) &&
           (!builder ||
            trc_writer_add_chunk(writer, &builder->chunk, builder->frames.frame.items, error)) &&
           trc_writer_flush(writer, error);
}

bool trc_trace_file_add(struct trc_trace_file *file, const struct trc_thread *thread,
                        const struct trc_builder *builder)
{
    struct trc_error error;
    return leave(file, enter(file, &error) && add(file, thread, builder, &error), &error);
}

static bool write_summary(struct trc_writer *writer, const struct trc_end *end,
                          struct trc_error *error)
{
    struct trc_header header = writer->header;
    return trc_writer_start(writer, &header, error) &&
           trc_ledger_write(writer, end->end_ns, error) &&
           trc_writer_finish(writer, end, false, error);
}

static bool copy_earlier_recordings(const struct trc_trace_file *file, int to,
                                    struct trc_error *error)
{
    char bytes[16 << 10];
    for (uint64_t offset = 0; offset < file->start_offset; offset += sizeof bytes) {
        size_t size = TRC_MIN(file->start_offset - offset, sizeof bytes);
        if (!trc_read_at(file->writer.descriptor, bytes, size, offset) ||
            !trc_write_all(to, bytes, size))
            return trc_fail_errno(error, errno, "cannot copy the trace");
    }
    return true;
}

static bool replace_summary(struct trc_trace_file *file, const struct trc_end *end,
                            struct trc_error *error)
{
    if (!S_ISREG(trc_session.trace.status.st_mode))
        return end->ending == TRC_ENDING_RUNNING || write_summary(&file->writer, end, error);
    TRC_AUTO(trc_replacement_discard) struct trc_held_file copy = {};
    if (!trc_replacement_open(&copy, &trc_session.trace, error) ||
        !copy_earlier_recordings(file, copy.descriptor, error))
        return false;
    file->writer.descriptor = copy.descriptor;
    return write_summary(&file->writer, end, error) &&
           trc_replacement_install(&copy, &trc_session.trace, error);
}

bool trc_trace_file_rewrite(struct trc_trace_file *file, int64_t time_ns)
{
    struct trc_error error;
    struct trc_end end = {.end_ns = time_ns, .ending = TRC_ENDING_RUNNING};
    return leave(file, enter(file, &error) && replace_summary(file, &end, &error), &error);
}

bool trc_trace_file_finish(struct trc_trace_file *file, int64_t end_ns)
{
    struct trc_error error;
    struct trc_end end = {.end_ns = end_ns, .ending = TRC_ENDING_STOPPED};
    if (file->writer.header.is_summary)
        return leave(file, enter(file, &error) && replace_summary(file, &end, &error), &error);
    return leave(file,
                 enter(file, &error) && add(file, NULL, NULL, &error) &&
                     trc_writer_finish(&file->writer, &end, false, &error),
                 &error);
}
