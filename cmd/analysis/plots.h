/* Each counter of each process over time, in bins that keep their extremes. */
#ifndef TRC_CMD_ANALYSIS_PLOTS_H
#define TRC_CMD_ANALYSIS_PLOTS_H

#include "cmd/analysis/time_bins.h"
#include "format/gauge.h"

enum {
    TRC_MAX_PLOTS = 32
};

/* The finite values in a bin. A zeroed one has none. */
struct trc_plot_point {
    double min, max, last;
    struct trc_sample_order last_order;
    bool is_set;
};

struct trc_plot {
    uint32_t name;
    uint32_t process;
    struct trc_plot_point *points; /* by bin */
};

struct trc_plot_list {
    TRC_ARRAY(struct trc_plot) all; /* the first by name and then by process, in that order */
    bool has_more;
};

struct trc_plots {
    const struct trc_road *road;
    struct trc_time_bins bins;
    TRC_ARRAY(struct trc_plot_list) lists; /* by worker; once finished, the first has them all */
};

/* Start a zeroed one, give it blocks, and finish it. These are false without memory. */
bool trc_plots_start(struct trc_plots *plots, const struct trc_road *road);
bool trc_plots_take(struct trc_plots *plots, const struct trc_block *block,
                    const struct trc_job *job);
bool trc_plots_finish(struct trc_plots *plots);

double trc_plot_number_of(const struct trc_value *value);
void trc_plot_point_merge(struct trc_plot_point *into, const struct trc_plot_point *from);

void trc_plots_free(struct trc_plots *plots);

#endif
