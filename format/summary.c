#include "format/summary.h"

#include <stdckdint.h>

bool trc_summary_merge(struct trc_summary *into, const struct trc_summary *from)
{
    into->total_ns += from->total_ns;
    into->self_ns += from->self_ns;
    into->sum_ns += from->sum_ns;
    into->squares_carry +=
        from->squares_carry +
        ckd_add(&into->sum_of_squares, into->sum_of_squares, from->sum_of_squares);
    into->count += from->count;
    into->partial += from->partial;
    into->inverted_min_ns = TRC_MAX(into->inverted_min_ns, from->inverted_min_ns);
    into->max_ns = TRC_MAX(into->max_ns, from->max_ns);
    return trc_histogram_merge(&into->histogram, &from->histogram);
}

uint64_t trc_summary_min_ns(const struct trc_summary *summary)
{
    return summary->count ? ~summary->inverted_min_ns : 0;
}

uint64_t trc_summary_mean_ns(const struct trc_summary *summary)
{
    return summary->count ? (uint64_t)((summary->sum_ns + summary->count / 2) / summary->count) : 0;
}

/* Subtracting the squared mean in floating point would lose everything when long spans differ
 * little. So take the squares about the mean's whole part, in integers: they may wrap on the way,
 * but are exact whenever the result fits. */
long double trc_summary_variance(const struct trc_summary *summary)
{
    if (!summary->count)
        return 0;
    unsigned __int128 whole = summary->sum_ns / summary->count;
    unsigned __int128 rest = summary->sum_ns % summary->count;
    long double count = (long double)summary->count;
    long double squares = summary->squares_carry * 0x1p128L + (long double)summary->sum_of_squares -
                          (long double)whole * (long double)(summary->sum_ns + rest);
    if (squares < 0x1p127L)
        squares = (long double)(summary->sum_of_squares - whole * (summary->sum_ns + rest));
    long double fraction = (long double)rest / count;
    return TRC_MAX(squares / count - fraction * fraction, 0);
}

uint64_t trc_summary_quantile_ns(struct trc_summary *summary, unsigned per_mille)
{
    uint64_t rank = (uint64_t)(((unsigned __int128)summary->count * per_mille + 999) / 1000);
    uint64_t min_ns = trc_summary_min_ns(summary);
    if (rank <= 1 || rank >= summary->count)
        return rank <= 1 ? min_ns : summary->max_ns;
    uint64_t ns = trc_histogram_at_rank(&summary->histogram, rank);
    return TRC_MIN(TRC_MAX(ns, min_ns), summary->max_ns);
}

void trc_summary_free(struct trc_summary *summary)
{
    trc_histogram_free(&summary->histogram);
}
