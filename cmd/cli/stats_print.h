/* The three forms of `trc stats`. */
#ifndef TRC_CMD_CLI_STATS_PRINT_H
#define TRC_CMD_CLI_STATS_PRINT_H

#include "cmd/analysis/balance.h"
#include "cmd/analysis/frames.h"
#include "cmd/analysis/ranking.h"
#include "cmd/cli/output.h"
#include "cmd/cli/table.h"

bool trc_stats_print_table(const struct trc_ranking *ranking, struct trc_output *output,
                           struct trc_error *error);
bool trc_stats_print_json(const struct trc_ranking *ranking, struct trc_output *output,
                          struct trc_error *error);
bool trc_stats_print_csv(const struct trc_ranking *ranking, struct trc_output *output,
                         struct trc_error *error);

/* The same for --frames, with the first `top` timers. */
void trc_append_frames_table(struct trc_buffer *text, struct trc_frames *frames, size_t top,
                             struct trc_screen screen);
void trc_append_frames_json(struct trc_buffer *text, struct trc_frames *frames, size_t top);
void trc_append_frames_csv(struct trc_buffer *text, struct trc_frames *frames, size_t top);

/* And for --balance. */
void trc_append_balance_table(struct trc_buffer *text, const struct trc_balance *balance,
                              size_t top, struct trc_screen screen);
void trc_append_balance_json(struct trc_buffer *text, const struct trc_balance *balance,
                             size_t top);
void trc_append_balance_csv(struct trc_buffer *text, const struct trc_balance *balance, size_t top);

/* What all kinds of output end with: the keys about the whole trace, or how many rows are missing.
 */
void trc_stats_finish_json(struct trc_buffer *text, const struct trc_road *road);
void trc_stats_finish_table(struct trc_buffer *text, size_t shown, size_t left_out);

#endif
