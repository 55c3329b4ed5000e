#include "cmd/analysis/budgets.h"

#include "format/glob.h"

const struct trc_budget_key trc_budget_keys[] = {
    {"count", TRC_FIGURE_COUNT, 0}, {"total", TRC_FIGURE_TOTAL, 0}, {"self", TRC_FIGURE_SELF, 0},
    {"mean", TRC_FIGURE_MEAN, 0},   {"p50", TRC_FIGURE_P50, 500},   {"p75", TRC_FIGURE_P50, 750},
    {"p90", TRC_FIGURE_P50, 900},   {"p95", TRC_FIGURE_P50, 950},   {"p99", TRC_FIGURE_P50, 990},
    {"p99.9", TRC_FIGURE_P50, 999}, {"max", TRC_FIGURE_MAX, 0},
};

static bool measure_kind(struct trc_budgets *budgets, const struct trc_budget *budget,
                         const struct trc_ranking *ranking, enum trc_kind kind)
{
    const struct trc_budget_key *key = budget->key;
    struct trc_glob glob = trc_glob_of(budget->pattern);
    TRC_EACH(line, &ranking->kinds[kind].shown) {
        uint32_t name = trc_tally_key(ranking->tally, line->row)->name;
        struct trc_summary *summary = &ranking->tally->rows.items[line->row].summary;
        if (!trc_glob_matches(&glob, trc_road_name(ranking->road, name)))
            continue;
        unsigned __int128 measured = key->per_mille
                                         ? trc_summary_quantile_ns(summary, key->per_mille)
                                         : trc_figure_of(summary, key->figure);
        if (!trc_array_push(&budgets->results, (struct trc_budget_result){budget, name, measured}))
            return false;
    }
    return true;
}

/* Instants have a count alone. */
static bool measure(struct trc_budgets *budgets, const struct trc_budget *budget,
                    const struct trc_ranking *ranking)
{
    size_t before = budgets->results.count;
    return measure_kind(budgets, budget, ranking, TRC_KIND_SPAN) &&
           (budget->key->figure != TRC_FIGURE_COUNT ||
            measure_kind(budgets, budget, ranking, TRC_KIND_INSTANT)) &&
           (budgets->results.count > before ||
            trc_array_push(&budgets->results, (struct trc_budget_result){budget, TRC_NONE, 0}));
}

bool trc_budgets_measure(struct trc_budgets *budgets, const struct trc_ranking *ranking)
{
    TRC_EACH(budget, &budgets->all)
        if (!measure(budgets, budget, ranking))
            return false;
    return true;
}

void trc_budgets_free(struct trc_budgets *budgets)
{
    trc_array_free(&budgets->all);
    trc_arena_free(&budgets->strings);
    trc_array_free(&budgets->results);
}
