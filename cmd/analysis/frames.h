/* What each timer takes in a frame, and what made the slowest frames slow. */
#ifndef TRC_CMD_ANALYSIS_FRAMES_H
#define TRC_CMD_ANALYSIS_FRAMES_H

#include "cmd/analysis/frame_split.h"
#include "format/summary.h"

enum {
    TRC_SLOWEST_FRAMES = 5,
    TRC_GROWN_TIMERS = 3,
};

struct trc_frame_timer {
    uint32_t name;
    uint64_t worst_frame; /* the first with the most self time */
    unsigned __int128 sums[TRC_FRAME_FIGURES];
    uint64_t worst[TRC_FRAME_FIGURES];
};

struct trc_growth {
    uint32_t name;
    uint64_t self_ns;
    uint64_t mean_ns; /* its self time in the mean frame */
};

struct trc_slow_frame {
    uint64_t number;
    int64_t start_ns;
    int64_t duration_ns;
    TRC_ARRAY(struct trc_growth) grown; /* those that grew most come first */
};

struct trc_frames {
    const struct trc_road *road;
    struct trc_summary durations;
    uint64_t first, last; /* frame numbers */
    TRC_ARRAY(struct trc_frame_timer) timers;
    TRC_ARRAY(struct trc_slow_frame) slowest; /* the slowest first */

    /* If not NULL, this sink gets every block too. The window must then have no start. */
    const struct trc_sink *companion;
    /* If not NULL, it sees the frames in order, once `durations` is complete. `grown` has every
     * timer with self time, in no order and with no mean. False without memory. */
    bool (*watch)(void *watcher, struct trc_slow_frame *frame);
    void *watcher;
};

/* Runs the road into zeroed `frames`, over the frames that lie wholly in its window. The timers
 * come largest first by `sort`, or by name if that is TRC_FRAME_FIGURES. */
bool trc_frames_take(struct trc_frames *frames, struct trc_road *road, enum trc_frame_figure sort,
                     struct trc_error *error);

/* Rounded to the nearest. */
static inline uint64_t trc_frames_mean(const struct trc_frames *frames, unsigned __int128 sum)
{
    return (uint64_t)((sum + frames->durations.count / 2) / frames->durations.count);
}

void trc_frames_free(struct trc_frames *frames);

#endif
