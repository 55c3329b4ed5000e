#include "cmd/analysis/slice.h"

#include "cmd/analysis/slice_tables.h"
#include "format/builder.h"

/* The shape of a span with no metadata, by its name. */
struct plain_shape {
    uint32_t chunk_number; /* for which it holds */
    uint32_t shape;
    uint32_t label;
};

struct slice {
    const struct trc_road *road;
    const char *output_name;
    struct trc_slice_tables tables;
    struct trc_builder *builder;
    struct trc_stack stack;
    TRC_ARRAY(struct plain_shape) plain_shapes;
    TRC_ARRAY(bool) is_kept; /* by depth plus one, for the spans that are open */
    struct trc_value values[TRC_MAX_KEYS];

    const struct trc_stream *stream;
    uint32_t chunk_number;
    bool is_building;
    int64_t open_self_ns; /* of the innermost span that the last block left open */
    int64_t last_ns;      /* of the last event, kept or not */
    int64_t hidden_ns;    /* since the last event that was kept */
};

static void slice_free(struct slice *slice)
{
    trc_slice_tables_free(&slice->tables);
    trc_builder_destroy(&slice->builder);
    trc_stack_free(&slice->stack);
    trc_array_free(&slice->plain_shapes);
    trc_array_free(&slice->is_kept);
}

static bool finish_chunk(struct slice *slice, struct trc_error *error)
{
    struct trc_builder *builder = slice->builder;
    if (!slice->is_building)
        return true;
    slice->is_building = false;
    return trc_builder_finish(builder, slice->tables.writer.header.recording, error) &&
           trc_writer_add_chunk(&slice->tables.writer, &builder->chunk, builder->frames.frame.items,
                                error);
}

static bool go_to_stream(struct slice *slice, const struct trc_block *block,
                         struct trc_error *error)
{
    const struct trc_stream *stream = &slice->road->trace.streams.items[block->stream];
    if (stream == slice->stream)
        return true;
    if (!finish_chunk(slice, error))
        return false;
    slice->stream = stream;
    slice->last_ns = block->start_ns;
    slice->hidden_ns = 0;
    trc_stack_reset(&slice->stack);
    return trc_slice_go_to(&slice->tables, stream->recording, error);
}

static bool start_chunk(struct slice *slice, int64_t time_ns, struct trc_error *error)
{
    if (!finish_chunk(slice, error))
        return false;
    if (!slice->stack.events)
        slice->stack.time_ns = time_ns;
    slice->chunk_number++;
    slice->is_building = true;
    return trc_builder_start(slice->builder, &slice->stack, slice->stream->thread.index, error);
}

static bool add_begin(struct slice *slice, const struct trc_block *block,
                      const struct trc_span *span, int64_t time_ns, struct trc_error *error)
{
    struct plain_shape *plain = &slice->plain_shapes.items[span->name];
    enum trc_kind kind = block->holds_activities ? TRC_KIND_ACTIVITY : span->kind;
    bool is_plain = kind == TRC_KIND_SPAN && !span->first_value;
    if (is_plain && plain->chunk_number == slice->chunk_number) {
        trc_builder_add(slice->builder, plain->shape, time_ns, NULL);
        return true;
    }
    uint32_t label;
    size_t count = 0;
    if (!trc_slice_label(&slice->tables, span->name, &label, error))
        return false;
    if (kind == TRC_KIND_ACTIVITY) {
        uint64_t owner = slice->road->trace.streams.items[span->owner].thread.index;
        slice->values[count++] =
            (struct trc_value){label, TRC_TYPE_SIGNED, .integer = span->self_ns};
        slice->values[count++] = (struct trc_value){
            label, TRC_TYPE_UNSIGNED, .bits = owner << 1 | !!(span->flags & TRC_SPAN_PARTIAL)};
    }
    TRC_EACH_VALUE(value, block, span) {
        trc_slice_note_value(&slice->tables, value);
        slice->values[count] = *value;
        uint32_t key = span->kind == TRC_KIND_COUNTER && !count ? span->name : value->key;
        if (!trc_slice_label(&slice->tables, key, &slice->values[count++].key, error))
            return false;
    }
    uint32_t shape = trc_builder_shape(slice->builder, kind, label, slice->values, count);
    if (shape == TRC_NONE)
        return trc_out_of_memory(error);
    if (is_plain)
        *plain = (struct plain_shape){slice->chunk_number, shape, label};
    trc_builder_add(slice->builder, shape, time_ns, slice->values);
    return true;
}

