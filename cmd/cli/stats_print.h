/* The three forms of `trc stats`. */
#ifndef TRC_CMD_CLI_STATS_PRINT_H
#define TRC_CMD_CLI_STATS_PRINT_H

#include "cmd/analysis/ranking.h"
#include "cmd/cli/output.h"

bool trc_stats_print_table(const struct trc_ranking *ranking, struct trc_output *output,
                           struct trc_error *error);
bool trc_stats_print_json(const struct trc_ranking *ranking, struct trc_output *output,
                          struct trc_error *error);
bool trc_stats_print_csv(const struct trc_ranking *ranking, struct trc_output *output,
                         struct trc_error *error);

#endif
