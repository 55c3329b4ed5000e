/* The three forms of `trc diff`. */
#ifndef TRC_CMD_CLI_DIFF_PRINT_H
#define TRC_CMD_CLI_DIFF_PRINT_H

#include "cmd/analysis/comparison.h"
#include "cmd/cli/reading.h"
#include "cmd/cli/table.h"

extern const char *const trc_verdict_names[];

void trc_append_diff_table(struct trc_buffer *text, const struct trc_comparison *comparison,
                           const struct trc_shortfall shortfalls[TRC_SIDES],
                           struct trc_screen screen);
void trc_append_diff_markdown(struct trc_buffer *text, const struct trc_comparison *comparison,
                              const struct trc_shortfall shortfalls[TRC_SIDES]);
void trc_append_diff_json(struct trc_buffer *text, const struct trc_comparison *comparison,
                          const struct trc_shortfall shortfalls[TRC_SIDES]);

#endif
