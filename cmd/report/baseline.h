/* What a survey's timers and call paths took in earlier runs. */
#ifndef TRC_CMD_REPORT_BASELINE_H
#define TRC_CMD_REPORT_BASELINE_H

#include "cmd/cli/runs.h"
#include "cmd/report/survey.h"

struct trc_baseline {
    const char *path;
    struct trc_comparison comparison; /* of self time, judged, with every timer listed */
    struct trc_buffer notes;          /* as trc_reading_notes() gives them */
    bool is_damaged;
    /* The mean total of each path of the survey's tree, and then of the whole. Empty if a run is a
     * summary, which has no paths. */
    TRC_ARRAY(unsigned __int128) path_ns;
};

/* Reads the runs at `path`, as trc diff does its BASE, into a zeroed baseline. */
bool trc_baseline_take(struct trc_baseline *baseline, const char *path, struct trc_survey *survey,
                       const struct trc_invocation *invocation, struct trc_error *error);

void trc_baseline_free(struct trc_baseline *baseline);

#endif
