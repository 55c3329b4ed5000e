/* What a summary, which has each timer's figures and no events, cannot answer. */
#ifndef TRC_CMD_ANALYSIS_SUMMARIES_H
#define TRC_CMD_ANALYSIS_SUMMARIES_H

#include "cmd/analysis/road.h"

/* Fails if a kept recording is a summary, saying that it has no `lacking`. */
bool trc_summaries_refuse(const struct trc_road *road, const char *lacking,
                          struct trc_error *error);

/* Fails if the filter asks a kept summary for what only events can tell. */
bool trc_summaries_check_filter(const struct trc_road *road, struct trc_error *error);

#endif
