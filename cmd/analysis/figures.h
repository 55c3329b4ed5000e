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

unsigned __int128 trc_figure_of(struct trc_summary *summary, enum trc_figure figure);

#endif