static bool add_event(struct slice *slice, const struct trc_block *block, uint32_t event,
                      struct trc_error *error)
{
    struct trc_builder *builder = slice->builder;
    const struct trc_span *span = &block->spans.items[trc_event_span(event)];
    int64_t time_ns = slice->last_ns - slice->tables.recording->offset_ns;
    if ((!slice->is_building || trc_builder_is_full(builder)) &&
        !start_chunk(slice, time_ns, error))
        return false;
    if (slice->hidden_ns && trc_stack_depth(&slice->stack))
        trc_builder_hide(builder, slice->hidden_ns);
    slice->hidden_ns = 0;
    if (!trc_event_is_end(event) || block->holds_activities)
        return add_begin(slice, block, span, time_ns, error);
    if (!trc_stack_depth(&slice->stack))
        return true; /* only a file that contradicts itself has an end without its begin */
    if (span->flags & TRC_SPAN_PARTIAL)
        trc_builder_add(builder, trc_builder_shape(builder, TRC_KIND_PARTIAL_END, 0, NULL, 0),
                        time_ns, NULL);
    else
        trc_builder_end(builder, time_ns);
    return true;
}

/* Spans that last to the stream's end stay open in the slice, where `trc info` shows them, and a
 * reader ends them again at the same time. Returns the first of the events that this makes
 * needless. */
static size_t first_implied_end(const struct slice *slice, const struct trc_block *block,
                                size_t job)
{
    const struct trc_road *road = slice->road;
    size_t first = block->events.count;
    if (block->holds_activities ||
        road->plan.items[job] + 1 != road->ranges.items[block->stream].end)
        return first;
    int64_t end_ns =
        trc_slice_time(&slice->tables, trc_stream_end_ns(&road->trace, slice->stream)) +
        slice->tables.recording->offset_ns;
    for (; first && block->times_ns.items[first - 1] == end_ns; first--) {
        uint32_t event = block->events.items[first - 1];
        uint8_t flags = block->spans.items[trc_event_span(event)].flags;
        if (!(flags & TRC_SPAN_LEFT_OUT) && !(trc_event_is_end(event) && flags & TRC_SPAN_PARTIAL))
            break;
    }
    return first;
}

/* Of the time of lost chunks, the span around them knows how much was its own. */
static void bridge_gap(struct slice *slice, const struct trc_block *block)
{
    int64_t gap_ns = block->start_ns - slice->last_ns,
            self_ns = block->start_self_ns - slice->open_self_ns;
    size_t depth = 0;
    while (depth < block->spans.count && block->spans.items[depth].flags & TRC_SPAN_BEGAN_EARLIER)
        depth++;
    slice->hidden_ns +=
        gap_ns - (slice->is_kept.items[depth] ? TRC_MIN(TRC_MAX(self_ns, 0), gap_ns) : 0);
    slice->last_ns = block->start_ns;
}

static inline const struct trc_span *span_of(const struct trc_block *block, size_t event)
{
    return &block->spans.items[trc_event_span(block->events.items[event])];
}

static inline bool is_usual(const struct trc_span *span)
{
    return !(span->kind | span->flags | span->first_value);
}

/* The hot loop. From event `first`, and not past `end`, it takes the begins and ends of kept spans
 * that have no metadata, follow no hidden time, and whose shapes the chunk has. Returns where it
 * stopped. */
static __attribute__((noinline)) size_t add_usual_events(struct slice *slice,
                                                         const struct trc_block *block,
                                                         size_t first, size_t end)
{
    if (!slice->is_building || slice->hidden_ns || trc_builder_is_full(slice->builder))
        return first;
    struct trc_pen pen = trc_pen_take(slice->builder);
    const struct trc_open_span *outside = slice->stack.spans.items;
    int64_t offset_ns = slice->tables.recording->offset_ns;
    bool *is_kept = slice->is_kept.items;
    size_t i = first;
    for (end = TRC_MIN(end, first + TRC_MAX_CHUNK_EVENTS - pen.event_count); i < end; i++) {
        const struct trc_span *span = span_of(block, i);
        struct plain_shape plain = slice->plain_shapes.items[span->name];
        uint32_t is_begin = !trc_event_is_end(block->events.items[i]);
        bool follows_hidden = !is_kept[span->depth + 1 - is_begin] & (pen.top != outside);
        if (TRC_UNLIKELY(!is_usual(span) || follows_hidden ||
                         plain.chunk_number != slice->chunk_number ||
                         !trc_pen_can_step(&pen, is_begin)))
            break;
        is_kept[span->depth + 1] = true;
        trc_pen_step(&pen, is_begin, plain.shape, plain.label, block->times_ns.items[i] - offset_ns,
                     span);
    }
    trc_pen_put_down(&pen);
    for (struct trc_open_span *open = trc_pen_first_unsettled(&pen); open <= pen.top; open++)
        trc_builder_settle(slice->builder, open, NULL);
    if (i > first)
        slice->last_ns = block->times_ns.items[i - 1];
    return i;
}

