/* The offsets that `trc merge --align` found. */
#ifndef TRC_CMD_CLI_ALIGNMENT_PRINT_H
#define TRC_CMD_CLI_ALIGNMENT_PRINT_H

#include "cmd/analysis/alignment.h"
#include "cmd/cli/table.h"

void trc_append_alignment_table(struct trc_buffer *text, const struct trc_alignment *alignment,
                                const struct trc_trace *trace, struct trc_screen screen);
void trc_append_alignment_json(struct trc_buffer *text, const struct trc_alignment *alignment,
                               const struct trc_trace *trace);

#endif
