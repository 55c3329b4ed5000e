#include "cmd/analysis/timeline.h"

#include "format/histogram.h"

enum {
    MAX_SPANS = 80000,
    MAX_BINS = 16384,
    MAX_CELLS = 300 * TRC_MAX_LANES,
};

struct trc_timeline_worker {
    struct trc_bin_splitter splitter;
    struct trc_sieve longest;
    char apart[64]; /* from the next worker's cache line */
};

bool trc_timeline_start(struct trc_timeline *timeline, const struct trc_road *road)
{
    timeline->road = road;
    timeline->longest.most = MAX_SPANS;
    if (!trc_lanes_assign(&timeline->lanes, road))
        return false;
    size_t lane_count = timeline->lanes.all.count;
    timeline->bins =
        trc_time_bins_of(road, (uint32_t)TRC_MIN(MAX_CELLS / TRC_MAX(lane_count, 1), MAX_BINS));
    struct trc_timeline_worker worker = {.splitter = {road, .bins = timeline->bins},
                                         .longest = timeline->longest};
    while (timeline->workers.count < road->workers)
        if (!trc_array_push(&timeline->workers, worker))
            return false;
    return trc_array_resize(&timeline->cells, lane_count * timeline->bins.count) &&
           trc_array_resize(&timeline->open, road->trace.streams.count);
}

/* What is inside a span that is too short is too short as well. */
static bool sift_spans(struct trc_sieve *longest, const struct trc_block *block, uint64_t lane)
{
    for (size_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        if (span->kind != TRC_KIND_SPAN || span->flags & (TRC_SPAN_ENDS_LATER | TRC_SPAN_LEFT_OUT))
            continue;
        uint32_t level = trc_bucket_of((uint64_t)(span->end_ns - span->begin_ns));
        if (level < longest->least_level)
            i = TRC_MAX(i + 1, span->after) - 1;
        else if (!trc_sieve_add(longest, (struct trc_sifted_span){span->begin_ns, span->end_ns,
                                                                  lane << 32 | span->depth,
                                                                  span->name, level}))
            return false;
    }
    return true;
}

static void offer(const struct trc_road *road, struct trc_timeline_cell *cell, uint32_t name,
                  uint64_t ns)
{
    if (trc_bin_outweighs(road, name, ns, cell->name, cell->top_ns)) {
        cell->name = name;
        cell->top_ns = ns;
    }
}

/* The part of an activity that is before the bin in which it ends. */
static void add_reach(const struct trc_timeline *timeline, struct trc_timeline_cell *cells,
                      const struct trc_span *span)
{
    const struct trc_time_bins *bins = &timeline->bins;
    uint32_t last = trc_bin_at(bins, span->end_ns - 1);
    int64_t begin_ns = TRC_MAX(span->begin_ns, bins->start_ns);
    int64_t reach_ns = trc_bin_start_ns(bins, last) - begin_ns;
    if (reach_ns <= 0)
        return;
    uint32_t first = trc_bin_at(bins, begin_ns);
    cells[first].busy_ns += (uint64_t)(trc_bin_start_ns(bins, first + 1) - begin_ns);
    cells[last - 1].covering++;
    cells[first].covering--;
    struct trc_timeline_cell *cell = &cells[last];
    if (trc_bin_outweighs(timeline->road, span->name, (uint64_t)reach_ns, cell->reaching_name,
                          cell->reach_ns)) {
        cell->reaching_name = span->name;
        cell->reach_ns = (uint64_t)reach_ns;
    }
}

static struct trc_timeline_cell *cells_of(const struct trc_timeline *timeline, size_t lane)
{
    return &timeline->cells.items[lane * timeline->bins.count];
}

static bool add_shares(struct trc_timeline *timeline, struct trc_bin_splitter *splitter,
                       uint32_t stream, bool is_last)
{
    struct trc_timeline_cell *cells = cells_of(timeline, timeline->lanes.by_stream.items[stream]);
    if (!trc_bin_join(splitter, &timeline->open.items[stream], is_last))
        return false;
    TRC_EACH(share, &splitter->shares.all) {
        cells[share->bin].busy_ns += share->busy_ns;
        offer(timeline->road, &cells[share->bin], share->name, share->ns);
    }
    splitter->shares.all.count = 0;
    return true;
}

