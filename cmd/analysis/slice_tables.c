#include "cmd/analysis/slice_tables.h"

#include "cmd/analysis/mark_names.h"
#include "format/hash.h"

int64_t trc_slice_time(const struct trc_slice_tables *tables, int64_t time_ns)
{
    int64_t offset_ns = tables->recording->offset_ns;
    return TRC_MIN(TRC_MAX(time_ns + offset_ns, trc_road_start_ns(tables->road)),
                   trc_road_end_ns(tables->road)) -
           offset_ns;
}

/* The same slice of the same events has the same id, so that it counts once if given twice. */
static uint64_t slice_id(const struct trc_slice_tables *tables)
{
    const struct trc_road *road = tables->road;
    const struct trc_recording *recording = tables->recording;
    uint64_t offset = (uint64_t)recording->offset_ns;
    uint64_t parts[] = {recording->header.recording, (uint64_t)recording->end.end_ns,
                        trc_filter_fingerprint(road->filter),
                        road->from_ns != INT64_MIN ? (uint64_t)road->from_ns - offset : 1ULL << 63,
                        road->to_ns != INT64_MAX ? (uint64_t)road->to_ns - offset : 1ULL << 63};
    return trc_hash(parts, sizeof parts) | 1;
}

/* A summary's id follows from that of its events, so that readers of both count them once. */
static uint64_t new_id(const struct trc_slice_tables *tables)
{
    const struct trc_header *header = &tables->recording->header;
    if (!tables->summarises)
        return slice_id(tables);
    if (trc_filter_changes(tables->road->filter))
        return trc_summary_id(slice_id(tables));
    bool is_saved_summary = header->is_summary && header->recording == trc_summary_id(header->run);
    return is_saved_summary ? header->recording : trc_summary_id(header->recording);
}

static bool add_thread(struct trc_slice_tables *tables, const struct trc_stream *stream,
                       struct trc_error *error)
{
    struct trc_thread thread = stream->thread;
    thread.ended = thread.ended && thread.end_ns <= tables->end.end_ns;
    thread.start_ns = trc_slice_time(tables, thread.start_ns);
    thread.end_ns = thread.ended ? trc_slice_time(tables, thread.end_ns) : 0;
    return trc_writer_add_thread(&tables->writer, &thread, error);
}

static bool add_threads(struct trc_slice_tables *tables, struct trc_error *error)
{
    const struct trc_recording *recording = tables->recording;
    for (uint32_t i = recording->first_stream;
         i < recording->first_stream + recording->stream_count; i++)
        if (trc_road_keeps_stream(tables->road, i) &&
            !add_thread(tables, &tables->road->trace.streams.items[i], error))
            return false;
    return true;
}

/* The window leaves out the mark at its end, without which the last frame would not be whole. */
static uint64_t closing_frame(const struct trc_slice_tables *tables)
{
    const struct trc_road *road = tables->road;
    const struct trc_recording *recording = tables->recording;
    if (tables->summarises)
        return 0;
    if (road->closing_mark.frame && recording->process == road->closing_mark.process &&
        recording->offset_ns + recording->end.end_ns >= road->to_ns)
        return road->closing_mark.frame;
    return tables->end.end_ns == recording->end.end_ns ? recording->end.closing_frame : 0;
}

/* A reader looks for frames only in a trace that has their name. */
static bool name_closing_frame(struct trc_slice_tables *tables, struct trc_error *error)
{
    uint32_t name = trc_mark_names_of(&tables->road->trace).frame, label;
    return !tables->end.closing_frame || name == TRC_NONE ||
           trc_slice_label(tables, name, &label, error);
}

static bool start_recording(struct trc_slice_tables *tables, uint32_t index,
                            struct trc_error *error)
{
    const struct trc_trace *trace = &tables->road->trace;
    const struct trc_recording *recording = tables->recording = &trace->recordings.items[index];
    struct trc_header header = recording->header;
    header.recording = new_id(tables);
    header.is_summary |= tables->summarises;
    header.start_ns = trc_slice_time(tables, header.start_ns);
    /* The recording that placed this one's boot on the timeline may be left out. */
    header.wall_ns = (int64_t)((uint64_t)trace->wall_ns + (uint64_t)recording->offset_ns -
                               (uint64_t)header.shift_ns);
    tables->end = recording->end;
    tables->end.end_ns = trc_slice_time(tables, recording->end.end_ns);
    tables->end.damaged = index == tables->last_recording && trc_trace_is_damaged(trace);
    tables->end.closing_frame = closing_frame(tables);
    if (tables->end.end_ns < recording->end.end_ns)
        tables->end.ending = TRC_ENDING_STOPPED;
    return trc_writer_start(&tables->writer, &header, error) && add_threads(tables, error);
}

