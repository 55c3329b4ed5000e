/* Enough of a tally to tell which timers matter, in a small part of its memory: it has only spans,
 * and of their figures only the count, the total and the self time. */
#ifndef TRC_CMD_ANALYSIS_NAME_SUMS_H
#define TRC_CMD_ANALYSIS_NAME_SUMS_H

#include "cmd/analysis/tally.h"

struct trc_name_sums {
    TRC_ARRAY(struct trc_name_table) tables; /* by worker */
};

/* Start a zeroed one, give it blocks, and finish it into a zeroed tally, which frees it. Starting
 * and finishing are false without memory. */
bool trc_name_sums_start(struct trc_name_sums *sums, const struct trc_road *road);
void trc_name_sums_take(struct trc_name_sums *sums, const struct trc_block *block,
                        const struct trc_job *job);
bool trc_name_sums_finish(struct trc_name_sums *sums, struct trc_tally *tally);

void trc_name_sums_free(struct trc_name_sums *sums);

#endif
