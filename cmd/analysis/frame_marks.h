/* Where a program's frames begin and end. */
#ifndef TRC_CMD_ANALYSIS_FRAME_MARKS_H
#define TRC_CMD_ANALYSIS_FRAME_MARKS_H

#include "cmd/analysis/road.h"

struct trc_frame_mark {
    uint64_t number; /* of the frame that ends here; 0 for the recording's start */
    int64_t time_ns;
};

struct trc_frame_marks {
    TRC_ARRAY(struct trc_frame_mark) all; /* numbers rise, and times never fall */
    uint32_t process;
};

/* Reads the marks of the whole trace, whatever the filter says, but for --process. Fails unless
 * exactly one process has them. The road keeps its window. */
bool trc_frame_marks_find(struct trc_frame_marks *marks, struct trc_road *road,
                          struct trc_error *error);

/* Whether a frame runs up to the mark at `index` from the one before. Marks can be missing from a
 * slice, a flight recording or a damaged trace. */
static inline bool trc_frame_ends_at(const struct trc_frame_marks *marks, size_t index)
{
    return index && index < marks->all.count &&
           marks->all.items[index].number == marks->all.items[index - 1].number + 1;
}

static inline int64_t trc_frame_duration_ns(const struct trc_frame_marks *marks, size_t index)
{
    return marks->all.items[index].time_ns - marks->all.items[index - 1].time_ns;
}

/* Makes the filter's frames the road's window. */
bool trc_road_set_frames(struct trc_road *road, struct trc_error *error);

void trc_frame_marks_free(struct trc_frame_marks *marks);

#endif