bool trc_slice_label(struct trc_slice_tables *tables, uint32_t name, uint32_t *label,
                     struct trc_error *error)
{
    struct trc_slice_label *mapping = &tables->labels.items[name];
    bool is_new = mapping->recording_plus_one != tables->next_recording;
    if (is_new)
        *mapping = (struct trc_slice_label){tables->next_recording, tables->writer.label_count};
    *label = mapping->label;
    return !is_new ||
           trc_writer_add_label(&tables->writer, trc_road_name(tables->road, name), error);
}

static bool label_readings(struct trc_slice_tables *tables, struct trc_readings *readings,
                           struct trc_error *error)
{
    for (size_t i = 0; readings && i < readings->count; i++)
        if (!trc_slice_label(tables, readings->items[i].key, &readings->items[i].key, error))
            return false;
    return true;
}

bool trc_slice_add_timer(struct trc_slice_tables *tables, struct trc_summary_writer *timers,
                         struct trc_timer timer, struct trc_error *error)
{
    const struct trc_stream *stream = &tables->road->trace.streams.items[timer.stream];
    if (!trc_slice_go_to(tables, stream->recording, error) ||
        !trc_slice_label(tables, timer.name, &timer.name, error) ||
        !label_readings(tables, timer.readings, error))
        return false;
    struct trc_gauge gauge;
    timer.stream = stream->thread.index;
    if (timer.gauge) {
        gauge = *timer.gauge;
        gauge.last_order.time_ns -= tables->recording->offset_ns;
        timer.gauge = &gauge;
    }
    return trc_summary_writer_add(timers, &timer, tables->end.end_ns, error);
}

/* With any redaction, an entity is written only if a kept value names it: its name may be the
 * secret. */
static bool keeps_entity(const struct trc_slice_tables *tables, uint32_t index)
{
    return !tables->road->filter->redact.patterns.count || tables->is_named.items[index];
}

static bool add_entity(struct trc_slice_tables *tables, uint32_t part, struct trc_error *error)
{
    const struct trc_entity *entity = &tables->road->entities.items.items[part];
    if (!keeps_entity(tables, part))
        return true;
    Trc__Entity message = TRC__ENTITY__INIT;
    message.guid = entity->guid;
    Trc__Attachment attachment = TRC__ATTACHMENT__INIT;
    attachment.part = part;
    attachment.body_case = TRC__ATTACHMENT__BODY_ENTITY;
    attachment.entity = &message;
    return trc_slice_label(tables, entity->name, &message.name, error) &&
           trc_slice_label(tables, entity->type, &message.type, error) &&
           trc_writer_add_attachment(&tables->writer, &attachment, error);
}

static bool add_link(struct trc_slice_tables *tables, uint32_t part, struct trc_error *error)
{
    const struct trc_entities *entities = &tables->road->entities;
    const struct trc_entity_link *link = &entities->links.items[part - entities->items.count];
    bool leads_to_label = link->to == TRC_NONE;
    if (!keeps_entity(tables, link->from) || (!leads_to_label && !keeps_entity(tables, link->to)))
        return true;
    uint32_t label = 0;
    if (leads_to_label && !trc_slice_label(tables, link->label, &label, error))
        return false;
    Trc__Link message = TRC__LINK__INIT;
    message.from_guid = entities->items.items[link->from].guid;
    message.kind = (Trc__LinkKind)link->kind;
    message.to_guid = leads_to_label ? 0 : entities->items.items[link->to].guid;
    message.label_plus_one = leads_to_label ? label + 1 : 0;
    Trc__Attachment attachment = TRC__ATTACHMENT__INIT;
    attachment.part = part;
    attachment.body_case = TRC__ATTACHMENT__BODY_LINK;
    attachment.link = &message;
    return trc_writer_add_attachment(&tables->writer, &attachment, error);
}