bool trc_timeline_take(struct trc_timeline *timeline, const struct trc_block *block,
                       struct trc_job *job, struct trc_error *error)
{
    const struct trc_road *road = timeline->road;
    struct trc_timeline_worker *worker = &timeline->workers.items[job->worker];
    size_t lane = timeline->lanes.by_stream.items[block->stream];
    bool is_shared = timeline->lanes.all.items[lane].stream == TRC_NONE;
    if ((!is_shared && !sift_spans(&worker->longest, block, lane)) ||
        !trc_bin_split(&worker->splitter, block))
        return trc_out_of_memory(error);
    if (!trc_job_wait_turn(job))
        return false;
    bool is_last = road->plan.items[job->number] + 1 == road->ranges.items[block->stream].end;
    if (!add_shares(timeline, &worker->splitter, block->stream, is_last))
        return trc_out_of_memory(error);
    for (size_t i = 0; block->holds_activities && i < block->spans.count; i++)
        if (!(block->spans.items[i].flags & TRC_SPAN_LEFT_OUT))
            add_reach(timeline, cells_of(timeline, lane), &block->spans.items[i]);
    return true;
}

/* From the last bin back, each meets the activity that began first of those that end after it. */
static void spread_activities(const struct trc_timeline *timeline, struct trc_timeline_cell *cells)
{
    const struct trc_time_bins *bins = &timeline->bins;
    uint64_t covering = 0, reach_ns = 0, width_ns = (uint64_t)bins->width_ns;
    uint32_t name = 0;
    for (uint32_t bin = bins->count; bin-- > 0;) {
        struct trc_timeline_cell *cell = &cells[bin];
        covering += (uint64_t)cell->covering;
        cell->busy_ns += covering * width_ns;
        offer(timeline->road, cell, name, TRC_MIN(reach_ns, width_ns));
        reach_ns -= TRC_MIN(reach_ns, width_ns);
        if (cell->reach_ns > reach_ns) {
            name = cell->reaching_name;
            reach_ns = cell->reach_ns;
        }
    }
}

static int compare_spans(const void *left, const void *right, void *road)
{
    const struct trc_sifted_span *a = left, *b = right;
    int order = TRC_COMPARE(trc_timeline_lane_of(a), trc_timeline_lane_of(b));
    order = order ? order : TRC_COMPARE(a->begin_ns, b->begin_ns);
    order = order ? order : TRC_COMPARE(a->end_ns, b->end_ns);
    order = order ? order : TRC_COMPARE(a->place, b->place);
    return order ? order
                 : trc_text_compare(trc_road_name(road, a->name), trc_road_name(road, b->name));
}

static void free_workers(struct trc_timeline *timeline)
{
    TRC_EACH(worker, &timeline->workers) {
        trc_bin_splitter_free(&worker->splitter);
        trc_sieve_free(&worker->longest);
    }
    trc_array_free(&timeline->workers);
    TRC_EACH(shares, &timeline->open)
        trc_array_free(&shares->all);
    trc_array_free(&timeline->open);
}

bool trc_timeline_finish(struct trc_timeline *timeline)
{
    struct trc_sieve *longest = &timeline->longest;
    /* The window can leave out a stream's last chunk of activities, and keep earlier ones. */
    for (uint32_t stream = 0; stream < timeline->open.count; stream++)
        if (timeline->open.items[stream].all.count &&
            !add_shares(timeline, &timeline->workers.items->splitter, stream, true))
            return false;
    TRC_EACH(worker, &timeline->workers)
        if (!trc_sieve_merge(longest, &worker->longest))
            return false;
    free_workers(timeline);
    if (longest->spans.count)
        qsort_r(longest->spans.items, longest->spans.count, sizeof *longest->spans.items,
                compare_spans, (void *)timeline->road);
    for (size_t lane = 0; lane < timeline->lanes.all.count; lane++)
        spread_activities(timeline, cells_of(timeline, lane));
    return true;
}

void trc_timeline_free(struct trc_timeline *timeline)
{
    free_workers(timeline);
    trc_lanes_free(&timeline->lanes);
    trc_array_free(&timeline->cells);
    trc_sieve_free(&timeline->longest);
}
