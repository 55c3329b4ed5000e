/* Blocks come in time order, so a frame is summed up and forgotten once no block can add to it. */
#include "cmd/analysis/frames.h"

struct share {
    uint64_t figures[TRC_FRAME_FIGURES];
};

struct framing {
    struct trc_frames *frames;
    enum trc_frame_figure sort;
    struct trc_frame_marks marks;
    TRC_ARRAY(struct trc_frame_splitter) splitters;
    TRC_ARRAY(struct trc_frame_pieces) waiting; /* a list from each block */
    TRC_ARRAY(struct trc_frame_piece) current;  /* those that reach `interval` */
    TRC_ARRAY(struct share) shares;             /* of `interval`, by name */
    TRC_ARRAY(int64_t) horizons_ns;             /* by job: no later job has time before this */
    size_t interval;                            /* the first that is not summed up */
    struct trc_slow_frame watched;
};

static void framing_free(struct framing *framing)
{
    trc_frame_marks_free(&framing->marks);
    TRC_EACH(splitter, &framing->splitters)
        trc_frame_splitter_free(splitter);
    trc_array_free(&framing->splitters);
    TRC_EACH(pieces, &framing->waiting)
        trc_array_free(&pieces->all);
    trc_array_free(&framing->waiting);
    trc_array_free(&framing->current);
    trc_array_free(&framing->shares);
    trc_array_free(&framing->horizons_ns);
    trc_array_free(&framing->watched.grown);
}

static void keep_marks_in_window(struct trc_frame_marks *marks, const struct trc_road *road)
{
    struct trc_frame_range range = road->filter->frames;
    size_t kept = 0;
    /* Numbers decide too, since a frame of no length can lie on the window's edge. */
    TRC_EACH(mark, &marks->all)
        if (road->from_ns <= mark->time_ns && mark->time_ns <= road->to_ns &&
            (!range.first || (range.first - 1 <= mark->number && mark->number <= range.last)))
            marks->all.items[kept++] = *mark;
    marks->all.count = kept;
}

static bool note_if_slow(struct trc_frames *frames, struct trc_slow_frame frame)
{
    size_t place = frames->slowest.count;
    if (!trc_array_push(&frames->slowest, frame))
        return false;
    struct trc_slow_frame *slowest = frames->slowest.items;
    for (; place && slowest[place - 1].duration_ns < frame.duration_ns; place--)
        slowest[place] = slowest[place - 1];
    slowest[place] = frame;
    frames->slowest.count = TRC_MIN(frames->slowest.count, TRC_SLOWEST_FRAMES);
    return true;
}

static bool measure_frames(struct trc_frames *frames, const struct trc_frame_marks *marks)
{
    for (size_t i = 1; i < marks->all.count; i++) {
        if (!trc_frame_ends_at(marks, i))
            continue;
        struct trc_slow_frame frame = {marks->all.items[i].number, marks->all.items[i - 1].time_ns,
                                       .duration_ns = trc_frame_duration_ns(marks, i)};
        frames->first = frames->first ? frames->first : frame.number;
        frames->last = frame.number;
        if (!trc_summary_add(&frames->durations, (uint64_t)frame.duration_ns, 0, true, false) ||
            !note_if_slow(frames, frame))
            return false;
    }
    return true;
}

static bool gather_pieces(struct framing *framing)
{
    size_t kept = 0;
    TRC_EACH(piece, &framing->current)
        if (piece->last >= framing->interval)
            framing->current.items[kept++] = *piece;
    framing->current.count = kept;
    for (size_t i = framing->waiting.count; i-- > 0;) {
        struct trc_frame_pieces *pieces = &framing->waiting.items[i];
        for (; pieces->used < pieces->all.count; pieces->used++) {
            const struct trc_frame_piece *piece = &pieces->all.items[pieces->used];
            if (piece->first > framing->interval)
                break;
            if (piece->last >= framing->interval && !trc_array_push(&framing->current, *piece))
                return false;
        }
        if (pieces->used == pieces->all.count) {
            trc_array_free(&pieces->all);
            *pieces = framing->waiting.items[--framing->waiting.count];
        }
    }
    return true;
}

