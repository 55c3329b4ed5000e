/* The time of the spans and activities whose metadata names each entity. */
#ifndef TRC_CMD_ANALYSIS_ENTITY_TIMES_H
#define TRC_CMD_ANALYSIS_ENTITY_TIMES_H

#include "cmd/analysis/road.h"

struct trc_entity_time {
    __int128 total_ns; /* a span inside another of the same entity adds nothing */
    uint64_t count;    /* of all its spans */
};

struct trc_entity_times {
    TRC_ARRAY(struct trc_entity_time) by_entity; /* as in `road->entities.items` */
};

/* Runs the road. Free `times` even after a failure. */
bool trc_entity_times_take(struct trc_entity_times *times, struct trc_road *road,
                           struct trc_error *error);

void trc_entity_times_free(struct trc_entity_times *times);

#endif
