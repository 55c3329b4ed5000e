/* What a trace holds: its processes and threads, their counts, and where each thread stood at its
 * end. Slices of one run are one process here, and slices of one thread are one thread. */
#ifndef TRC_CMD_ANALYSIS_CENSUS_H
#define TRC_CMD_ANALYSIS_CENSUS_H

#include "cmd/analysis/road.h"

struct trc_event_counts {
    uint64_t spans; /* with activities, which count for the thread that began them */
    uint64_t instants;
    uint64_t counters;
    uint64_t lost; /* dropped by the recorder, or missing from a damaged file */
    uint64_t unmatched_ends;
    uint64_t shortened;
    uint64_t misuses;
};

struct trc_census_thread {
    const struct trc_thread *thread; /* as its last slice has it */
    uint32_t process;                /* the `process` of its recording */
    struct trc_event_counts counts;
    /* Only `spans` and their values: those open at the thread's or the window's end, outermost
     * first. Each ends where the trace last saw it. */
    struct trc_block open;
    struct trc_block open_activities; /* likewise, oldest first */
    struct trc_arena strings;         /* of their metadata */
};

struct trc_census_process {
    const struct trc_header *header; /* of its first slice */
    struct trc_end end;              /* the best known, at the time of its last slice's end */
    uint64_t entities;
    TRC_ARRAY(const struct trc_census_thread *) threads;
};

struct trc_census {
    TRC_ARRAY(struct trc_census_process) processes;
    struct trc_event_counts counts;
    uint64_t entities;
    int64_t duration_ns; /* of the window */
    uint64_t file_bytes;
    bool is_selection; /* the counts are not those of the whole files */
    TRC_ARRAY(struct trc_census_thread) by_stream;
};

/* Runs the road, which must outlive the census. Unless the filter selects, the counts come from the
 * catalog, but for activities that are open or of mixed threads, and the last chunk of a thread
 * with open spans. */
bool trc_census_take(struct trc_census *census, struct trc_road *road, struct trc_error *error);

/* What NVIDIA's CUPTI calls the thread. */
static inline uint32_t trc_cupti_id(const struct trc_thread *thread)
{
    return (uint32_t)thread->pthread;
}

static inline int64_t trc_census_start_wall_ns(const struct trc_census_process *process)
{
    return (int64_t)((uint64_t)process->header->wall_ns + (uint64_t)process->header->start_ns);
}

static inline int64_t trc_census_duration_ns(const struct trc_census_process *process)
{
    return process->end.end_ns - process->header->start_ns;
}

void trc_census_free(struct trc_census *census);

#endif
