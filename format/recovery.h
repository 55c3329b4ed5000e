/* Reads the live file of a program that has died or is still running, without disturbing it. */
#ifndef TRC_FORMAT_RECOVERY_H
#define TRC_FORMAT_RECOVERY_H

#include "format/buffer.h"
#include "format/live.h"
#include "format/trace.h"

struct trc_slot_copy {
    struct trc_live_slot slot;
    uint8_t *unit; /* with the spill and the records from the tail to the head; NULL if none */
};

/* A copy of the live file's contents at one moment. */
struct trc_recovery {
    bool is_present;
    bool is_unreadable; /* there is a live file, but not all of it makes sense */
    bool is_running;
    struct trc_live_header live;
    int64_t now_ns; /* on the recording's clock, if the program runs on this machine */
    struct trc_buffer log;
    TRC_ARRAY(struct trc_slot_copy *) slots;
    /* Cells are read last, or an activity that ends meanwhile would be found open and ended too. */
    TRC_ARRAY(uint32_t) cell_units;
    int descriptor; /* while there are any */
};

/* Copies the live file of the trace at `path`, if there is one. Do this before opening the trace.
 */
bool trc_recovery_read(struct trc_recovery *recovery, const char *path, struct trc_error *error);

/* Writes a recording with the same id as the live one, with the events that come after the chunks
 * of `file`. Those are the trace's chunks from `first_chunk` on. */
bool trc_recovery_write(struct trc_recovery *recovery, struct trc_trace *trace, uint32_t file,
                        size_t first_chunk, int descriptor, struct trc_error *error);

void trc_recovery_free(struct trc_recovery *recovery);

#endif
