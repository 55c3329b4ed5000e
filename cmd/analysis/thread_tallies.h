/* Tallies each thread apart, a few recordings at a time, so that thousands of ranks never have
 * their histograms in memory together. */
#ifndef TRC_CMD_ANALYSIS_THREAD_TALLIES_H
#define TRC_CMD_ANALYSIS_THREAD_TALLIES_H

#include "cmd/analysis/balance.h"
#include "cmd/analysis/tally.h"

/* What to make of them in one pass. Each may be NULL. */
struct trc_thread_uses {
    struct trc_tally *tally; /* zeroed but for its options, which need no events */
    struct trc_balance *balance;
    const char *summary_name; /* of the file that `summary_descriptor` writes */
    int summary_descriptor;
};

bool trc_tally_threads(struct trc_road *road, const struct trc_thread_uses *uses,
                       struct trc_error *error);

#endif
