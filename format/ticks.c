#include "format/ticks.h"

#include "format/model.h"

static struct trc_tick_line standing_still(uint64_t ticks, int64_t ns)
{
    return (struct trc_tick_line){{ticks, ns}, 1, 0};
}

struct trc_tick_line trc_tick_line_at(const struct trc_knots *knots, uint64_t ticks)
{
    if (knots->count < 2)
        return standing_still(ticks, 0);
    /* The oldest place may be half overwritten by a knot that is not counted yet. */
    uint64_t oldest = knots->count - TRC_MIN(knots->count, TRC_KNOT_COUNT - 1);
    uint64_t at = knots->count - 2;
    while (at > oldest && ticks < knots->ring[at % TRC_KNOT_COUNT].ticks)
        at--;
    struct trc_knot start = knots->ring[at % TRC_KNOT_COUNT];
    struct trc_knot end = knots->ring[(at + 1) % TRC_KNOT_COUNT];
    /* A damaged live file can hold any knots, and the result must still be a valid time. */
    if (start.ns < 0 || end.ns < start.ns || end.ns > TRC_MAX_TIME_NS || end.ticks <= start.ticks)
        return standing_still(ticks, 0);
    uint64_t length = end.ticks - start.ticks;
    unsigned __int128 slope = ((unsigned __int128)(end.ns - start.ns) << 32) / length;
    if (ticks < start.ticks) {
        unsigned __int128 earlier_ns =
            slope <= UINT64_MAX ? slope * (start.ticks - ticks) >> 32 : 0;
        return standing_still(ticks, start.ns - (int64_t)TRC_MIN(earlier_ns, (uint64_t)start.ns));
    }
    if (ticks >= end.ticks) {
        length = ticks - start.ticks;
        length += TRC_MIN(UINT64_MAX - length, (uint64_t)1 << 32);
    }
    if (slope > UINT64_MAX || (slope * length >> 32) > (uint64_t)(TRC_MAX_TIME_NS - start.ns))
        return standing_still(ticks, end.ns);
    if ((slope | length) >> 48)
        return standing_still(ticks, start.ns + (int64_t)(slope * (ticks - start.ticks) >> 32));
    return (struct trc_tick_line){start, length, (uint64_t)slope << 16};
}
