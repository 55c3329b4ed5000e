/* Narrows a road to its longest spans and activities. Of those that are equally long, the ones that
 * come first by stream and then by begin are kept, so a kept span keeps what is around it. */
#ifndef TRC_CMD_ANALYSIS_LONGEST_H
#define TRC_CMD_ANALYSIS_LONGEST_H

#include "cmd/analysis/mark_names.h"
#include "cmd/analysis/road.h"

/* A zeroed one may be freed. */
struct trc_longest {
    uint64_t span_count; /* before any is left out */
    int64_t least_ns;    /* the duration of the shortest that is kept */
    struct trc_mark_names marks;

    struct trc_relay relay;     /* for the rest */
    uint64_t ties_left;         /* how many more spans of `least_ns` may be kept */
    TRC_ARRAY(bool) is_dropped; /* by depth: of the spans that are open */
};

/* Runs the road once, in 8 bytes of memory for each of `most` spans, which must not be 0. The next
 * run, which must be the last and go by stream, has only those spans, and no flow marks of the
 * others. `longest` must outlive it. */
bool trc_longest_find(struct trc_longest *longest, struct trc_road *road, uint64_t most,
                      struct trc_error *error);

void trc_longest_free(struct trc_longest *longest);

#endif
