/* The flags of `trc stats`, and what they choose. */
#ifndef TRC_CMD_CLI_STATS_FLAGS_H
#define TRC_CMD_CLI_STATS_FLAGS_H

#include "cmd/analysis/balance.h"
#include "cmd/analysis/figures.h"
#include "cmd/analysis/frames.h"
#include "cmd/cli/command.h"

enum trc_stats_view {
    TRC_VIEW_TIMERS,
    TRC_VIEW_FRAMES,
    TRC_VIEW_BALANCE,
    TRC_VIEW_NONE, /* the summary has standard output */
};

enum trc_stats_notation {
    TRC_AS_TABLE,
    TRC_AS_JSON,
    TRC_AS_CSV,
};

struct trc_stats_choices {
    enum trc_stats_view view;
    enum trc_stats_notation notation;
    struct trc_tally_options options;
    const char *callers; /* a name, or NULL */
    const char *save;    /* a path, or NULL */
    enum trc_figure sort;
    enum trc_frame_figure frame_sort;
    enum trc_spread_figure balance_sort;
    uint64_t top; /* SIZE_MAX if it is not given */
};

extern const struct trc_flag trc_stats_flags[];

/* `given` is by the place in that table. A failure is one of usage. */
bool trc_stats_choose(const char *const *given, struct trc_stats_choices *choices,
                      struct trc_error *error);

#endif
