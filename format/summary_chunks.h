/* The chunks of a summary, which hold a thread's timers in place of its events. */
#ifndef TRC_FORMAT_SUMMARY_CHUNKS_H
#define TRC_FORMAT_SUMMARY_CHUNKS_H

#include "format/timer.h"
#include "format/writer.h"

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

void trc_summary_writer_free(struct trc_summary_writer *summary);

/* The id of the summary that is saved of a recording. */
uint64_t trc_summary_id(uint64_t recording);

#endif
