/* The figures of one name and kind of event in one thread, as a summary holds them. */
#ifndef TRC_FORMAT_TIMER_H
#define TRC_FORMAT_TIMER_H

#include "format/gauge.h"
#include "format/summary.h"

struct trc_reading {
    unsigned __int128 amount;
    uint32_t key; /* a meter's */
};

/* What the meters read over a timer's calls. */
struct trc_readings {
    uint64_t metered; /* calls that had a reading */
    uint64_t scaled;
    size_t count;
    struct trc_reading items[];
};

/* In a block, `stream`, `name` and keys are numbers in the trace; on the way to a file they are a
 * thread's index and labels. An activity is a span of the thread that began it. */
struct trc_timer {
    struct trc_summary summary;    /* an instant has only the count, and a counter nothing */
    struct trc_gauge *gauge;       /* a counter's, or NULL */
    struct trc_readings *readings; /* or NULL */
    uint32_t stream;
    uint32_t name;
    enum trc_kind kind; /* TRC_KIND_SPAN, _INSTANT or _COUNTER */
};

static inline uint64_t trc_timer_count(const struct trc_timer *timer)
{
    return timer->gauge ? timer->gauge->count : timer->summary.count;
}

/* Gives a timer with no readings `count` zeroed ones. False without memory. */
bool trc_timer_add_readings(struct trc_timer *timer, size_t count);

/* Adds the summary or the gauge, and gives `into` a gauge if it needs one. False without memory. */
bool trc_timer_merge(struct trc_timer *into, const struct trc_timer *from);

/* Leaves the same timer, with no figures. */
void trc_timer_free(struct trc_timer *timer);

#endif
