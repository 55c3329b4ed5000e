#include "cmd/analysis/frame_bars.h"

enum {
    MAX_BARS = 600,
    MAX_TIMERS_IN_A_BAR = 16,
};

static int compare_self_times(const void *left, const void *right, void *road)
{
    const struct trc_growth *a = left, *b = right;
    int order = TRC_COMPARE(b->self_ns, a->self_ns);
    return order ? order
                 : trc_text_compare(trc_road_name(road, a->name), trc_road_name(road, b->name));
}

static bool show_frame(struct trc_frame_bar *bar, struct trc_slow_frame *frame,
                       const struct trc_road *road)
{
    struct trc_slow_frame *shown = &bar->slowest;
    shown->number = frame->number;
    shown->start_ns = frame->start_ns;
    shown->duration_ns = frame->duration_ns;
    shown->grown.count = 0;
    bar->self_ns = 0;
    if (frame->grown.count)
        qsort_r(frame->grown.items, frame->grown.count, sizeof *frame->grown.items,
                compare_self_times, (void *)road);
    TRC_EACH(timer, &frame->grown) {
        bar->self_ns += timer->self_ns;
        if (shown->grown.count < MAX_TIMERS_IN_A_BAR && !trc_array_push(&shown->grown, *timer))
            return false;
    }
    return true;
}

static bool watch(void *watcher, struct trc_slow_frame *frame)
{
    struct trc_frame_bars *bars = watcher;
    bars->frames_per_bar = (bars->frames->durations.count - 1) / MAX_BARS + 1;
    bool is_first =
        !bars->all.count || trc_array_last(&bars->all)->frame_count == bars->frames_per_bar;
    if (is_first && !trc_array_push(&bars->all, (struct trc_frame_bar){0}))
        return false;
    struct trc_frame_bar *bar = trc_array_last(&bars->all);
    bar->frame_count++;
    bar->sum_ns += (uint64_t)frame->duration_ns;
    return (!is_first && frame->duration_ns <= bar->slowest.duration_ns) ||
           show_frame(bar, frame, bars->frames->road);
}

void trc_frame_bars_watch(struct trc_frame_bars *bars, struct trc_frames *frames)
{
    bars->frames = frames;
    frames->watch = watch;
    frames->watcher = bars;
}

void trc_frame_bars_free(struct trc_frame_bars *bars)
{
    TRC_EACH(bar, &bars->all)
        trc_array_free(&bar->slowest.grown);
    trc_array_free(&bars->all);
}
