/* The pid and tid under which a viewer shows each stream. Viewers need them unique and from 1 to
 * 2^31-1, which those of merged runs are not. Real ids are kept where they can be. */
#ifndef TRC_CMD_EXPORT_TRACKS_H
#define TRC_CMD_EXPORT_TRACKS_H

#include "cmd/analysis/road.h"

struct trc_track {
    uint32_t pid;
    uint32_t tid;
};

struct trc_tracks {
    TRC_ARRAY(struct trc_track) by_stream;
};

/* Slices of a run share a pid. Those of a thread share a tid, unless they overlap in time, when
 * their spans would not nest. A stream of activities takes no tid of its own. False without memory.
 */
bool trc_tracks_assign(struct trc_tracks *tracks, const struct trc_trace *trace);

/* Activities need ids too. Those of a job's block count on from this, which is made of the stream
 * and the place in that stream, so that no worker has to wait for another's count. */
uint64_t trc_first_activity_id(const struct trc_road *road, const struct trc_job *job);

void trc_tracks_free(struct trc_tracks *tracks);

#endif
