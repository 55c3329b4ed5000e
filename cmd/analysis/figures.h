/* The figures of a timer. One table serves the columns, the JSON keys and --sort. */
#ifndef TRC_CMD_ANALYSIS_FIGURES_H
#define TRC_CMD_ANALYSIS_FIGURES_H

#include "format/summary.h"

enum trc_figure {
    TRC_FIGURE_COUNT,
    TRC_FIGURE_TOTAL,
    TRC_FIGURE_SELF,
    TRC_FIGURE_MIN,
    TRC_FIGURE_MAX,
    TRC_FIGURE_MEAN,
    TRC_FIGURE_STDDEV,
    TRC_FIGURE_P50,
    TRC_FIGURE_P90,
    TRC_FIGURE_P99,
    TRC_FIGURE_PARTIAL,
    TRC_FIGURES,
};

extern const struct trc_figure_names {
    const char *name; /* for people */
    const char *key;  /* in JSON and CSV */
    bool is_time;
} trc_figures[TRC_FIGURES];

/* By its name or its key, in either case; TRC_FIGURES if there is none. */
enum trc_figure trc_figure_named(const char *text);

/* Whether it is a sum over the calls, and not about a single one. */
static inline bool trc_figure_adds_up(enum trc_figure figure)
{
    return figure <= TRC_FIGURE_SELF || figure == TRC_FIGURE_PARTIAL;
}

unsigned __int128 trc_figure_of(struct trc_summary *summary, enum trc_figure figure);

#endif
