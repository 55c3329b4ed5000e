#include "cmd/analysis/figures.h"

#include <math.h>
#include <strings.h>

const struct trc_figure_names trc_figures[TRC_FIGURES] = {
    [TRC_FIGURE_COUNT] = {"count", "count", false},
    [TRC_FIGURE_TOTAL] = {"total", "total_ns", true},
    [TRC_FIGURE_SELF] = {"self", "self_ns", true},
    [TRC_FIGURE_MIN] = {"min", "min_ns", true},
    [TRC_FIGURE_MAX] = {"max", "max_ns", true},
    [TRC_FIGURE_MEAN] = {"mean", "mean_ns", true},
    [TRC_FIGURE_STDDEV] = {"stddev", "stddev_ns", true},
    [TRC_FIGURE_P50] = {"p50", "p50_ns", true},
    [TRC_FIGURE_P90] = {"p90", "p90_ns", true},
    [TRC_FIGURE_P99] = {"p99", "p99_ns", true},
    [TRC_FIGURE_PARTIAL] = {"partial", "partial", false},
};

enum trc_figure trc_figure_named(const char *text)
{
    enum trc_figure figure = 0;
    while (figure < TRC_FIGURES && strcasecmp(text, trc_figures[figure].name) != 0 &&
           strcasecmp(text, trc_figures[figure].key) != 0)
        figure++;
    return figure;
}

unsigned __int128 trc_figure_of(struct trc_summary *summary, enum trc_figure figure)
{
    switch (figure) {
    case TRC_FIGURE_TOTAL:
        return summary->total_ns;
    case TRC_FIGURE_SELF:
        return summary->self_ns;
    case TRC_FIGURE_MIN:
        return trc_summary_min_ns(summary);
    case TRC_FIGURE_MAX:
        return summary->max_ns;
    case TRC_FIGURE_MEAN:
        return trc_summary_mean_ns(summary);
    case TRC_FIGURE_STDDEV:
        return (uint64_t)roundl(sqrtl(trc_summary_variance(summary)));
    case TRC_FIGURE_P50:
        return trc_summary_percentile_ns(summary, 50);
    case TRC_FIGURE_P90:
        return trc_summary_percentile_ns(summary, 90);
    case TRC_FIGURE_P99:
        return trc_summary_percentile_ns(summary, 99);
    case TRC_FIGURE_PARTIAL:
        return summary->partial;
    default:
        return summary->count;
    }
}