static void add_share(struct trc_frame_timer *timer, const struct share *share, uint64_t frame)
{
    if (!timer->worst_frame || share->figures[TRC_FRAME_SELF] > timer->worst[TRC_FRAME_SELF])
        timer->worst_frame = frame;
    for (size_t figure = 0; figure < TRC_FRAME_FIGURES; figure++) {
        timer->sums[figure] += share->figures[figure];
        timer->worst[figure] = TRC_MAX(timer->worst[figure], share->figures[figure]);
    }
}

static bool show_to_watcher(struct framing *framing)
{
    const struct trc_frame_mark *mark = &framing->marks.all.items[framing->interval];
    struct trc_slow_frame *watched = &framing->watched;
    watched->number = mark->number;
    watched->start_ns = mark[-1].time_ns;
    watched->duration_ns = trc_frame_duration_ns(&framing->marks, framing->interval);
    bool is_seen = framing->frames->watch(framing->frames->watcher, watched);
    watched->grown.count = 0;
    return is_seen;
}

static bool sum_up_frame(struct framing *framing)
{
    uint64_t number = framing->marks.all.items[framing->interval].number;
    uint64_t duration_ns = (uint64_t)trc_frame_duration_ns(&framing->marks, framing->interval);
    const struct trc_frames *frames = framing->frames;
    struct trc_slow_frame *slow = NULL, *watched = frames->watch ? &framing->watched : NULL;
    TRC_EACH(frame, &framing->frames->slowest)
        slow = frame->number == number ? frame : slow;
    TRC_EACH(piece, &framing->current)
        for (size_t figure = 0; figure < TRC_FRAME_FIGURES; figure++)
            framing->shares.items[piece->name].figures[figure] +=
                piece->figures[figure] * (piece->fills ? duration_ns : 1);
    TRC_EACH(piece, &framing->current) {
        struct share *share = &framing->shares.items[piece->name];
        struct trc_growth growth = {piece->name, share->figures[TRC_FRAME_SELF], 0};
        if (share->figures[TRC_FRAME_TOTAL] || share->figures[TRC_FRAME_CALLS])
            add_share(&framing->frames->timers.items[piece->name], share, number);
        if (growth.self_ns && ((slow && !trc_array_push(&slow->grown, growth)) ||
                               (watched && !trc_array_push(&watched->grown, growth))))
            return false;
        *share = (struct share){};
    }
    return !watched || show_to_watcher(framing);
}

static bool sum_up_until(struct framing *framing, int64_t time_ns)
{
    const struct trc_frame_marks *marks = &framing->marks;
    for (; framing->interval < marks->all.count &&
           marks->all.items[framing->interval].time_ns <= time_ns;
         framing->interval++)
        if (!gather_pieces(framing) ||
            (trc_frame_ends_at(marks, framing->interval) && !sum_up_frame(framing)))
            return false;
    return true;
}

/* A chunk of activities comes in the order of their ends, and reaches back to their begins. */
static bool find_horizons(struct framing *framing)
{
    const struct trc_road *road = framing->frames->road;
    if (!trc_array_resize(&framing->horizons_ns, road->plan.count))
        return false;
    int64_t horizon_ns = INT64_MAX;
    for (size_t job = road->plan.count; job-- > 0;) {
        framing->horizons_ns.items[job] = horizon_ns;
        int64_t start_ns = TRC_MAX(trc_road_job_start_ns(road, job), -TRC_MAX_TIME_NS);
        int64_t reach_ns = road->trace.chunks.items[road->plan.items[job]].chunk.reach_back_ns;
        horizon_ns = TRC_MIN(horizon_ns, start_ns - reach_ns);
    }
    return true;
}

static bool take(void *context, const struct trc_block *block, struct trc_job *job,
                 struct trc_error *error)
{
    struct framing *framing = context;
    struct trc_frame_pieces pieces = {};
    bool is_split = trc_frame_split(&framing->splitters.items[job->worker], block, &pieces);
    const struct trc_sink *companion = framing->frames->companion;
    bool has_turn = (!companion || companion->take(companion->context, block, job, error)) &&
                    trc_job_wait_turn(job);
    if (!is_split || !has_turn || !trc_array_push(&framing->waiting, pieces)) {
        trc_array_free(&pieces.all);
        return has_turn && trc_out_of_memory(error);
    }
    return ((job->number || find_horizons(framing)) &&
            sum_up_until(framing, framing->horizons_ns.items[job->number])) ||
           trc_out_of_memory(error);
}

