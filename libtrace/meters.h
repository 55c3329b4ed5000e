/* Per-thread readings, such as CPU time and cycles, over the length of a span. */
#ifndef TRC_LIBTRACE_METERS_H
#define TRC_LIBTRACE_METERS_H

#include "libtrace/meter_table.h"

#include <trc.h>

enum {
    TRC_MAX_METERED_DEPTH = 256 /* deeper spans get no values */
};

/* Chooses the meters of the next recording from a valid list, which may be NULL, and names in
 * `unavailable` those that this machine lacks. Returns whether any is left to read. */
bool trc_meters_choose(const char *list, char *unavailable, size_t unavailable_size);

/* One thread's descriptors, and its readings at the begins of its open spans. It starts as NULL.
 * The three calls are safe in signal handlers, never call malloc(), and preserve errno. */
struct trc_thread_meters;

/* `level` counts the thread's open spans, this one included. */
void trc_meters_begin(struct trc_thread_meters **meters, uint32_t level);

/* Fills in how far each meter has advanced since the begin at `level`, and returns how many values
 * that is. The keys start with TRC_METER_PREFIX, and stay valid and unchanged for ever. */
size_t trc_meters_end(struct trc_thread_meters **meters, uint32_t level,
                      struct trc_arg values[TRC_MAX_METER_VALUES]);

/* When the thread ends or joins another recording, in a forked child too. */
void trc_meters_release(struct trc_thread_meters **meters);

#endif
