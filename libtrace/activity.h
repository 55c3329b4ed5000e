/* Activities: spans that may overlap, and end on any thread. */
#ifndef TRC_LIBTRACE_ACTIVITY_H
#define TRC_LIBTRACE_ACTIVITY_H

#include "libtrace/event.h"
#include "libtrace/session.h"

/* Begins one now, or at `begin` if that is not 0. */
trc_activity trc_activity_open(const struct trc_event *event, uint64_t begin);

/* These are for the writer. The first turns begins into nanoseconds while the knots for them last.
 */
void trc_activities_convert_begins(const struct trc_knots *knots);

/* After the last drain of every lane: puts activities that are still open in a lane of their own,
 * as partial. Drain the lane that it returns, and call it again until it returns NULL. */
struct trc_open_activities {
    struct trc_lane *lane;
    uint32_t next_id;
};

struct trc_lane *trc_activities_end_open(struct trc_open_activities *progress, uint64_t ticks);

#endif
