#include "format/drain.h"

#include "format/cell.h"

/* Returns the entry's body, or NULL if there is no whole entry at `offset`. */
static const uint8_t *read_entry(const uint8_t *log, size_t log_size, size_t offset,
                                 struct trc_log_entry *entry)
{
    struct trc_cursor cursor = trc_cursor_of(log, log_size);
    trc_cursor_take(&cursor, offset);
    trc_cursor_copy(&cursor, entry, sizeof *entry);
    const uint8_t *body = trc_cursor_take(&cursor, entry->size);
    return cursor.failed ? NULL : body;
}

static bool add_attachment(struct trc_writer *writer, uint32_t part,
                           const struct trc_log_entry *entry, const uint8_t *body,
                           struct trc_error *error)
{
    Trc__Attachment attachment = TRC__ATTACHMENT__INIT;
    Trc__Entity entity = TRC__ENTITY__INIT;
    Trc__Link link = TRC__LINK__INIT;
    struct trc_cursor cursor = trc_cursor_of(body, entry->size);
    attachment.part = part;
    if (entry->kind == TRC_ENTRY_ENTITY) {
        struct trc_log_entity logged;
        trc_cursor_copy(&cursor, &logged, sizeof logged);
        entity.guid = logged.guid;
        entity.name = logged.name;
        entity.type = logged.type;
        attachment.body_case = TRC__ATTACHMENT__BODY_ENTITY;
        attachment.entity = &entity;
    } else {
        struct trc_log_link logged;
        trc_cursor_copy(&cursor, &logged, sizeof logged);
        link.from_guid = logged.from;
        link.to_guid = logged.to;
        link.kind = (Trc__LinkKind)logged.kind;
        link.label_plus_one = logged.label_plus_one;
        attachment.body_case = TRC__ATTACHMENT__BODY_LINK;
        attachment.link = &link;
    }
    return writer->header.is_summary || trc_writer_add_attachment(writer, &attachment, error);
}

int64_t trc_activity_duration(const struct trc_knots *knots, const struct trc_tick_line *end_line,
                              uint64_t begin, int64_t end_ns)
{
    int64_t number =
        (int64_t)TRC_MIN(begin & (TRC_BEGIN_IS_DURATION - 1), (uint64_t)TRC_MAX_TIME_NS);
    if (begin & TRC_BEGIN_IS_DURATION)
        return number;
    struct trc_tick_line line = *end_line;
    int64_t begin_ns = begin & TRC_BEGIN_IS_NS ? number : trc_ticks_to_ns(knots, &line, begin);
    return TRC_MAX(end_ns - begin_ns, 0);
}

bool trc_drain_labels(const uint8_t *log, size_t log_size, size_t *offset,
                      struct trc_writer *writer, struct trc_error *error)
{
    *offset = TRC_MAX(*offset, (size_t)TRC_FIRST_SITE * TRC_LOG_ALIGNMENT);
    struct trc_log_entry entry;
    for (const uint8_t *body; (body = read_entry(log, log_size, *offset, &entry));) {
        if ((entry.kind == TRC_ENTRY_ENTITY || entry.kind == TRC_ENTRY_LINK) &&
            !add_attachment(writer, (uint32_t)(*offset / TRC_LOG_ALIGNMENT), &entry, body, error))
            return false;
        *offset += trc_log_entry_size(entry.size);
        if (entry.kind == TRC_ENTRY_LABEL && entry.label == writer->label_count &&
            !trc_writer_add_label(writer, (struct trc_text){(const char *)body, entry.size}, error))
            return false;
    }
    return true;
}

struct trc_thread trc_drain_thread(const struct trc_knots *knots, const struct trc_live_slot *slot)
{
    struct trc_tick_line line = {};
    bool ended = slot->state == TRC_SLOT_ENDED;
    return (struct trc_thread){
        .index = slot->index,
        .revision = slot->revision,
        .tid = slot->tid,
        .ended = ended,
        .holds_activities = slot->holds_activities,
        .pthread = slot->pthread,
        .name = {slot->name, strnlen(slot->name, sizeof slot->name)},
        .start_ns = slot->start_ns > 0 && slot->start_ns < TRC_MAX_TIME_NS
                        ? slot->start_ns
                        : trc_ticks_to_ns(knots, &line, slot->start_ticks),
        .end_ns = ended ? trc_ticks_to_ns(knots, &line, slot->end_ticks) : 0,
        .losses = {.misuses = __atomic_load_n(&slot->misuses, __ATOMIC_RELAXED),
                   .dropped = __atomic_load_n(&slot->dropped, __ATOMIC_RELAXED),
                   .unmatched_ends = __atomic_load_n(&slot->unmatched_ends, __ATOMIC_RELAXED),
                   .shortened = __atomic_load_n(&slot->shortened, __ATOMIC_RELAXED) +
                                slot->shortened_in_chunks},
    };
}

