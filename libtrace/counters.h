/* One thread's perf events, in groups that are each read with one system call. These calls are safe
 * in signal handlers, but change errno. */
#ifndef TRC_LIBTRACE_COUNTERS_H
#define TRC_LIBTRACE_COUNTERS_H

#include "libtrace/meter_table.h"

/* The times tell for how much of a span the event had a counter. */
struct trc_sample {
    uint64_t count;
    uint64_t enabled_ns;
    uint64_t running_ns;
};

struct trc_counter {
    int descriptor;
    unsigned meter;
    unsigned group_size; /* for a leader, whose members follow it; 0 for those */
    bool is_lost;        /* the program has closed the descriptor */
    uint64_t id;
};

struct trc_counters {
    unsigned count;
    struct trc_counter items[TRC_MAX_CHOSEN_METERS];
};

/* Starts to count on this thread, and returns the meters that could be opened. */
trc_meter_set trc_counters_open(struct trc_counters *counters, trc_meter_set wanted);

/* `samples` is indexed by meter. Returns those that it filled in. */
trc_meter_set trc_counters_read(struct trc_counters *counters, struct trc_sample *samples);

void trc_counters_close(struct trc_counters *counters);

/* How far a count advanced, scaled up if the event had a counter for only part of the time. False
 * if it had none at all. */
static inline bool trc_sample_advance(const struct trc_sample *begin, const struct trc_sample *end,
                                      uint64_t *advance, bool *was_scaled)
{
    uint64_t enabled_ns = end->enabled_ns - begin->enabled_ns;
    uint64_t running_ns = end->running_ns - begin->running_ns;
    *advance = end->count > begin->count ? end->count - begin->count : 0;
    if (running_ns >= enabled_ns)
        return true;
    if (!running_ns)
        return false;
    unsigned __int128 scaled = (unsigned __int128)*advance * enabled_ns / running_ns;
    *advance = (uint64_t)TRC_MIN(scaled, UINT64_MAX);
    *was_scaled = true;
    return true;
}

#endif
