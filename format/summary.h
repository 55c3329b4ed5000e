/* The sums over a set of spans, from which every figure follows. Summaries add up exactly, in any
 * order. A zeroed one is empty. */
#ifndef TRC_FORMAT_SUMMARY_H
#define TRC_FORMAT_SUMMARY_H

#include "format/array.h"
#include "format/histogram.h"

struct trc_summary {
    unsigned __int128 total_ns;
    unsigned __int128 self_ns;
    unsigned __int128 sum_ns;
    unsigned __int128 sum_of_squares;
    uint64_t squares_carry;
    uint64_t count;
    uint64_t partial;
    uint64_t inverted_min_ns; /* so that zero stands for none yet */
    uint64_t max_ns;
    struct trc_histogram histogram;
};

/* The functions that add return false without memory. */
static inline bool trc_summary_add(struct trc_summary *summary, uint64_t duration_ns,
                                   uint64_t self_ns, bool is_outermost, bool is_partial)
{
    summary->total_ns += duration_ns & -(uint64_t)is_outermost;
    summary->self_ns += self_ns;
    summary->sum_ns += duration_ns;
    summary->squares_carry += __builtin_add_overflow(summary->sum_of_squares,
                                                     (unsigned __int128)duration_ns * duration_ns,
                                                     &summary->sum_of_squares);
    summary->count++;
    summary->partial += is_partial;
    summary->inverted_min_ns = TRC_MAX(summary->inverted_min_ns, ~duration_ns);
    summary->max_ns = TRC_MAX(summary->max_ns, duration_ns);
    return trc_histogram_add(&summary->histogram, duration_ns);
}

bool trc_summary_merge(struct trc_summary *into, const struct trc_summary *from);

/* These are 0 for an empty summary. The mean is rounded to the nearest nanosecond. */
uint64_t trc_summary_min_ns(const struct trc_summary *summary);
uint64_t trc_summary_mean_ns(const struct trc_summary *summary);

/* The population's variance. The caller takes the root, so that the recorder needs no libm. */
long double trc_summary_variance(const struct trc_summary *summary);

/* By nearest rank, within 1%. */
uint64_t trc_summary_quantile_ns(struct trc_summary *summary, unsigned per_mille);

static inline uint64_t trc_summary_percentile_ns(struct trc_summary *summary, unsigned percent)
{
    return trc_summary_quantile_ns(summary, 10 * percent);
}

void trc_summary_free(struct trc_summary *summary);

#endif
