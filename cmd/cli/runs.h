/* The runs that one side of a comparison stands for, as trc-diff(1) describes them. */
#ifndef TRC_CMD_CLI_RUNS_H
#define TRC_CMD_CLI_RUNS_H

#include "cmd/analysis/comparison.h"
#include "cmd/cli/reading.h"

/* Sees each run that counts, after it was added. */
struct trc_run_watcher {
    bool (*watch)(void *context, struct trc_road *road, struct trc_error *error);
    void *context;
};

/* Reads each run at `path` through the invocation's filter, adds it, and tells the user what it
 * lacks. That is added to `*shortfall` too. `watcher` may be NULL. */
bool trc_runs_compare(struct trc_comparison *comparison, enum trc_side side, char *path,
                      const struct trc_invocation *invocation,
                      const struct trc_run_watcher *watcher, struct trc_shortfall *shortfall,
                      struct trc_error *error);

#endif
