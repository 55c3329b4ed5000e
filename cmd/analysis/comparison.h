/* The timers of two sides, each of one run or several, matched by name or by call path. */
#ifndef TRC_CMD_ANALYSIS_COMPARISON_H
#define TRC_CMD_ANALYSIS_COMPARISON_H

#include "cmd/analysis/ranking.h"

#include <math.h>

enum trc_side {
    TRC_BASE,
    TRC_NEW,
    TRC_SIDES,
};

enum trc_verdict {
    TRC_VERDICT_SAME,
    TRC_VERDICT_NOISE,
    TRC_VERDICT_SLOWER,
    TRC_VERDICT_FASTER,
    TRC_VERDICT_CAME,
    TRC_VERDICT_WENT,
};

/* Over the runs of one side. */
struct trc_figure_sums {
    unsigned __int128 sums[TRC_FIGURES];
    long double squares; /* of the figure that is judged */
    uint32_t runs;       /* that have the timer */
};

struct trc_change {
    struct trc_text name;
    uint32_t parent; /* a change, or TRC_NONE */
    struct trc_figure_sums sides[TRC_SIDES];
    /* After trc_comparison_judge(): */
    enum trc_verdict verdict;
    bool matters;
    bool has_interval;
    bool fails;
    double fraction;  /* by which the judged figure grew */
    double low, high; /* the interval around that */
};

/* Set the first four fields, and zero the rest. */
struct trc_comparison {
    bool as_tree;
    enum trc_figure figure; /* a time, which is judged */
    double least_share;     /* of the whole, for a timer to matter */
    double limit;           /* the fraction above which a slower timer fails, or INFINITY */

    uint32_t runs[TRC_SIDES];
    TRC_ARRAY(struct trc_change) changes; /* parents come before their children */
    struct trc_change whole;              /* all calls, and all self time as its total too */
    struct trc_intern keys;
    /* After trc_comparison_judge(): */
    struct trc_lines lines;
    size_t shared;    /* timers that both sides have */
    size_t failures;  /* with the whole */
    size_t undecided; /* likewise: past the limit, but within their noise */
};

#define TRC_USUAL_COMPARISON                                                                       \
    ((struct trc_comparison){.figure = TRC_FIGURE_TOTAL, .least_share = 0.001, .limit = INFINITY})

static inline bool trc_comparison_has_repeats(const struct trc_comparison *comparison)
{
    return comparison->runs[TRC_BASE] + comparison->runs[TRC_NEW] > TRC_SIDES;
}

/* Adds a run's tally, which is by name and a tree if the comparison is. These are false without
 * memory. */
bool trc_comparison_add(struct trc_comparison *comparison, enum trc_side side,
                        const struct trc_road *road, struct trc_tally *tally);

/* Lists the `top` largest effects, and all that fail. */
bool trc_comparison_judge(struct trc_comparison *comparison, size_t top);

/* The mean over a side's runs. One without the timer counts as 0 for the count, the total and the
 * self time, and not at all for the figures of single calls. */
unsigned __int128 trc_change_figure(const struct trc_comparison *comparison,
                                    const struct trc_change *change, enum trc_side side,
                                    enum trc_figure figure);

/* How many runs that is the mean of. */
uint32_t trc_change_runs(const struct trc_comparison *comparison, const struct trc_change *change,
                         enum trc_side side, enum trc_figure figure);

void trc_comparison_free(struct trc_comparison *comparison);

#endif