static int compare_names(const struct framing *framing, uint32_t a, uint32_t b)
{
    const struct trc_road *road = framing->frames->road;
    return trc_text_compare(trc_road_name(road, a), trc_road_name(road, b));
}

static int compare_growth(const void *left, const void *right, void *framing)
{
    const struct trc_growth *a = left, *b = right;
    int order = TRC_COMPARE(b->self_ns - b->mean_ns, a->self_ns - a->mean_ns);
    return order ? order : compare_names(framing, a->name, b->name);
}

static int compare_timers(const void *left, const void *right, void *framing)
{
    const struct trc_frame_timer *a = left, *b = right;
    enum trc_frame_figure sort = ((const struct framing *)framing)->sort;
    int order = sort < TRC_FRAME_FIGURES ? TRC_COMPARE(b->sums[sort], a->sums[sort]) : 0;
    return order ? order : compare_names(framing, a->name, b->name);
}

static void rank_growth(struct framing *framing, struct trc_slow_frame *frame)
{
    const struct trc_frames *frames = framing->frames;
    size_t kept = 0;
    TRC_EACH(growth, &frame->grown) {
        growth->mean_ns =
            trc_frames_mean(frames, frames->timers.items[growth->name].sums[TRC_FRAME_SELF]);
        if (growth->self_ns > growth->mean_ns)
            frame->grown.items[kept++] = *growth;
    }
    if (kept)
        qsort_r(frame->grown.items, kept, sizeof *frame->grown.items, compare_growth, framing);
    frame->grown.count = TRC_MIN(kept, TRC_GROWN_TIMERS);
}

/* Until now the timers are by name. */
static void rank_timers(struct framing *framing)
{
    struct trc_frame_timer *timers = framing->frames->timers.items;
    size_t kept = 0;
    for (uint32_t name = 0; name < framing->frames->timers.count; name++) {
        timers[name].name = name;
        if (timers[name].worst_frame)
            timers[kept++] = timers[name];
    }
    framing->frames->timers.count = kept;
    qsort_r(timers, kept, sizeof *timers, compare_timers, framing);
}

static bool make_room(struct framing *framing, const struct trc_road *road)
{
    size_t name_count = road->trace.names.keys.count;
    struct trc_frame_splitter splitter = {&framing->marks, &road->trace, .name_count = name_count};
    while (framing->splitters.count < road->workers)
        if (!trc_array_push(&framing->splitters, splitter))
            return false;
    return trc_array_resize(&framing->shares, name_count) &&
           trc_array_resize(&framing->frames->timers, name_count);
}

bool trc_frames_take(struct trc_frames *frames, struct trc_road *road, enum trc_frame_figure sort,
                     struct trc_error *error)
{
    TRC_AUTO(framing_free) struct framing framing = {frames, .sort = sort};
    frames->road = road;
    if (!trc_frame_marks_find(&framing.marks, road, error))
        return false;
    keep_marks_in_window(&framing.marks, road);
    if (!measure_frames(frames, &framing.marks) || !make_room(&framing, road))
        return trc_out_of_memory(error);
    if (!frames->durations.count)
        return trc_fail(error, "there is no whole frame in the time window");
    int64_t from_ns = road->from_ns;
    /* A span that the window cuts begins at its edge, which must not look like a call in a frame.
     */
    if (from_ns != INT64_MIN && !trc_road_set_window(road, from_ns - 1, road->to_ns, error))
        return false;
    struct trc_sink sink = {&framing, take, .in_time_order = true};
    sink.wants_all_metadata = frames->companion && frames->companion->wants_all_metadata;
    sink.takes_summaries = frames->companion && frames->companion->takes_summaries;
    if (!trc_road_run(road, &sink, error))
        return false;
    road->from_ns = from_ns;
    if (!sum_up_until(&framing, INT64_MAX))
        return trc_out_of_memory(error);
    TRC_EACH(frame, &frames->slowest)
        rank_growth(&framing, frame);
    rank_timers(&framing);
    return true;
}

void trc_frames_free(struct trc_frames *frames)
{
    trc_summary_free(&frames->durations);
    trc_array_free(&frames->timers);
    TRC_EACH(frame, &frames->slowest)
        trc_array_free(&frame->grown);
    trc_array_free(&frames->slowest);
}