static bool add_attachments(struct trc_slice_tables *tables, struct trc_error *error)
{
    size_t entity_count = tables->road->entities.items.count;
    for (uint32_t part = tables->first_parts.items[tables->recording->process]; part != TRC_NONE;
         part = tables->next_parts.items[part])
        if (!(part < entity_count ? add_entity : add_link)(tables, part, error))
            return false;
    return true;
}

static bool finish_recording(struct trc_slice_tables *tables, bool more_follow,
                             struct trc_error *error)
{
    bool is_kept = trc_road_keeps_recording(
        tables->road, (uint32_t)(tables->recording - tables->road->trace.recordings.items));
    return trc_summary_writer_flush(&tables->timers, error) &&
           (!is_kept || tables->writer.header.is_summary || add_attachments(tables, error)) &&
           name_closing_frame(tables, error) &&
           trc_writer_finish(&tables->writer, &tables->end, more_follow, error);
}

/* The recordings with which the trace starts and ends are written even if the filter empties them,
 * so that the slice has the same times. */
static bool is_written(const struct trc_slice_tables *tables, uint32_t index)
{
    return trc_road_keeps_recording(tables->road, index) || index == tables->earliest_recording ||
           index == tables->latest_recording;
}

static void choose_recordings(struct trc_slice_tables *tables)
{
    const struct trc_trace *trace = &tables->road->trace;
    for (uint32_t i = (uint32_t)trace->recordings.count; i-- > 0;) {
        const struct trc_recording *recording = &trace->recordings.items[i];
        if (recording->is_superseded)
            continue;
        if (recording->offset_ns + recording->header.start_ns == 0)
            tables->earliest_recording = i;
        if (recording->offset_ns + recording->end.end_ns == trace->duration_ns)
            tables->latest_recording = TRC_MAX(tables->latest_recording, i);
    }
    for (uint32_t i = 0; i < trace->recordings.count; i++)
        if (is_written(tables, i))
            tables->last_recording = i;
}

/* So that each of thousands of ranks does not look through the entities of all. */
static bool chain_parts_by_process(struct trc_slice_tables *tables)
{
    const struct trc_entities *entities = &tables->road->entities;
    size_t entity_count = entities->items.count;
    if (!trc_array_resize(&tables->first_parts, tables->road->trace.recordings.count) ||
        !trc_array_resize(&tables->next_parts, entity_count + entities->links.count))
        return false;
    TRC_EACH(first, &tables->first_parts)
        *first = TRC_NONE;
    for (uint32_t part = (uint32_t)tables->next_parts.count; part-- > 0;) {
        uint32_t entity =
            part < entity_count ? part : entities->links.items[part - entity_count].from;
        uint32_t *first = &tables->first_parts.items[entities->items.items[entity].process];
        tables->next_parts.items[part] = *first;
        *first = part;
    }
    return true;
}

bool trc_slice_go_to(struct trc_slice_tables *tables, uint32_t index, struct trc_error *error)
{
    for (; tables->next_recording <= index; tables->next_recording++) {
        if (!is_written(tables, tables->next_recording))
            continue;
        if ((tables->recording && !finish_recording(tables, true, error)) ||
            !start_recording(tables, tables->next_recording, error))
            return false;
    }
    return true;
}

bool trc_slice_tables_start(struct trc_slice_tables *tables)
{
    choose_recordings(tables);
    tables->timers.writer = &tables->writer;
    return trc_array_resize(&tables->labels, tables->road->trace.names.keys.count) &&
           trc_array_resize(&tables->is_named, tables->road->entities.items.count) &&
           chain_parts_by_process(tables);
}

void trc_slice_note_value(struct trc_slice_tables *tables, const struct trc_value *value)
{
    uint32_t entity =
        value->type == TRC_TYPE_ENTITY
            ? trc_entities_find(&tables->road->entities, tables->recording->process, value->bits)
            : TRC_NONE;
    if (entity != TRC_NONE)
        tables->is_named.items[entity] = true;
}

bool trc_slice_tables_finish(struct trc_slice_tables *tables, struct trc_error *error)
{
    return trc_slice_go_to(tables, tables->last_recording, error) &&
           finish_recording(tables, false, error);
}

void trc_slice_tables_free(struct trc_slice_tables *tables)
{
    trc_writer_free(&tables->writer);
    trc_summary_writer_free(&tables->timers);
    trc_array_free(&tables->labels);
    trc_array_free(&tables->is_named);
    trc_array_free(&tables->first_parts);
    trc_array_free(&tables->next_parts);
}
