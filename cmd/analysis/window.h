/* Clips a block to a time window, so that adjacent windows add up to the whole. */
#ifndef TRC_CMD_ANALYSIS_WINDOW_H
#define TRC_CMD_ANALYSIS_WINDOW_H

#include "format/block.h"

/* For the spans that began before some moment and are open at it, by depth: their self time up to
 * that moment. */
struct trc_self_times {
    TRC_ARRAY(int64_t) ns;
};

/* The block must be the first of its stream that reaches `time_ns`. Sets `*is_estimate` if that
 * moment falls in a stretch that is only partly hidden. False without memory. */
bool trc_self_times_at(const struct trc_block *block, int64_t time_ns, struct trc_self_times *times,
                       bool *is_estimate);

/* Whether trc_window_clip() will need the self times at `from_ns`. */
bool trc_window_cuts_a_beginning(const struct trc_block *block, int64_t from_ns);

/* `at_to` is needed if the block reaches `to_ns`, and then no span may end later. */
void trc_window_clip(struct trc_block *block, int64_t from_ns, const struct trc_self_times *at_from,
                     int64_t to_ns, const struct trc_self_times *at_to);

void trc_window_clip_activities(struct trc_block *block, int64_t from_ns, int64_t to_ns);

/* Makes a clipped block the first of its stream: spans that began earlier get a begin event.
 * False without memory. */
bool trc_window_open(struct trc_block *block, uint32_t inherited);

#endif
