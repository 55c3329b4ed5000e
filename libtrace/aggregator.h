/* Sums one thread's records into timers, straight from its ring, with the figures that `trc stats`
 * gives for the same events. The functions that return a bool return false without memory. */
#ifndef TRC_LIBTRACE_AGGREGATOR_H
#define TRC_LIBTRACE_AGGREGATOR_H

#include "format/drain.h"
#include "libtrace/history.h"
#include "libtrace/readings.h"
#include "libtrace/timer_set.h"

/* Set `thread`, and zero the rest. */
struct trc_aggregator {
    uint32_t thread;
    bool keeps_steps;
    struct trc_steps steps;   /* for the frame history; the caller takes them */
    struct trc_timer_set set; /* an activity's timer has the thread that began it */

    TRC_ARRAY(uint32_t) open_counts;          /* by timer */
    TRC_ARRAY(struct trc_running_span) stack; /* item 0 stands for the thread itself */
    TRC_ARRAY(struct trc_summed_site) sites;  /* a cache, by the low bits of the id */
    struct trc_waiting_readings readings;
    int64_t time_ns; /* of the last event */
};

/* Takes the whole backlog, and marks it if it is damaged. `drain` gives the log and the knots. */
bool trc_aggregator_sum(struct trc_aggregator *aggregator, const struct trc_drain *drain,
                        struct trc_backlog *backlog);

/* Ends the open spans as partial, at `end_ns` or at the last event if that is later. */
bool trc_aggregator_cut(struct trc_aggregator *aggregator, int64_t end_ns);

/* Adds to `set` what that would add to the aggregator's own, and leaves the spans open. */
bool trc_aggregator_copy_open(const struct trc_aggregator *aggregator, int64_t end_ns,
                              struct trc_timer_set *set);

void trc_aggregator_free(struct trc_aggregator *aggregator);

#endif
