/* A writer's work on one lane: from its ring to the .trc file. */
#ifndef TRC_LIBTRACE_LANE_H
#define TRC_LIBTRACE_LANE_H

#include "format/drain.h"
#include "libtrace/session.h"
#include "libtrace/trace_file.h"

enum trc_lane_service {
    TRC_SERVE_CALLERS, /* only if its thread has called or ended, and no other writer is at it */
    TRC_SERVE_ALL,
    TRC_SERVE_LAST_TIME, /* with the spill */
};

/* `*drain` is the writer's own, and starts as NULL. Returns whether the thread had called. */
bool trc_lane_serve(struct trc_lane *lane, enum trc_lane_service service, struct trc_drain **drain,
                    struct trc_trace_file *file);

/* The recording's time at `ticks`, which the live file then shows as the last sign of life. */
int64_t trc_lane_time_of(uint64_t ticks);

#endif
