/* The chunks of a summary, which hold a thread's timers in place of its events. */
#ifndef TRC_FORMAT_SUMMARY_CHUNKS_H
#define TRC_FORMAT_SUMMARY_CHUNKS_H

#include "format/timer.h"
#include "format/writer.h"

enum {
    /* Even with every bucket in use, this many fit in a frame. */
    TRC_TIMERS_PER_CHUNK = 256
};

/* Set `writer`, and zero the rest. */
struct trc_summary_writer {
    struct trc_writer *writer;
    struct trc_frame_writer frames;
    struct trc_arena arena;
    TRC_ARRAY(Trc__Summary *) messages;
    uint64_t recording;
    struct trc_chunk chunk; /* that `messages` will make */
};

/* A thread's timers must come together, after their labels. `end_ns` is the recording's. One with
 * no count is left out. */
bool trc_summary_writer_add(struct trc_summary_writer *summary, struct trc_timer *timer,
                            int64_t end_ns, struct trc_error *error);

/* Call it before the recording is finished. */
bool trc_summary_writer_flush(struct trc_summary_writer *summary, struct trc_error *error);

/* The two halves of a flush of at least one timer. Several that share a writer may encode at once.
 */
bool trc_summary_writer_encode(struct trc_summary_writer *summary, struct trc_error *error);
bool trc_summary_writer_append(struct trc_summary_writer *summary, struct trc_error *error);

void trc_summary_writer_free(struct trc_summary_writer *summary);

/* The id of the summary that is saved of a recording. */
uint64_t trc_summary_id(uint64_t recording);

#endif
