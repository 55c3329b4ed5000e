/* Frames as a bounded number of stacked bars. A bar that stands for several frames shows the
 * slowest of them, so that no spike is averaged away. */
#ifndef TRC_CMD_ANALYSIS_FRAME_BARS_H
#define TRC_CMD_ANALYSIS_FRAME_BARS_H

#include "cmd/analysis/frames.h"

struct trc_frame_bar {
    struct trc_slow_frame slowest; /* with only its largest timers, largest first */
    unsigned __int128 self_ns;     /* of all that frame's timers */
    unsigned __int128 sum_ns;      /* of the durations of the bar's frames */
    uint64_t frame_count;
};

struct trc_frame_bars {
    const struct trc_frames *frames;
    uint64_t frames_per_bar;
    TRC_ARRAY(struct trc_frame_bar) all;
};

/* Makes zeroed bars the watcher of frames that are yet to be taken. */
void trc_frame_bars_watch(struct trc_frame_bars *bars, struct trc_frames *frames);

void trc_frame_bars_free(struct trc_frame_bars *bars);

#endif
