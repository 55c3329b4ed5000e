/* The road's window, and which chunks to read for it. */
#include "cmd/analysis/lookahead.h"
#include "cmd/analysis/road.h"
#include "format/finish.h"
#include "format/links.h"

static int64_t resolve(const struct trc_trace *trace, struct trc_moment moment, int64_t otherwise)
{
    if (!moment.given)
        return otherwise;
    return moment.before_end ? trace->duration_ns - moment.ns : moment.ns;
}

/* A chunk that starts at the window's end is needed too: it may end a span at that very moment. */
static struct trc_range range_in_window(const struct trc_road *road, uint32_t index)
{
    const struct trc_stream *stream = &road->trace.streams.items[index];
    struct trc_range range = {stream->first_chunk, stream->first_chunk + stream->chunk_count};
    if (!trc_road_keeps_stream(road, index) || road->from_ns >= road->to_ns)
        range.end = range.first;
    while (range.first < range.end && trc_chunk_cut_ns(&road->trace, range.first) < road->from_ns)
        range.first++;
    while (!stream->thread.holds_activities && range.end > range.first &&
           trc_chunk_earliest_ns(&road->trace, range.end - 1) > road->to_ns)
        range.end--;
    return range;
}

struct inspection {
    struct trc_trace *trace;
    TRC_ARRAY(uint32_t) chunks;
    TRC_ARRAY(struct trc_fetcher) fetchers;
    bool found_damage;
};

static void inspection_free(struct inspection *inspection)
{
    TRC_EACH(fetcher, &inspection->fetchers)
        trc_fetcher_free(fetcher);
    trc_array_free(&inspection->fetchers);
    trc_array_free(&inspection->chunks);
}

static bool add_to_inspection(struct inspection *inspection, uint32_t chunk)
{
    return inspection->trace->chunks.items[chunk].checked ||
           trc_array_push(&inspection->chunks, chunk);
}

/* An activity is in the chunk where it ends, which may be long after the window. */
static bool reaches_into_window(const struct trc_road *road, uint32_t chunk)
{
    int64_t earliest_ns = trc_chunk_earliest_ns(&road->trace, chunk);
    return earliest_ns <= road->to_ns ||
           earliest_ns - road->trace.chunks.items[chunk].chunk.reach_back_ns < road->to_ns;
}

/* Past the window, the lookahead reads the chunks in which the window's last spans end. */
static bool plan_stream(struct trc_road *road, struct trc_range range,
                        struct inspection *inspection)
{
    for (uint32_t chunk = range.first; chunk < range.end; chunk++)
        if (reaches_into_window(road, chunk) &&
            (!trc_array_push(&road->plan, chunk) || !add_to_inspection(inspection, chunk)))
            return false;
    const struct trc_located_chunk *chunks = road->trace.chunks.items;
    uint32_t open = range.first < range.end ? chunks[range.end - 1].survivors : 0;
    for (uint32_t chunk = range.end; open; chunk++) {
        uint32_t passing = trc_spans_passing_through(&chunks[chunk]);
        if (passing < open && !add_to_inspection(inspection, chunk))
            return false;
        open = TRC_MIN(open, passing);
    }
    return trc_array_push(&road->ranges, range);
}

static bool inspect_chunk(void *context, struct trc_job *job, struct trc_error *error)
{
    struct inspection *inspection = context;
    struct trc_trace *trace = inspection->trace;
    struct trc_located_chunk *located = &trace->chunks.items[inspection->chunks.items[job->number]];
    enum trc_read_status status =
        trc_fetch_frame(&inspection->fetchers.items[job->worker], trace, located, error);
    located->checked = true;
    located->damaged = status == TRC_READ_DAMAGED;
    if (located->damaged)
        __atomic_store_n(&inspection->found_damage, true, __ATOMIC_RELAXED);
    return status != TRC_READ_REFUSED;
}

/* Hashing costs a few percent of decoding. In return every later step knows all gaps beforehand,
 * and no sink has to take back what it has written. */
