/* A tally's tree for pictures, several times as fast as the whole of one: it has only spans, and of
 * their figures only the count, the total and the self time can be relied on. */
#ifndef TRC_CMD_ANALYSIS_PATH_SUMS_H
#define TRC_CMD_ANALYSIS_PATH_SUMS_H

#include "cmd/analysis/counting.h"

/* It is used as a trc_counting is, and must not be given a summary. */
struct trc_path_sums {
    struct trc_counting counting;
    TRC_ARRAY(struct trc_path_table) tables; /* by worker */
};

bool trc_path_sums_start(struct trc_path_sums *sums, const struct trc_road *road);
bool trc_path_sums_take(void *context, const struct trc_block *block, struct trc_job *job,
                        struct trc_error *error);
bool trc_path_sums_finish(struct trc_path_sums *sums, struct trc_tally *tally);
void trc_path_sums_free(struct trc_path_sums *sums);

/* How many paths the job's worker has met. */
static inline size_t trc_path_sums_count(const struct trc_path_sums *sums,
                                         const struct trc_job *job)
{
    return sums->counting.tallies.items[job->worker].rows.count;
}

#endif
