/* The slowest calls of each timer, with their metadata. */
#ifndef TRC_CMD_ANALYSIS_SLOWEST_H
#define TRC_CMD_ANALYSIS_SLOWEST_H

#include "cmd/analysis/road.h"

enum {
    TRC_SLOWEST_CALLS = 5,
    TRC_CALL_METADATA_SIZE = 600,
};

struct trc_call {
    int64_t begin_ns;
    int64_t duration_ns;
    uint32_t stream;
    uint32_t depth;
    uint32_t chunk;
    uint32_t index; /* in that chunk's block */
    bool is_partial;
    /* `key=value, key=value` as for a terminal, cut a little after its size; or NULL. */
    char *metadata;
};

struct trc_calls {
    TRC_ARRAY(struct trc_call) all; /* the slowest first; of equals, the earliest */
};

struct trc_slowest {
    const struct trc_road *road;
    TRC_ARRAY(struct trc_slowest_worker) workers;
};

/* Start a zeroed one, say which timers it is to follow, give it blocks with all their metadata, and
 * finish it. These are false without memory. */
bool trc_slowest_start(struct trc_slowest *slowest, const struct trc_road *road);
void trc_slowest_follow(struct trc_slowest *slowest, uint32_t name);
bool trc_slowest_take(struct trc_slowest *slowest, const struct trc_block *block,
                      const struct trc_job *job);
bool trc_slowest_finish(struct trc_slowest *slowest);

const struct trc_calls *trc_slowest_of(const struct trc_slowest *slowest, uint32_t name);

void trc_slowest_free(struct trc_slowest *slowest);

#endif
