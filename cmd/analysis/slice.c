#include "cmd/analysis/slice.h"

#include "format/builder.h"
#include "format/hash.h"
#include "format/writer.h"

/* What a name of the trace is in the output. Each part holds for one recording or chunk. */
struct mapping {
    uint32_t recording_plus_one;
    uint32_t label;
    uint32_t chunk_number;
    uint32_t plain_shape;
};

struct slice {
    const struct trc_road *road;
    const char *output_name;
    struct trc_writer writer;
    struct trc_builder *builder;
    struct trc_stack stack;
    TRC_ARRAY(struct mapping) mappings;
    TRC_ARRAY(bool) is_kept;  /* by depth plus one, for the spans that are open */
    TRC_ARRAY(bool) is_named; /* by entity: a value that was kept names it */
    struct trc_value values[TRC_MAX_KEYS];

    uint32_t next_recording; /* those before it are started, and all but the last are finished */
    uint32_t last_recording; /* of those that are written */
    uint32_t latest_recording;
    const struct trc_recording *recording;
    struct trc_end end;
    const struct trc_stream *stream;
    uint32_t chunk_number;
    bool is_building;
    int64_t open_self_ns; /* of the innermost span that the last block left open */
    int64_t last_ns;      /* of the last event, kept or not */
    int64_t hidden_ns;    /* since the last event that was kept */
};

static void slice_free(struct slice *slice)
{
    trc_writer_free(&slice->writer);
    trc_builder_destroy(&slice->builder);
    trc_stack_free(&slice->stack);
    trc_array_free(&slice->mappings);
    trc_array_free(&slice->is_kept);
    trc_array_free(&slice->is_named);
}

/* Takes and gives a time on the recording's clock. */
static int64_t into_window(const struct slice *slice, int64_t time_ns)
{
    int64_t offset_ns = slice->recording->offset_ns;
    return TRC_MIN(TRC_MAX(time_ns + offset_ns, trc_road_start_ns(slice->road)),
                   trc_road_end_ns(slice->road)) -
           offset_ns;
}

/* The same slice of the same events has the same id, so that it counts once if given twice. */
static uint64_t slice_id(const struct slice *slice)
{
    const struct trc_road *road = slice->road;
    const struct trc_recording *recording = slice->recording;
    uint64_t offset = (uint64_t)recording->offset_ns;
    uint64_t parts[] = {recording->header.recording, (uint64_t)recording->end.end_ns,
                        trc_filter_fingerprint(road->filter),
                        road->from_ns != INT64_MIN ? (uint64_t)road->from_ns - offset : 1ULL << 63,
                        road->to_ns != INT64_MAX ? (uint64_t)road->to_ns - offset : 1ULL << 63};
    return trc_hash(parts, sizeof parts) | 1;
}

static bool add_threads(struct slice *slice, struct trc_error *error)
{
    const struct trc_recording *recording = slice->recording;
    for (uint32_t i = recording->first_stream;
         i < recording->first_stream + recording->stream_count; i++) {
        struct trc_thread thread = slice->road->trace.streams.items[i].thread;
        thread.ended = thread.ended && thread.end_ns <= slice->end.end_ns;
        thread.start_ns = into_window(slice, thread.start_ns);
        thread.end_ns = thread.ended ? into_window(slice, thread.end_ns) : 0;
        if (trc_road_keeps_stream(slice->road, i) &&
            !trc_writer_add_thread(&slice->writer, &thread, error))
            return false;
    }
    return true;
}

static bool start_recording(struct slice *slice, uint32_t index, struct trc_error *error)
{
    const struct trc_trace *trace = &slice->road->trace;
    const struct trc_recording *recording = slice->recording = &trace->recordings.items[index];
    struct trc_header header = recording->header;
    header.recording = slice_id(slice);
    header.start_ns = into_window(slice, header.start_ns);
    /* The recording that placed this one's boot on the timeline may be left out. */
    header.wall_ns = (int64_t)((uint64_t)trace->wall_ns + (uint64_t)recording->offset_ns);
    slice->end = recording->end;
    slice->end.end_ns = into_window(slice, recording->end.end_ns);
    slice->end.damaged = index == slice->last_recording && trc_trace_is_damaged(trace);
    if (slice->end.end_ns < recording->end.end_ns)
        slice->end.ending = TRC_ENDING_STOPPED;
    return trc_writer_start(&slice->writer, &header, error) && add_threads(slice, error);
}

static bool finish_chunk(struct slice *slice, struct trc_error *error)
{
    struct trc_builder *builder = slice->builder;
    if (!slice->is_building)
        return true;
    slice->is_building = false;
    return trc_builder_finish(builder, slice->writer.header.recording, error) &&
           trc_writer_add_chunk(&slice->writer, &builder->chunk, builder->frames.frame.items,
                                error);
}

