/* Counts the spans, instants and counter values of the road's blocks into a tally. */
#ifndef TRC_CMD_ANALYSIS_COUNTING_H
#define TRC_CMD_ANALYSIS_COUNTING_H

#include "cmd/analysis/tally.h"

/* Runs the road into a zeroed tally. */
bool trc_tally_take(struct trc_tally *tally, struct trc_road *road,
                    struct trc_tally_options options, struct trc_error *error);

/* The same for the chunks that this process has, where the road has `sharing`. */
bool trc_tally_count(struct trc_tally *tally, struct trc_road *road,
                     struct trc_tally_options options, struct trc_error *error);

/* The same in steps, for a sink that makes more than one thing of each block. It starts zeroed.
 * Starting and finishing are false without memory. */
struct trc_counting {
    const struct trc_road *road;
    uint32_t key;                        /* the name of the key to group by */
    TRC_ARRAY(struct trc_tally) tallies; /* by worker */
};

bool trc_counting_start(struct trc_counting *counting, const struct trc_road *road,
                        struct trc_tally_options options);
bool trc_counting_take(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error);
bool trc_counting_finish(struct trc_counting *counting, struct trc_tally *tally);
void trc_counting_free(struct trc_counting *counting);

#endif
