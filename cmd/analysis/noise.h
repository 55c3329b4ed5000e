/* How much of a difference between two sets of runs chance can explain. */
#ifndef TRC_CMD_ANALYSIS_NOISE_H
#define TRC_CMD_ANALYSIS_NOISE_H

#include <stddef.h>

/* An estimate of a variance, and its degrees of freedom. */
struct trc_variance {
    double value;
    double freedom;
};

/* The value that Student's t exceeds with the probability `tail`, which is below one half. */
double trc_critical_t(double tail, double freedom);

/* What `count` timers' variances, each above 0 and with the same `freedom`, tell of any one's. The
 * more alike they are, the more freedom the result has; it may have none. */
struct trc_variance trc_typical_variance(const double *variances, size_t count, double freedom);

/* A few runs give a poor estimate, so this lends it what the other timers tell. It never makes a
 * timer quieter than it was seen to be. */
struct trc_variance trc_moderate_variance(struct trc_variance own, struct trc_variance typical);

#endif
