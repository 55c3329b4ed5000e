/* Writes a tally by stream as a summary. */
#ifndef TRC_CMD_ANALYSIS_SAVING_H
#define TRC_CMD_ANALYSIS_SAVING_H

#include "cmd/analysis/slice_tables.h"
#include "cmd/analysis/tally.h"

/* The tables are started, and `summarises`. Tallies come in the order of their recordings, and each
 * has all of its own. */
bool trc_save_tally(struct trc_slice_tables *tables, const struct trc_tally *tally,
                    struct trc_error *error);

#endif
