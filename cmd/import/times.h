/* Times in Chrome JSON are decimals, and a double would lose their nanoseconds. */
#ifndef TRC_CMD_IMPORT_TIMES_H
#define TRC_CMD_IMPORT_TIMES_H

#include "format/model.h"

/* An exact time: whole nanoseconds, rounded down, and what is left in units of 10^-15. */
struct trc_exact_time {
    int64_t ns;
    int64_t fraction;
};

/* Reads decimal microseconds. False if that is no number, or is past TRC_MAX_TIME_NS. */
bool trc_parse_microseconds(struct trc_text spelling, struct trc_exact_time *time);

/* The sum, with halves rounded away from zero. */
int64_t trc_rounded_sum(struct trc_exact_time a, struct trc_exact_time b);

#endif
