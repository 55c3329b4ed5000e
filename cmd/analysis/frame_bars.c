#include "cmd/analysis/frame_bars.h"

enum {
    MAX_BARS = 600,
    MAX_TIMERS_IN_A_BAR = 16,
};

static bool is_larger(const struct trc_growth *a, const struct trc_growth *b,
                      const struct trc_road *road)
{
    return a->self_ns != b->self_ns
               ? a->self_ns > b->self_ns
               : trc_text_compare(trc_road_name(road, a->name), trc_road_name(road, b->name)) < 0;
}

/* Keeps the largest in order, with a place to spare. Sorting all of a frame's thousands of timers
 * would take most of a report's time. */
static void offer_timer(struct trc_slow_frame *shown, const struct trc_growth *timer,
                        const struct trc_road *road)
{
    struct trc_growth *place = shown->grown.items + shown->grown.count;
    for (; place > shown->grown.items && is_larger(timer, place - 1, road); place--)
        place[0] = place[-1];
    *place = *timer;
    shown->grown.count += shown->grown.count < MAX_TIMERS_IN_A_BAR;
}

static bool show_frame(struct trc_frame_bar *bar, const struct trc_slow_frame *frame,
                       const struct trc_road *road)
{
    struct trc_slow_frame *shown = &bar->slowest;
    shown->number = frame->number;
    shown->start_ns = frame->start_ns;
    shown->duration_ns = frame->duration_ns;
    shown->grown.count = 0;
    bar->self_ns = 0;
    if (!trc_array_reserve(&shown->grown, MAX_TIMERS_IN_A_BAR + 1))
        return false;
    TRC_EACH(timer, &frame->grown) {
        bar->self_ns += timer->self_ns;
        offer_timer(shown, timer, road);
    }
    return true;
}

static bool watch(void *watcher, struct trc_slow_frame *frame)
{
    struct trc_frame_bars *bars = watcher;
    bars->frames_per_bar = (bars->frames->durations.count - 1) / MAX_BARS + 1;
    bool is_first =
        !bars->all.count || trc_array_last(&bars->all)->frame_count == bars->frames_per_bar;
    if (is_first && !trc_array_push(&bars->all, (struct trc_frame_bar){}))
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