/* An event from `implied` on is written only for the hidden time before it. */
static bool add_any_event(struct slice *slice, const struct trc_block *block, size_t index,
                          size_t implied, struct trc_error *error)
{
    bool *is_kept = slice->is_kept.items;
    uint32_t event = block->events.items[index];
    const struct trc_span *span = &block->spans.items[trc_event_span(event)];
    int64_t hidden_ns = block->hidden_ns.count ? block->hidden_ns.items[index] : 0;
    bool was_in_kept_span = is_kept[span->depth + trc_event_is_end(event)];
    slice->hidden_ns +=
        was_in_kept_span ? hidden_ns : block->times_ns.items[index] - slice->last_ns;
    slice->last_ns = block->times_ns.items[index];
    is_kept[span->depth + 1] = !(span->flags & TRC_SPAN_LEFT_OUT);
    return !is_kept[span->depth + 1] || (index >= implied && !slice->hidden_ns) ||
           add_event(slice, block, event, error);
}

static bool add_block(struct slice *slice, const struct trc_block *block, size_t job,
                      struct trc_error *error)
{
    if (!trc_array_reserve(&slice->is_kept, block->spans.count + 2))
        return trc_out_of_memory(error);
    bool *is_kept = slice->is_kept.items;
    is_kept[0] = is_kept[1] = false;
    for (size_t i = 0;
         i < block->spans.count && block->spans.items[i].flags & TRC_SPAN_BEGAN_EARLIER; i++)
        is_kept[i + 1] = !(block->spans.items[i].flags & TRC_SPAN_LEFT_OUT);
    if (block->start_ns > slice->last_ns)
        bridge_gap(slice, block);
    slice->open_self_ns =
        block->open.count ? block->spans.items[*trc_array_last(&block->open)].self_ns : 0;
    size_t implied = first_implied_end(slice, block, job);
    bool may_be_usual = !block->holds_activities && !block->hidden_ns.count;
    for (size_t i = 0; i < block->events.count; i++) {
        if (may_be_usual && is_usual(span_of(block, i)))
            i = add_usual_events(slice, block, i, implied);
        if (i < block->events.count && !add_any_event(slice, block, i, implied, error))
            return false;
    }
    return true;
}

static bool add_timers(struct slice *slice, const struct trc_block *block, struct trc_error *error)
{
    TRC_EACH(timer, &block->timers)
        if (!trc_slice_add_timer(&slice->tables, &slice->tables.timers, *timer, error))
            return false;
    return true;
}

static bool take(void *context, const struct trc_block *block, struct trc_job *job,
                 struct trc_error *error)
{
    struct slice *slice = context;
    if (!trc_job_wait_turn(job))
        return false;
    return (go_to_stream(slice, block, error) && add_timers(slice, block, error) &&
            add_block(slice, block, job->number, error)) ||
           trc_fail_within(error, "%s: ", slice->output_name);
}

bool trc_write_slice(struct trc_road *road, int descriptor, const char *output_name,
                     struct trc_error *error)
{
    TRC_AUTO(slice_free)
    struct slice slice = {.road = road,
                          .output_name = output_name,
                          .tables = {.road = road, .writer = {.descriptor = descriptor}},
                          .builder = trc_builder_create(0)};
    if (!slice.builder || !trc_slice_tables_start(&slice.tables) ||
        !trc_array_resize(&slice.plain_shapes, road->trace.names.keys.count))
        return trc_out_of_memory(error);
    struct trc_sink sink = {.context = &slice,
                            .take = take,
                            .wants_all_metadata = true,
                            .keeps_entities = true,
                            .takes_summaries = true};
    if (!trc_road_run(road, &sink, error))
        return false;
    return (finish_chunk(&slice, error) && trc_slice_tables_finish(&slice.tables, error)) ||
           trc_fail_within(error, "%s: ", output_name);
}