void trc_backlog_add_spill(struct trc_backlog *backlog, const struct trc_live_slot *slot)
{
    if (backlog->end <= __atomic_load_n(&slot->spill_moved_to, __ATOMIC_ACQUIRE))
        backlog->spill_size = __atomic_load_n(&slot->spill_size, __ATOMIC_ACQUIRE);
    backlog->spill_size = TRC_MIN(backlog->spill_size, TRC_RING_START - TRC_SPILL_START);
}

static uint64_t site_key(const struct trc_drain *drain, uint32_t tag)
{
    return (uint64_t)drain->chunk_number << 32 | tag;
}

/* Looks a site up in the log, the first time that a chunk meets it. */
static bool learn_site(struct trc_drain *drain, uint32_t tag, struct trc_known_site *site)
{
    struct trc_log_entry entry;
    size_t offset = (size_t)(tag & TRC_SITE_MASK) * TRC_LOG_ALIGNMENT;
    const uint8_t *keys = read_entry(drain->log, drain->log_size, offset, &entry);
    size_t count = entry.size / sizeof(uint32_t);
    if (!keys || (tag & TRC_SITE_MASK) < TRC_FIRST_SITE || entry.kind > TRC_KIND_ANNOTATE ||
        entry.label >= TRC_MAX_LABELS || count > TRC_MAX_KEYS)
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t key;
        memcpy(&key, keys + i * sizeof key, sizeof key);
        drain->values[i] = (struct trc_value){.key = key >> 8, .type = (enum trc_type)(key & 0xff)};
        if (key >> 8 >= TRC_MAX_LABELS || (key & 0xff) > TRC_TYPE_ENTITY)
            return false;
    }
    if (entry.kind == TRC_KIND_COUNTER && (count != 1 || drain->values[0].type == TRC_TYPE_STRING))
        return false;
    if (entry.kind == TRC_KIND_ACTIVITY && (count < 2 || drain->values[0].type != TRC_TYPE_SIGNED ||
                                            drain->values[1].type != TRC_TYPE_UNSIGNED))
        return false;
    uint32_t shape = trc_builder_shape(drain->builder, (enum trc_kind)entry.kind, entry.label,
                                       drain->values, count);
    *site = (struct trc_known_site){site_key(drain, tag), entry.label, (uint16_t)shape,
                                    entry.kind == TRC_KIND_SPAN,
                                    entry.kind != TRC_KIND_SPAN ? TRC_OTHER_SITE
                                    : count                     ? TRC_SITE_WITH_VALUES
                                                                : TRC_PLAIN_SITE};
    return shape != TRC_NONE;
}

static inline void read_value(const struct trc_column_writer *column, struct trc_cursor *records,
                              struct trc_value *value)
{
    uint32_t size = 0;
    value->key = column->key;
    value->type = column->type;
    if (column->type == TRC_TYPE_STRING) {
        trc_cursor_copy(records, &size, sizeof size);
        value->text = trc_cursor_take(records, size);
    } else {
        trc_cursor_copy(records, &value->bits, sizeof value->bits);
    }
    value->size = records->failed ? 0 : size;
}

/* Into `drain->values`, or straight into their columns. */
static inline __attribute__((always_inline)) void
read_values(struct trc_drain *drain, uint32_t number, struct trc_cursor *records, bool into_columns)
{
    struct trc_builder *builder = drain->builder;
    const struct trc_shape *shape = &builder->shapes.items[number];
    for (size_t i = 0, count = shape->column_count; i < count; i++) {
        uint32_t column = builder->shape_columns.items[shape->first_column + i];
        struct trc_value value;
        read_value(&builder->columns.items[column], records,
                   into_columns ? &value : &drain->values[i]);
        if (into_columns)
            trc_builder_append_value(builder, column, &value);
    }
}

static void settle_open_spans(struct trc_drain *drain, struct trc_open_span *first,
                              const struct trc_open_span *top, const uint8_t *end)
{
    for (struct trc_open_span *span = first; span <= top; span++) {
        struct trc_cursor values =
            trc_cursor_of(span->source, (size_t)(end - (const uint8_t *)span->source));
        read_values(drain, span->shape, &values, false);
        trc_builder_settle(drain->builder, span, drain->values);
    }
}

