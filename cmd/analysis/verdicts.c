/* The second half of a comparison: what changed beyond the noise, and by how much. */
#include "cmd/analysis/comparison.h"
#include "cmd/analysis/noise.h"

#include <math.h>

/* The chance that any interval of a timer that matters is too high, and again that any is too low.
 */
static const double TAIL = 0.025;

struct judge {
    struct trc_comparison *comparison;
    TRC_ARRAY(double) variances; /* of the timers that matter, and that every run has */
    struct trc_variance typical;
    size_t tests;
    TRC_ARRAY(double) critical_t;   /* by a timer's own freedom; 0 until it is needed */
    TRC_ARRAY(long double) effects; /* by change */
    struct trc_ranked_rows ranked;
};

static void judge_free(struct judge *judge)
{
    trc_array_free(&judge->variances);
    trc_array_free(&judge->critical_t);
    trc_array_free(&judge->effects);
    trc_ranked_rows_free(&judge->ranked);
}

static long double mean_of(const struct trc_comparison *comparison, const struct trc_change *change,
                           enum trc_side side, enum trc_figure figure)
{
    uint32_t runs = trc_change_runs(comparison, change, side, figure);
    return runs ? (long double)change->sides[side].sums[figure] / runs : 0;
}

static bool is_shared(const struct trc_change *change)
{
    return change->sides[TRC_BASE].runs && change->sides[TRC_NEW].runs;
}

/* Between runs, relative to each side's mean, and pooled over both. It has no freedom if there is
 * nothing to estimate it from. */
static struct trc_variance variance_of(const struct trc_comparison *comparison,
                                       const struct trc_change *change)
{
    long double squares = 0;
    uint32_t freedom = 0;
    for (enum trc_side side = 0; side < TRC_SIDES; side++) {
        uint32_t runs = trc_change_runs(comparison, change, side, comparison->figure);
        long double mean = mean_of(comparison, change, side, comparison->figure);
        if (mean == 0)
            return (struct trc_variance){0, 0};
        squares += fmaxl(change->sides[side].squares / (mean * mean) - runs, 0);
        freedom += runs - 1;
    }
    return (struct trc_variance){freedom ? (double)(squares / freedom) : 0, freedom};
}

static bool matters(const struct trc_comparison *comparison, const struct trc_change *change)
{
    for (enum trc_side side = 0; side < TRC_SIDES; side++) {
        enum trc_figure time =
            comparison->figure == TRC_FIGURE_SELF ? TRC_FIGURE_SELF : TRC_FIGURE_TOTAL;
        if (change->sides[side].runs &&
            mean_of(comparison, change, side, time) >=
                comparison->least_share * mean_of(comparison, &comparison->whole, side, time))
            return true;
    }
    return false;
}

static bool survey(struct judge *judge)
{
    struct trc_comparison *comparison = judge->comparison;
    uint32_t runs = comparison->runs[TRC_BASE] + comparison->runs[TRC_NEW],
             freedom = runs - TRC_SIDES;
    judge->tests = comparison->whole.matters = trc_figure_adds_up(comparison->figure);
    TRC_EACH(change, &comparison->changes) {
        struct trc_variance variance = variance_of(comparison, change);
        change->matters = matters(comparison, change);
        comparison->shared += is_shared(change);
        judge->tests += change->matters && is_shared(change);
        /* Below this, a variance is only rounding. */
        if (change->matters && variance.freedom == freedom && variance.value > 1e-15 &&
            !trc_array_push(&judge->variances, variance.value))
            return false;
    }
    judge->typical = trc_typical_variance(judge->variances.items, judge->variances.count, freedom);
    return trc_array_resize(&judge->critical_t, TRC_MAX(runs, 1));
}

