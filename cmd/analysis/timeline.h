/* A picture of every thread over time, whose size does not grow with the trace: the longest spans
 * as they are, and for each bin of time how busy a lane was and with what. */
#ifndef TRC_CMD_ANALYSIS_TIMELINE_H
#define TRC_CMD_ANALYSIS_TIMELINE_H

#include "cmd/analysis/bin_split.h"
#include "cmd/analysis/lanes.h"
#include "cmd/analysis/sieve.h"

struct trc_timeline_cell {
    uint64_t busy_ns; /* more than the bin's width where things overlap */
    uint64_t top_ns;
    uint32_t name; /* the timer with the most time in any one stream, if `top_ns` is not 0 */

    /* While counting activities: the one that began first of those that end here, */
    uint32_t reaching_name;
    uint64_t reach_ns; /* how long before this bin it did, */
    int64_t covering;  /* and how many more of them fill this bin than fill the next. */
};

struct trc_timeline {
    const struct trc_road *road;
    struct trc_lanes lanes;
    struct trc_time_bins bins;
    TRC_ARRAY(struct trc_timeline_cell) cells; /* by lane, and then by bin */
    /* Of the lanes that are not shared, by lane and time. A level is a bucket of durations. */
    struct trc_sieve longest;

    TRC_ARRAY(struct trc_timeline_worker) workers;
    TRC_ARRAY(struct trc_bin_shares) open; /* by stream */
};

static inline uint32_t trc_timeline_lane_of(const struct trc_sifted_span *span)
{
    return (uint32_t)(span->place >> 32);
}

static inline uint32_t trc_timeline_depth_of(const struct trc_sifted_span *span)
{
    return (uint32_t)span->place;
}

/* Start a zeroed one, give it every block of a run whose jobs take turns, and finish it. Starting
 * and finishing are false without memory. */
bool trc_timeline_start(struct trc_timeline *timeline, const struct trc_road *road);
bool trc_timeline_take(struct trc_timeline *timeline, const struct trc_block *block,
                       struct trc_job *job, struct trc_error *error);
bool trc_timeline_finish(struct trc_timeline *timeline);

void trc_timeline_free(struct trc_timeline *timeline);

#endif