/* The writer's hot loop. It takes begins and ends that this chunk has met before, and returns at
 * the first record that is anything else. */
static __attribute__((noinline)) void
encode_usual_records(struct trc_drain *drain, struct trc_cursor *cursor, struct trc_tick_line line)
{
    struct trc_builder *builder = drain->builder;
    struct trc_pen pen = trc_pen_take(builder);
    struct trc_cursor records = *cursor;
    size_t most_events = TRC_MAX_CHUNK_EVENTS;
    uint64_t chunk_key = site_key(drain, 0);
    while (records.left >= sizeof(struct trc_live_record) && pen.event_count < most_events) {
        const struct trc_live_record *record = (const struct trc_live_record *)records.at;
        const struct trc_known_site *site = &drain->sites[record->tag % TRC_COUNT_OF(drain->sites)];
        uint32_t is_begin = site->is_begin, shape = site->shape;
        if (TRC_UNLIKELY(
                site->tag_and_chunk != (chunk_key | record->tag) || site->form == TRC_OTHER_SITE ||
                !trc_tick_line_holds(&line, record->ticks) || !trc_pen_can_step(&pen, is_begin)))
            break;
        trc_cursor_take(&records, sizeof *record);
        const uint8_t *values = records.at;
        if (site->form == TRC_SITE_WITH_VALUES) {
            read_values(drain, shape, &records, true);
            if (TRC_UNLIKELY(records.failed))
                break;
            most_events = trc_builder_is_full(builder) ? 0 : most_events;
        }
        trc_pen_step(&pen, is_begin, shape, site->label, trc_tick_line_ns(&line, record->ticks),
                     values);
    }
    trc_pen_put_down(&pen);
    settle_open_spans(drain, trc_pen_first_unsettled(&pen), pen.top, records.at);
    *cursor = records;
}

static enum trc_stop encode_any_record(struct trc_drain *drain, struct trc_cursor *records,
                                       struct trc_tick_line *line, uint32_t lap_tag)
{
    struct trc_builder *builder = drain->builder;
    uint32_t depth = trc_stack_depth(builder->stack);
    const struct trc_live_record *record = trc_cursor_take(records, sizeof *record);
    if (!record || depth >= TRC_MAX_OPEN_SPANS ||
        ((record->tag & ~TRC_SITE_MASK) != lap_tag && !(record->tag & TRC_ANY_LAP)))
        return TRC_STOP_AT_DAMAGE;
    if ((record->tag & TRC_SITE_MASK) == TRC_SITE_WRAP)
        return TRC_STOP_AT_WRAP;
    /* Annotations have no time. */
    int64_t time_ns = record->ticks ? trc_ticks_to_ns(&drain->knots, line, record->ticks) : 0;
    struct trc_known_site *site = &drain->sites[record->tag % TRC_COUNT_OF(drain->sites)];
    if ((record->tag & TRC_SITE_MASK) == TRC_SITE_END) {
        *site = (struct trc_known_site){.tag_and_chunk = site_key(drain, record->tag)};
        if (depth)
            trc_builder_end(builder, time_ns);
        return TRC_STOP_AT_END;
    }
    if ((record->tag & TRC_SITE_MASK) == TRC_SITE_PARTIAL_END) {
        if (depth)
            trc_builder_add(builder, trc_builder_shape(builder, TRC_KIND_PARTIAL_END, 0, NULL, 0),
                            time_ns, NULL);
        return TRC_STOP_AT_END;
    }
    if (site->tag_and_chunk != site_key(drain, record->tag) &&
        !learn_site(drain, record->tag, site))
        return TRC_STOP_AT_DAMAGE;
    const struct trc_shape *shape = &builder->shapes.items[site->shape];
    read_values(drain, site->shape, records, false);
    if (records->failed)
        return TRC_STOP_AT_DAMAGE;
    if (shape->kind == TRC_KIND_ACTIVITY)
        drain->values[0].integer = trc_activity_duration(&drain->knots, line, drain->values[0].bits,
                                                         TRC_MAX(time_ns, builder->stack->time_ns));
    if (shape->kind == TRC_KIND_ANNOTATE && !depth)
        builder->shortened += shape->column_count;
    else
        trc_builder_add(builder, site->shape, time_ns, drain->values);
    return TRC_STOP_AT_END;
}

