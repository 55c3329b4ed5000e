/* The sums over a set of spans, from which every figure follows. Summaries add up exactly, in any
 * order. A zeroed one is empty. */
#ifndef TRC_FORMAT_SUMMARY_H
#define TRC_FORMAT_SUMMARY_H

#include "format/array.h"
#include "format/histogram.h"

#include <stdckdint.h>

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

/* Returns the carry. The high word hardly ever changes, so it is left alone: gcc would take each
 * 128-bit operand through the stack. Like the file format, this assumes the low word comes first.
 */
static inline bool trc_add_to_wide(unsigned __int128 *sum, uint64_t amount)
{
    typedef uint64_t __attribute__((may_alias)) word;
    word *words = (word *)sum;
    uint64_t low = words[0] + amount;
    words[0] = low;
    return TRC_UNLIKELY(low < amount) && !++words[1];
}

static inline void trc_summary_add_square(struct trc_summary *summary, uint64_t ns)
{
    if (TRC_UNLIKELY(ns > UINT32_MAX))
        summary->squares_carry +=
            ckd_add(&summary->sum_of_squares, summary->sum_of_squares, (unsigned __int128)ns * ns);
    else if (trc_add_to_wide(&summary->sum_of_squares, ns * ns))
        summary->squares_carry++;
}

/* The functions that add return false without memory. */
static inline bool trc_summary_add(struct trc_summary *summary, uint64_t duration_ns,
                                   uint64_t self_ns, bool is_outermost, bool is_partial)
{
    trc_add_to_wide(&summary->total_ns, duration_ns & -(uint64_t)is_outermost);
    trc_add_to_wide(&summary->self_ns, self_ns);
    trc_add_to_wide(&summary->sum_ns, duration_ns);
    trc_summary_add_square(summary, duration_ns);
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