static bool make_plan(struct trc_road *road, struct trc_error *error)
{
    TRC_AUTO(inspection_free) struct inspection inspection = {.trace = &road->trace};
    if (!trc_array_resize(&inspection.fetchers, road->workers))
        return trc_out_of_memory(error);
    do {
        road->plan.count = road->ranges.count = inspection.chunks.count = 0;
        inspection.found_damage = false;
        for (uint32_t stream = 0; stream < road->trace.streams.count; stream++)
            if (!plan_stream(road, range_in_window(road, stream), &inspection))
                return trc_out_of_memory(error);
        if (!trc_run_jobs(inspection.chunks.count, road->workers, false, inspect_chunk, &inspection,
                          error) ||
            (inspection.found_damage && !trc_trace_drop_damaged(&road->trace, error)))
            return false;
    } while (inspection.found_damage);
    return true;
}

bool trc_road_reset_window(struct trc_road *road, struct trc_error *error)
{
    return trc_road_set_window(road, resolve(&road->trace, road->filter->from, INT64_MIN),
                               resolve(&road->trace, road->filter->to, INT64_MAX), error);
}

static bool run_whole(struct trc_road *road, const struct trc_sink *sink, struct trc_error *error)
{
    if (!trc_road_set_window(road, INT64_MIN, INT64_MAX, error))
        return false;
    size_t kept = 0;
    TRC_EACH(chunk, &road->plan)
        if (!sink->wants_only_marks || road->trace.chunks.items[*chunk].chunk.instants)
            road->plan.items[kept++] = *chunk;
    road->plan.count = kept;
    return trc_road_run(road, sink, error);
}

bool trc_road_run_with(struct trc_road *road, const struct trc_filter *filter,
                       const struct trc_sink *sink, struct trc_error *error)
{
    const struct trc_filter *own_filter = road->filter;
    struct trc_selection selection = road->selection;
    int64_t from_ns = road->from_ns, to_ns = road->to_ns;
    road->filter = filter;
    road->selection = (struct trc_selection){};
    bool is_done = trc_selection_prepare(&road->selection, filter, &road->trace, &road->entities)
                       ? run_whole(road, sink, error)
                       : trc_out_of_memory(error);
    trc_selection_free(&road->selection);
    road->filter = own_filter;
    road->selection = selection;
    return is_done && trc_road_set_window(road, from_ns, to_ns, error);
}

bool trc_road_set_window(struct trc_road *road, int64_t from_ns, int64_t to_ns,
                         struct trc_error *error)
{
    road->from_ns = from_ns;
    road->to_ns = to_ns;
    road->seen = 0;
    return make_plan(road, error);
}

int64_t trc_road_start_ns(const struct trc_road *road)
{
    return TRC_MIN(TRC_MAX(road->from_ns, 0), road->trace.duration_ns);
}

int64_t trc_road_end_ns(const struct trc_road *road)
{
    return TRC_MAX(TRC_MIN(road->to_ns, road->trace.duration_ns), trc_road_start_ns(road));
}

bool trc_road_keeps_recording(const struct trc_road *road, uint32_t recording)
{
    return road->selection.kept_recordings.items[recording];
}

bool trc_road_keeps_stream(const struct trc_road *road, uint32_t stream)
{
    return road->selection.kept_streams.items[stream];
}

struct trc_losses trc_road_losses(const struct trc_road *road)
{
    struct trc_losses sum = {};
    for (uint32_t stream = 0; stream < road->trace.streams.count; stream++) {
        const struct trc_losses *losses = &road->trace.streams.items[stream].thread.losses;
        if (!trc_road_keeps_stream(road, stream))
            continue;
        sum.dropped += losses->dropped;
        sum.unmatched_ends += losses->unmatched_ends;
        sum.shortened += losses->shortened;
        sum.misuses += losses->misuses;
        sum.missing_events += losses->missing_events;
    }
    return sum;
}