static bool label_of(struct slice *slice, uint32_t name, uint32_t *label, struct trc_error *error)
{
    struct mapping *mapping = &slice->mappings.items[name];
    bool is_new = mapping->recording_plus_one != slice->next_recording;
    if (is_new)
        *mapping = (struct mapping){slice->next_recording, slice->writer.label_count, 0, 0};
    *label = mapping->label;
    return !is_new || trc_writer_add_label(&slice->writer, trc_road_name(slice->road, name), error);
}

/* With any redaction, an entity is written only if a kept value names it: its name may be the
 * secret. */
static bool keeps_entity(const struct slice *slice, uint32_t index)
{
    return slice->road->entities.items.items[index].process == slice->recording->process &&
           (!slice->road->filter->redact.patterns.count || slice->is_named.items[index]);
}

static bool add_entities(struct slice *slice, struct trc_error *error)
{
    const struct trc_entities *entities = &slice->road->entities;
    Trc__Attachment attachment = TRC__ATTACHMENT__INIT;
    Trc__Entity message = TRC__ENTITY__INIT;
    attachment.body_case = TRC__ATTACHMENT__BODY_ENTITY;
    attachment.entity = &message;
    for (; attachment.part < entities->items.count; attachment.part++) {
        const struct trc_entity *entity = &entities->items.items[attachment.part];
        message.guid = entity->guid;
        if (keeps_entity(slice, attachment.part) &&
            (!label_of(slice, entity->name, &message.name, error) ||
             !label_of(slice, entity->type, &message.type, error) ||
             !trc_writer_add_attachment(&slice->writer, &attachment, error)))
            return false;
    }
    return true;
}

static bool add_links(struct slice *slice, struct trc_error *error)
{
    const struct trc_entities *entities = &slice->road->entities;
    TRC_EACH(link, &entities->links) {
        if (!keeps_entity(slice, link->from) ||
            (link->to != TRC_NONE && !keeps_entity(slice, link->to)))
            continue;
        Trc__Attachment attachment = TRC__ATTACHMENT__INIT;
        Trc__Link message = TRC__LINK__INIT;
        attachment.part =
            (uint32_t)(entities->items.count + (size_t)(link - entities->links.items));
        attachment.body_case = TRC__ATTACHMENT__BODY_LINK;
        attachment.link = &message;
        message.from_guid = entities->items.items[link->from].guid;
        message.kind = (Trc__LinkKind)link->kind;
        message.to_guid = link->to == TRC_NONE ? 0 : entities->items.items[link->to].guid;
        if (link->to == TRC_NONE && !label_of(slice, link->label, &message.label_plus_one, error))
            return false;
        message.label_plus_one += link->to == TRC_NONE;
        if (!trc_writer_add_attachment(&slice->writer, &attachment, error))
            return false;
    }
    return true;
}

static bool finish_recording(struct slice *slice, bool more_follow, struct trc_error *error)
{
    bool is_kept = trc_road_keeps_recording(
        slice->road, (uint32_t)(slice->recording - slice->road->trace.recordings.items));
    return (!is_kept || (add_entities(slice, error) && add_links(slice, error))) &&
           trc_writer_finish(&slice->writer, &slice->end, more_follow, error);
}

/* The recordings with which the trace starts and ends are written even if the filter empties them,
 * so that the slice has the same times. */
static bool is_written(const struct slice *slice, uint32_t index)
{
    return trc_road_keeps_recording(slice->road, index) || !index ||
           index == slice->latest_recording;
}

static void choose_recordings(struct slice *slice)
{
    const struct trc_trace *trace = &slice->road->trace;
    for (uint32_t i = 0; i < trace->recordings.count; i++)
        if (trace->recordings.items[i].offset_ns + trace->recordings.items[i].end.end_ns ==
            trace->duration_ns)
            slice->latest_recording = i;
    for (uint32_t i = 0; i < trace->recordings.count; i++)
        if (is_written(slice, i))
            slice->last_recording = i;
}

