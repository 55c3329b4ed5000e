#include "cmd/analysis/lanes.h"

static int compare_events(const void *left, const void *right)
{
    const struct trc_lane *a = left, *b = right;
    return a->events != b->events ? TRC_COMPARE(b->events, a->events)
                                  : TRC_COMPARE(a->stream, b->stream);
}

static int compare_streams(const void *left, const void *right)
{
    const struct trc_lane *a = left, *b = right;
    return TRC_COMPARE(a->stream, b->stream);
}

/* Meanwhile `by_stream` holds each stream's number in `owners`. */
static bool find_owners(struct trc_lanes *lanes, const struct trc_road *road,
                        struct trc_intern *owners)
{
    const struct trc_trace *trace = &road->trace;
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        const struct trc_stream *stream = &trace->streams.items[i];
        struct trc_range range = road->ranges.items[i];
        if (!trc_road_keeps_stream(road, i) || range.first >= range.end ||
            trace->recordings.items[stream->recording].header.is_summary)
            continue;
        bool is_process = stream->thread.holds_activities;
        uint32_t owner[] = {is_process,
                            is_process ? trc_trace_process_of(trace, i) : stream->identity};
        uint32_t number = lanes->by_stream.items[i] = trc_intern_add(owners, TRC_KEY(owner));
        if (number == TRC_NONE ||
            (number == lanes->all.count && !trc_array_push(&lanes->all, (struct trc_lane){i, 0})))
            return false;
        for (uint32_t chunk = 0; chunk < stream->chunk_count; chunk++)
            lanes->all.items[number].events +=
                trace->chunks.items[stream->first_chunk + chunk].chunk.events;
    }
    return true;
}

static bool share_a_lane(struct trc_lanes *lanes)
{
    TRC_ARRAY(uint32_t) from_last = {}; /* by owner: how far its lane is from the shared one */
    if (!trc_array_resize(&from_last, lanes->all.count))
        return false;
    trc_array_sort(&lanes->all, compare_events);
    lanes->sharing = lanes->all.count - (TRC_MAX_LANES - 1);
    lanes->all.count = TRC_MAX_LANES;
    trc_array_last(&lanes->all)->stream = TRC_NONE;
    trc_array_sort(&lanes->all, compare_streams);
    for (uint32_t i = 0; i < TRC_MAX_LANES - 1; i++)
        from_last.items[lanes->by_stream.items[lanes->all.items[i].stream]] = TRC_MAX_LANES - 1 - i;
    TRC_EACH(lane, &lanes->by_stream)
        *lane = TRC_MAX_LANES - 1 - from_last.items[*lane];
    trc_array_free(&from_last);
    return true;
}

bool trc_lanes_assign(struct trc_lanes *lanes, const struct trc_road *road)
{
    TRC_AUTO(trc_intern_free) struct trc_intern owners = {};
    return trc_array_resize(&lanes->by_stream, road->trace.streams.count) &&
           find_owners(lanes, road, &owners) &&
           (lanes->all.count <= TRC_MAX_LANES || share_a_lane(lanes));
}

void trc_lanes_free(struct trc_lanes *lanes)
{
    trc_array_free(&lanes->all);
    trc_array_free(&lanes->by_stream);
}