/* A guess, which spares a run of counters or activities the start of the hot loop for each. */
static bool may_be_usual(const struct trc_drain *drain, const struct trc_cursor *records)
{
    const struct trc_live_record *record = (const struct trc_live_record *)records->at;
    return records->left >= sizeof *record &&
           drain->sites[record->tag % TRC_COUNT_OF(drain->sites)].form != TRC_OTHER_SITE;
}

/* Encodes records of one lap, and leaves the cursor after the last. */
static enum trc_stop encode_records(struct trc_drain *drain, struct trc_cursor *records,
                                    uint32_t lap_tag)
{
    struct trc_tick_line line = {};
    enum trc_stop stop = TRC_STOP_AT_END;
    while (stop == TRC_STOP_AT_END) {
        if (may_be_usual(drain, records) && !trc_builder_is_full(drain->builder))
            encode_usual_records(drain, records, line);
        if (records->failed)
            return TRC_STOP_AT_DAMAGE;
        if (trc_builder_is_full(drain->builder))
            return TRC_STOP_WHEN_FULL;
        if (!records->left)
            break;
        stop = encode_any_record(drain, records, &line, lap_tag);
    }
    return stop;
}

struct trc_cursor trc_backlog_stretch(const struct trc_backlog *backlog)
{
    if (backlog->position >= backlog->end)
        return trc_cursor_of(backlog->unit + TRC_SPILL_START + backlog->spill_done,
                             backlog->spill_size - backlog->spill_done);
    size_t offset = TRC_MIN(trc_position_offset(backlog->position), TRC_RING_END);
    return trc_cursor_of(backlog->unit + offset,
                         TRC_MIN(backlog->end - backlog->position, TRC_RING_END - offset));
}

void trc_backlog_advance(struct trc_backlog *backlog, size_t left, enum trc_stop stop)
{
    size_t size = trc_backlog_stretch(backlog).left;
    bool is_spill = backlog->position >= backlog->end;
    if (stop == TRC_STOP_AT_DAMAGE || (stop == TRC_STOP_AT_WRAP && is_spill)) {
        backlog->is_damaged = true;
        backlog->position = backlog->end;
        backlog->spill_done = backlog->spill_size;
    } else if (is_spill) {
        backlog->spill_done += (uint32_t)(size - left);
    } else {
        backlog->position = stop == TRC_STOP_AT_WRAP ? trc_next_lap(backlog->position)
                                                     : backlog->position + size - left;
    }
}

static enum trc_stop encode_stretch(struct trc_drain *drain, struct trc_backlog *backlog)
{
    struct trc_cursor records = trc_backlog_stretch(backlog);
    enum trc_stop stop = records.left
                             ? encode_records(drain, &records, trc_lap_tag(backlog->position))
                             : TRC_STOP_AT_DAMAGE;
    trc_backlog_advance(backlog, records.left, stop);
    return stop;
}

bool trc_drain_chunk(struct trc_drain *drain, struct trc_backlog *backlog, struct trc_stack *stack,
                     uint64_t recording, struct trc_error *error)
{
    if (!drain->builder && !(drain->builder = trc_builder_create(0)))
        return trc_out_of_memory(error);
    struct trc_cursor first = trc_backlog_stretch(backlog);
    if (!stack->time_ns && !stack->events && first.left >= sizeof(struct trc_live_record))
        stack->time_ns = trc_ticks_to_ns(&drain->knots, &(struct trc_tick_line){},
                                         ((const struct trc_live_record *)first.at)->ticks);
    if (!trc_builder_start(drain->builder, stack, backlog->thread, error))
        return false;
    if (!++drain->chunk_number) {
        memset(drain->sites, 0, sizeof drain->sites);
        drain->chunk_number = 1;
    }
    while (!trc_backlog_is_empty(backlog) && encode_stretch(drain, backlog) != TRC_STOP_WHEN_FULL)
        continue;
    /* A position past the end tells a reader that the spill is in the chunk too. */
    drain->builder->chunk.live_position = backlog->position + (backlog->spill_done > 0);
    drain->builder->chunk.from_live_file = backlog->from_live_file;
    if (drain->builder->failed)
        return trc_out_of_memory(error);
    return !drain->builder->event_count || trc_builder_finish(drain->builder, recording, error);
}

struct trc_drain *trc_drain_create(void)
{
    return calloc(1, sizeof(struct trc_drain));
}

void trc_drain_destroy(struct trc_drain **drain)
{
    if (*drain)
        trc_builder_destroy(&(*drain)->builder);
    free(*drain);
    *drain = NULL;
}