/* Writes the recordings up to `index`, and leaves that one unfinished. */
static bool go_to_recording(struct slice *slice, uint32_t index, struct trc_error *error)
{
    for (; slice->next_recording <= index; slice->next_recording++) {
        if (!is_written(slice, slice->next_recording))
            continue;
        if ((slice->recording && !finish_recording(slice, true, error)) ||
            !start_recording(slice, slice->next_recording, error))
            return false;
    }
    return true;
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
    return go_to_recording(slice, stream->recording, error);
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
    struct mapping *mapping = &slice->mappings.items[span->name];
    enum trc_kind kind = block->holds_activities ? TRC_KIND_ACTIVITY : span->kind;
    bool is_plain = kind == TRC_KIND_SPAN && !span->first_value;
    if (is_plain && mapping->chunk_number == slice->chunk_number) {
        trc_builder_add(slice->builder, mapping->plain_shape, time_ns, NULL);
        return true;
    }
    uint32_t label;
    size_t count = 0;
    if (!label_of(slice, span->name, &label, error))
        return false;
    if (kind == TRC_KIND_ACTIVITY) {
        uint64_t owner = slice->road->trace.streams.items[span->owner].thread.index;
        slice->values[count++] =
            (struct trc_value){label, TRC_TYPE_SIGNED, .integer = span->self_ns};
        slice->values[count++] = (struct trc_value){
            label, TRC_TYPE_UNSIGNED, .bits = owner << 1 | !!(span->flags & TRC_SPAN_PARTIAL)};
    }
    TRC_EACH_VALUE(value, block, span) {
        uint32_t entity =
            value->type == TRC_TYPE_ENTITY
                ? trc_entities_find(&slice->road->entities, slice->recording->process, value->bits)
                : TRC_NONE;
        if (entity != TRC_NONE)
            slice->is_named.items[entity] = true;
        slice->values[count] = *value;
        uint32_t key = span->kind == TRC_KIND_COUNTER ? span->name : value->key;
        if (!label_of(slice, key, &slice->values[count++].key, error))
            return false;
    }
    uint32_t shape = trc_builder_shape(slice->builder, kind, label, slice->values, count);
    if (shape == TRC_NONE)
        return trc_out_of_memory(error);
    if (is_plain) {
        mapping->chunk_number = slice->chunk_number;
        mapping->plain_shape = shape;
    }
    trc_builder_add(slice->builder, shape, time_ns, slice->values);
    return true;
}

static bool add_event(struct slice *slice, const struct trc_block *block, uint32_t event,
                      struct trc_error *error)
{
    struct trc_builder *builder = slice->builder;
    const struct trc_span *span = &block->spans.items[trc_event_span(event)];
    int64_t time_ns = slice->last_ns - slice->recording->offset_ns;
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
    int64_t end_ns = into_window(slice, trc_stream_end_ns(&road->trace, slice->stream)) +
                     slice->recording->offset_ns;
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
    for (size_t i = 0; i < block->events.count; i++) {
        uint32_t event = block->events.items[i];
        const struct trc_span *span = &block->spans.items[trc_event_span(event)];
        int64_t hidden_ns = block->hidden_ns.count ? block->hidden_ns.items[i] : 0;
        bool was_in_kept_span = is_kept[span->depth + trc_event_is_end(event)];
        slice->hidden_ns +=
            was_in_kept_span ? hidden_ns : block->times_ns.items[i] - slice->last_ns;
        slice->last_ns = block->times_ns.items[i];
        is_kept[span->depth + 1] = !(span->flags & TRC_SPAN_LEFT_OUT);
        if (!is_kept[span->depth + 1] || (i >= implied && !slice->hidden_ns))
            continue;
        if (!add_event(slice, block, event, error))
            return false;
    }
    return true;
}

static bool take(void *context, const struct trc_block *block, struct trc_job *job,
                 struct trc_error *error)
{
    struct slice *slice = context;
    if (!trc_job_wait_turn(job))
        return false;
    return (go_to_stream(slice, block, error) && add_block(slice, block, job->number, error)) ||
           trc_fail_within(error, "%s: ", slice->output_name);
}

bool trc_write_slice(struct trc_road *road, int descriptor, const char *output_name,
                     struct trc_error *error)
{
    TRC_AUTO(slice_free)
    struct slice slice = {.road = road,
                          .output_name = output_name,
                          .writer = {.descriptor = descriptor},
                          .builder = calloc(1, sizeof *slice.builder)};
    if (!slice.builder || !trc_array_resize(&slice.is_named, road->entities.items.count) ||
        !trc_array_resize(&slice.mappings, road->trace.names.keys.count))
        return trc_out_of_memory(error);
    choose_recordings(&slice);
    struct trc_sink sink = {
        .context = &slice, .take = take, .wants_all_metadata = true, .keeps_entities = true};
    if (!trc_road_run(road, &sink, error))
        return false;
    return (finish_chunk(&slice, error) && go_to_recording(&slice, slice.last_recording, error) &&
            finish_recording(&slice, false, error)) ||
           trc_fail_within(error, "%s: ", output_name);
}
