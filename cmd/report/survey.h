/* Everything that a report shows, gathered in one pass over the trace. What would take too much
 * memory for every timer or call path waits for a second pass, which knows the ones that matter. */
#ifndef TRC_CMD_REPORT_SURVEY_H
#define TRC_CMD_REPORT_SURVEY_H

#include "cmd/analysis/frame_bars.h"
#include "cmd/analysis/plots.h"
#include "cmd/analysis/slowest.h"
#include "cmd/analysis/timeline.h"
#include "cmd/export/call_tree.h"
#include "cmd/report/roster.h"

struct trc_survey {
    struct trc_road *road;
    struct trc_tally tally; /* by name */
    bool is_tally_folded;   /* the timers that are not listed share a row */
    struct trc_roster roster;
    struct trc_slowest slowest; /* of the listed timers, at least */
    struct trc_timeline timeline;
    struct trc_plots plots;
    struct trc_call_tree tree;
    bool is_tree_folded;

    struct trc_frames frames;
    struct trc_frame_bars frame_bars;
    struct trc_error frame_trouble; /* why the trace's frame marks gave no bars, if they did not */

    TRC_ARRAY(uint32_t) ranks; /* rising; empty unless there are several */
    size_t ranked_timers;      /* the first so many by self time */
    struct trc_tally by_rank;  /* has those, at least */
};

/* Runs the road into a zeroed survey. */
bool trc_survey_take(struct trc_survey *survey, struct trc_road *road, struct trc_error *error);

/* A rank's index in `ranks`, or their count if it is not there. */
size_t trc_survey_column_of(const struct trc_survey *survey, uint32_t rank);

void trc_survey_free(struct trc_survey *survey);

#endif
