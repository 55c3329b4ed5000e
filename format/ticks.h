/* Turns clock ticks into nanoseconds, along straight lines between knots. Knots are only ever added
 * after the last, so a tick has one time, whichever thread read it and whenever it is converted. */
#ifndef TRC_FORMAT_TICKS_H
#define TRC_FORMAT_TICKS_H

#include <stdint.h>

enum {
    TRC_KNOT_COUNT = 128
};

struct trc_knot {
    uint64_t ticks;
    int64_t ns;
};

/* The newest knots, in a ring. There are always at least two, and both fields increase. */
struct trc_knots {
    uint64_t count;
    struct trc_knot ring[TRC_KNOT_COUNT];
};

/* The line that holds from `start` for `length` ticks, which are fewer than 2^48. */
struct trc_tick_line {
    struct trc_knot start;
    uint64_t length;
    uint64_t ns_per_tick; /* with 48 bits of fraction */
};

/* Beyond the knots at either end, time goes on at the rate next to them, but never before 0. */
struct trc_tick_line trc_tick_line_at(const struct trc_knots *knots, uint64_t ticks);

static inline bool trc_tick_line_holds(const struct trc_tick_line *line, uint64_t ticks)
{
    return ticks - line->start.ticks < line->length;
}

static inline int64_t trc_tick_line_ns(const struct trc_tick_line *line, uint64_t ticks)
{
    /* Both factors are shifted so that the result is the product's high half, with no shift after.
     */
    unsigned __int128 product =
        (unsigned __int128)((ticks - line->start.ticks) << 16) * line->ns_per_tick;
    return line->start.ns + (int64_t)(product >> 64);
}

/* `line` starts zeroed, and saves the search from one call to the next. */
static inline int64_t trc_ticks_to_ns(const struct trc_knots *knots, struct trc_tick_line *line,
                                      uint64_t ticks)
{
    if (!trc_tick_line_holds(line, ticks))
        *line = trc_tick_line_at(knots, ticks);
    return trc_tick_line_ns(line, ticks);
}

#endif
