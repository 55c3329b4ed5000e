/* The sums over a counter's values. They are exact, so the order of adding makes no difference.
 * A zeroed gauge is empty. */
#ifndef TRC_FORMAT_GAUGE_H
#define TRC_FORMAT_GAUGE_H

#include "format/model.h"

/* Which of two values is the later: by time, then by thread, and then by place in that. */
struct trc_sample_order {
    int64_t time_ns;
    uint64_t place;
    uint32_t stream;
};

struct trc_gauge {
    uint64_t count;
    struct trc_value min, max, last; /* min and max are NaN only if every value is */
    struct trc_sample_order last_order;
    double sum_of_nonfinite;
    __int128 digits[35]; /* the sum of the rest, in base 2^64, from 2^-1088 up */
};

void trc_gauge_add(struct trc_gauge *gauge, const struct trc_value *value,
                   struct trc_sample_order order);
void trc_gauge_merge(struct trc_gauge *into, const struct trc_gauge *from);
double trc_gauge_mean(const struct trc_gauge *gauge);

#endif
