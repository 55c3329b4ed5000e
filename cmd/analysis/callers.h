/* The call tree, turned upside down from one timer. */
#ifndef TRC_CMD_ANALYSIS_CALLERS_H
#define TRC_CMD_ANALYSIS_CALLERS_H

#include "cmd/analysis/tally.h"

/* Replaces a tally that was taken `as_tree`. The timer is the root, and a row's children are its
 * callers. Each row has the figures of those calls of the timer that came by its path. The path of
 * a recursive call ends at the call around it, which has its total time. */
bool trc_tally_invert(struct trc_tally *tally, const struct trc_road *road, const char *timer,
                      struct trc_error *error);

#endif
