#include "format/summary_chunks.h"

#include "format/hash.h"
#include "format/records.h"
#include "format/timer_message.h"

bool trc_summary_writer_encode(struct trc_summary_writer *summary, struct trc_error *error)
{
    struct trc_chunk *chunk = &summary->chunk;
    chunk->events = (uint16_t)summary->messages.count;
    chunk->label_count = summary->writer->label_count;
    chunk->size = chunk->hash = 0;
    Trc__Chunk message = trc_chunk_message(chunk);
    Trc__Batch batch = TRC__BATCH__INIT;
    batch.chunk = &message;
    batch.n_summaries = summary->messages.count;
    batch.summaries = summary->messages.items;
    trc_frame_add(&summary->frames, TRC_RECORD(summary->recording, BATCH, batch, &batch));
    summary->messages.count = 0;
    trc_arena_reset(&summary->arena);
    if (!trc_frame_finish(&summary->frames, error))
        return false;
    chunk->size = (uint32_t)summary->frames.frame.count;
    chunk->hash = (uint32_t)trc_hash(summary->frames.frame.items, chunk->size);
    return true;
}

bool trc_summary_writer_append(struct trc_summary_writer *summary, struct trc_error *error)
{
    struct trc_chunk chunk = summary->chunk;
    summary->chunk.first_event += chunk.events;
    return trc_writer_add_chunk(summary->writer, &chunk, summary->frames.frame.items, error);
}

bool trc_summary_writer_flush(struct trc_summary_writer *summary, struct trc_error *error)
{
    return !summary->messages.count ||
           (trc_summary_writer_encode(summary, error) && trc_summary_writer_append(summary, error));
}

bool trc_summary_writer_add(struct trc_summary_writer *summary, struct trc_timer *timer,
                            int64_t end_ns, struct trc_error *error)
{
    if (!trc_timer_count(timer))
        return true;
    uint64_t recording = summary->writer->header.recording;
    bool is_new_thread = recording != summary->recording || timer->stream != summary->chunk.thread;
    if ((is_new_thread || summary->messages.count == TRC_TIMERS_PER_CHUNK) &&
        !trc_summary_writer_flush(summary, error))
        return false;
    if (is_new_thread)
        summary->chunk =
            (struct trc_chunk){.thread = timer->stream, .start_ns = end_ns, .end_ns = end_ns};
    summary->recording = recording;
    Trc__Summary *message = trc_timer_message(timer, &summary->arena);
    return (message && trc_array_push(&summary->messages, message)) || trc_out_of_memory(error);
}

void trc_summary_writer_free(struct trc_summary_writer *summary)
{
    trc_frame_writer_free(&summary->frames);
    trc_arena_free(&summary->arena);
    trc_array_free(&summary->messages);
}

uint64_t trc_summary_id(uint64_t recording)
{
    return trc_hash(&recording, sizeof recording) | 1;
}
