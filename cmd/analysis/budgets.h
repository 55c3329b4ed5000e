/* The limits that `trc check` holds timers to. */
#ifndef TRC_CMD_ANALYSIS_BUDGETS_H
#define TRC_CMD_ANALYSIS_BUDGETS_H

#include "cmd/analysis/ranking.h"

enum {
    TRC_BUDGET_KEYS = 11
};

extern const struct trc_budget_key {
    const char *name;
    enum trc_figure figure; /* TRC_FIGURE_P50 for every percentile */
    unsigned per_mille;     /* of a percentile */
} trc_budget_keys[TRC_BUDGET_KEYS];

/* One limit on every timer that a pattern matches. */
struct trc_budget {
    const char *pattern;
    const char *source; /* PATH:LINE */
    const struct trc_budget_key *key;
    uint64_t limit;
};

struct trc_budget_result {
    const struct trc_budget *budget;
    uint32_t name; /* of a timer, or TRC_NONE if the pattern matches none */
    unsigned __int128 measured;
};

/* A zeroed list is empty. */
struct trc_budgets {
    TRC_ARRAY(struct trc_budget) all;
    struct trc_arena strings;
    TRC_ARRAY(struct trc_budget_result) results; /* by budget and name */
};

/* Measures each budget. The ranking is of all rows, by name. False without memory. */
bool trc_budgets_measure(struct trc_budgets *budgets, const struct trc_ranking *ranking);

/* A pattern that matches nothing is taken for a slip, unless a count of 0 asks for just that. */
static inline bool trc_budget_is_kept(const struct trc_budget_result *result)
{
    const struct trc_budget *budget = result->budget;
    if (result->name == TRC_NONE)
        return budget->key->figure == TRC_FIGURE_COUNT && !budget->limit;
    return result->measured <= budget->limit;
}

void trc_budgets_free(struct trc_budgets *budgets);

#endif
