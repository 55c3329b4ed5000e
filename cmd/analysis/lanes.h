/* The lanes of a timeline: one for each thread, and one for each process's activities. */
#ifndef TRC_CMD_ANALYSIS_LANES_H
#define TRC_CMD_ANALYSIS_LANES_H

#include "cmd/analysis/road.h"

enum {
    TRC_MAX_LANES = 1024
};

struct trc_lane {
    uint32_t stream; /* the first of its streams; TRC_NONE in the lane that all the rest share */
    uint64_t events;
};

struct trc_lanes {
    TRC_ARRAY(struct trc_lane) all; /* in the order of their streams, with the shared one last */
    TRC_ARRAY(uint32_t) by_stream;  /* for the streams in the road's plan */
    size_t sharing;                 /* how many had too few events for a lane of their own */
};

/* Fills zeroed lanes. False without memory. */
bool trc_lanes_assign(struct trc_lanes *lanes, const struct trc_road *road);

void trc_lanes_free(struct trc_lanes *lanes);

#endif
