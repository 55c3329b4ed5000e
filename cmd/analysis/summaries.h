/* Recordings made in summary mode, which have each timer's figures and no events. */
#ifndef TRC_CMD_ANALYSIS_SUMMARIES_H
#define TRC_CMD_ANALYSIS_SUMMARIES_H

#include "cmd/analysis/tally.h"

/* Fails if a kept recording is a summary, saying that it has no `lacking`. */
bool trc_summaries_refuse(const struct trc_road *road, const char *lacking,
                          struct trc_error *error);

/* Fails if the filter or the options ask a kept summary for what only events can tell. */
bool trc_summaries_check(const struct trc_road *road, struct trc_tally_options options,
                         struct trc_error *error);

/* Adds the timers that the filter keeps. */
bool trc_summaries_add(struct trc_tally *tally, struct trc_road *road, struct trc_error *error);

#endif