static void find_interval(struct judge *judge, struct trc_change *change)
{
    const struct trc_comparison *comparison = judge->comparison;
    struct trc_variance own = variance_of(comparison, change);
    change->low = change->high = change->fraction;
    change->has_interval = own.freedom > 0;
    /* Where runs differ, a timer that only one run of each side has could be anything. */
    if (trc_comparison_has_repeats(comparison) && !trc_figure_adds_up(comparison->figure) &&
        change->sides[TRC_BASE].runs + change->sides[TRC_NEW].runs == TRC_SIDES) {
        change->low = -1;
        change->high = INFINITY;
    }
    if (!change->has_interval)
        return;
    struct trc_variance variance = trc_moderate_variance(own, judge->typical);
    double *critical_t = &judge->critical_t.items[(size_t)own.freedom];
    if (*critical_t == 0)
        *critical_t = trc_critical_t(TAIL / (double)TRC_MAX(judge->tests, 1), variance.freedom);
    double weight = 1.0 / trc_change_runs(comparison, change, TRC_BASE, comparison->figure) +
                    1.0 / trc_change_runs(comparison, change, TRC_NEW, comparison->figure);
    double reach = *critical_t * sqrt(variance.value * weight);
    change->low = expm1(log1p(change->fraction) - reach);
    change->high = expm1(log1p(change->fraction) + reach);
}

static void give_verdict(struct judge *judge, struct trc_change *change)
{
    struct trc_comparison *comparison = judge->comparison;
    if (!is_shared(change)) {
        change->verdict = change->sides[TRC_NEW].runs ? TRC_VERDICT_CAME : TRC_VERDICT_WENT;
        return;
    }
    long double base = mean_of(comparison, change, TRC_BASE, comparison->figure);
    long double new = mean_of(comparison, change, TRC_NEW, comparison->figure);
    change->fraction = new == base ? 0 : base == 0 ? INFINITY : (double)((new - base) / base);
    find_interval(judge, change);
    change->verdict = change->low > 0    ? TRC_VERDICT_SLOWER
                      : change->high < 0 ? TRC_VERDICT_FASTER
                      : new == base      ? TRC_VERDICT_SAME
                                         : TRC_VERDICT_NOISE;
    bool is_past_limit = change->matters && change->fraction > comparison->limit;
    change->fails = is_past_limit && change->verdict == TRC_VERDICT_SLOWER;
    comparison->failures += change->fails;
    comparison->undecided += is_past_limit && !change->fails;
}

/* A list goes by self time, since a caller's total only repeats the news of what it calls. */
static long double effect_of(const struct trc_comparison *comparison,
                             const struct trc_change *change)
{
    enum trc_figure figure = comparison->figure == TRC_FIGURE_TOTAL && !comparison->as_tree
                                 ? TRC_FIGURE_SELF
                                 : comparison->figure;
    long double effect = fabsl(mean_of(comparison, change, TRC_NEW, figure) -
                               mean_of(comparison, change, TRC_BASE, figure));
    return trc_figure_adds_up(figure)
               ? effect
               : effect * fmaxl(mean_of(comparison, change, TRC_BASE, TRC_FIGURE_COUNT),
                                mean_of(comparison, change, TRC_NEW, TRC_FIGURE_COUNT));
}

static int compare_effects(const void *left, const void *right, void *context)
{
    const struct judge *judge = context;
    const struct trc_change *changes = judge->comparison->changes.items;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = TRC_COMPARE(judge->effects.items[b], judge->effects.items[a]);
    order = order ? order : trc_text_compare(changes[a].name, changes[b].name);
    return order ? order : TRC_COMPARE(a, b);
}

static bool list_by_effect(struct judge *judge, size_t top)
{
    struct trc_comparison *comparison = judge->comparison;
    struct trc_ranked_rows *ranked = &judge->ranked;
    for (uint32_t i = 0; i < comparison->changes.count; i++)
        if (!trc_array_push(&judge->effects,
                            effect_of(comparison, &comparison->changes.items[i])) ||
            !trc_array_push(&ranked->rows, i) ||
            !trc_array_push(&ranked->parents, comparison->changes.items[i].parent) ||
            (comparison->changes.items[i].fails && !trc_array_push(&ranked->pinned, i)))
            return false;
    if (ranked->rows.count)
        qsort_r(ranked->rows.items, ranked->rows.count, sizeof(uint32_t), compare_effects, judge);
    return trc_lines_make(&comparison->lines, ranked, top);
}

bool trc_comparison_judge(struct trc_comparison *comparison, size_t top)
{
    TRC_AUTO(judge_free) struct judge judge = {.comparison = comparison};
    if (!survey(&judge))
        return false;
    give_verdict(&judge, &comparison->whole);
    TRC_EACH(change, &comparison->changes)
        give_verdict(&judge, change);
    return list_by_effect(&judge, top);
}
