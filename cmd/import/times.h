/* Times in Chrome JSON are decimals, and a double would lose their nanoseconds. */
#ifndef TRC_CMD_IMPORT_TIMES_H
#define TRC_CMD_IMPORT_TIMES_H

#include "format/model.h"

constexpr int64_t TRC_FRACTION_UNIT = 1000000000000000;

/* An exact time: whole nanoseconds, rounded down, and what is left in units of 10^-15. */
struct trc_exact_time {
    int64_t ns;
    int64_t fraction;
};

/* Reads decimal microseconds. False if that is no number, or is past TRC_MAX_TIME_NS. */
bool trc_parse_microseconds(struct trc_text spelling, struct trc_exact_time *time);

/* The sum, with halves rounded away from zero. */
static inline int64_t trc_rounded_sum(struct trc_exact_time a, struct trc_exact_time b)
{
    int64_t fraction = a.fraction + b.fraction, ns = a.ns + b.ns + (fraction >= TRC_FRACTION_UNIT);
    fraction -= fraction >= TRC_FRACTION_UNIT ? TRC_FRACTION_UNIT : 0;
    return ns + (fraction >= TRC_FRACTION_UNIT / 2 + (ns < 0));
}

#endif
