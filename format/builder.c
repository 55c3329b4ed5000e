#include "format/builder.h"

#include "format/hash.h"
#include "format/records.h"

enum {
    /* So a chunk is full before it has more shapes than a context can name. */
    SHAPE_WEIGHT = 32,
    COLUMN_WEIGHT = 128,
    EVENTS_FOR_A_MARK = 64, /* with fewer, the copy would add much to the size */
    /* A column that once took a long string gives the memory back. */
    MAX_SPARE_CAPACITY = 256 << 10,
};

struct trc_builder *trc_builder_create(int level)
{
    struct trc_builder *builder = calloc(1, sizeof *builder);
    if (builder)
        builder->frames.level = level;
    return builder;
}

static void empty_columns(struct trc_builder *builder)
{
    size_t capacity = 0;
    TRC_EACH(column, &builder->columns) {
        column->values.count = column->strings.count = 0;
        capacity += column->strings.capacity;
        if (capacity > MAX_SPARE_CAPACITY)
            trc_buffer_free(&column->strings);
    }
    trc_intern_clear(&builder->column_numbers);
    if (builder->strings.is_used)
        memset(&builder->strings, 0, sizeof builder->strings);
}

static void forget_chunk(struct trc_builder *builder)
{
    for (size_t i = 0; i < TRC_CONTEXT_COUNT; i++)
        if (builder->context_sizes[i])
            memset(builder->known_symbols[i], 0, sizeof builder->known_symbols[i]);
    memset(builder->context_sizes, 0, sizeof builder->context_sizes);
    builder->event_count = builder->rest_count = builder->weight = builder->hidden_count = 0;
    builder->annotation_count = builder->marks.count = 0;
    builder->last_mark_ns = 0;
    builder->open_ends_ns.count = builder->open_values.count = 0;
    builder->shapes.count = builder->shape_columns.count = 0;
    builder->shape_indexes.count = builder->hidden.count = 0;
    trc_arena_reset(&builder->open_texts);
    trc_intern_clear(&builder->shape_numbers);
    empty_columns(builder);
}

static void note_label(struct trc_builder *builder, uint32_t label)
{
    builder->chunk.label_count = TRC_MAX(builder->chunk.label_count, label + 1);
}

bool trc_builder_start(struct trc_builder *builder, struct trc_stack *stack, uint32_t thread,
                       struct trc_error *error)
{
    forget_chunk(builder);
    uint32_t depth = trc_stack_depth(stack);
    if (!trc_array_resize(&stack->spans, depth + 1) ||
        !trc_array_resize(&builder->open_labels, depth) ||
        !trc_array_resize(&builder->open_gaps_ns, depth) ||
        !trc_array_resize(&builder->open_self_ns, depth))
        return trc_out_of_memory(error);
    builder->stack = stack;
    builder->chunk = (struct trc_chunk){.thread = thread,
                                        .first_event = stack->events,
                                        .start_ns = stack->time_ns,
                                        .open_before = depth,
                                        .open_least = depth};
    stack->spans.items[0].shape = TRC_OUTER_CONTEXT;
    for (uint32_t i = 0; i < depth; i++) {
        struct trc_open_span *span = &stack->spans.items[i + 1];
        int64_t next_ns = i + 1 < depth ? span[1].begin_ns : stack->time_ns;
        span->shape = TRC_OUTER_CONTEXT;
        note_label(builder, span->label);
        builder->open_labels.items[i] = span->label;
        builder->open_gaps_ns.items[i] = (uint64_t)(next_ns - span->begin_ns);
        builder->open_self_ns.items[i] = (uint64_t)span->self_ns;
    }
    return true;
}

static bool add_column_to_shape(struct trc_builder *builder, const struct trc_value *value)
{
    uint32_t key[] = {value->key, value->type};
    size_t known = builder->column_numbers.keys.count;
    uint32_t number = trc_intern_add(&builder->column_numbers, TRC_KEY(key));
    if (number == known) {
        if (known == builder->columns.count && !trc_array_resize(&builder->columns, known + 1))
            return false;
        struct trc_column_writer *column = &builder->columns.items[number];
        column->key = value->key;
        column->type = value->type;
        column->previous = 0;
        builder->weight += COLUMN_WEIGHT;
        note_label(builder, value->key);
    }
    return number != TRC_NONE && trc_array_push(&builder->shape_columns, number);
}

uint32_t trc_builder_shape(struct trc_builder *builder, enum trc_kind kind, uint32_t label,
                           const struct trc_value *values, size_t count)
{
    uint32_t key[1 + TRC_MAX_KEYS];
    key[0] = label << 8 | kind;
    for (size_t i = 0; i < count; i++)
        key[1 + i] = values[i].key << 8 | values[i].type;
    uint32_t number = trc_intern_add(&builder->shape_numbers,
                                     (struct trc_text){(char *)key, (1 + count) * sizeof *key});
    if (number < builder->shapes.count)
        return number;
    struct trc_shape shape = {kind, label, (uint32_t)builder->shape_columns.count, (uint32_t)count};
    bool is_added = number != TRC_NONE && trc_array_push(&builder->shapes, shape);
    for (size_t i = 0; is_added && i < count; i++)
        is_added = add_column_to_shape(builder, &values[i]);
    if (kind <= TRC_KIND_ACTIVITY)
        note_label(builder, label);
    builder->weight += SHAPE_WEIGHT;
    builder->failed |= !is_added;
    return is_added ? number : TRC_NONE;
}

uint8_t trc_builder_place_shape(struct trc_builder *builder, uint8_t context, uint32_t shape)
{
    if (builder->context_sizes[context] < TRC_CONTEXT_SIZE) {
        uint32_t symbol = TRC_SYMBOL_FIRST_PLACE + builder->context_sizes[context]++;
        builder->known_symbols[context][shape % 256] = (uint16_t)((shape & 0xff00) | symbol);
    }
    trc_buffer_append_varint(&builder->shape_indexes, shape);
    return TRC_SYMBOL_NEW_SHAPE;
}

/* Keeps the metadata of the span at `depth`, which was open at the chunk's start. */
static void save_open_values(struct trc_builder *builder, uint32_t depth)
{
    const struct trc_stack *stack = builder->stack;
    const struct trc_open_span *span = &stack->spans.items[depth + 1];
    for (size_t i = span[-1].ends.values; i < span->ends.values; i++) {
        struct trc_value value = trc_stack_value(stack, i);
        Trc__OpenValue message = TRC__OPEN_VALUE__INIT;
        message.depth = depth;
        message.key = value.key;
        message.type = (Trc__Type)value.type;
        if (value.type == TRC_TYPE_STRING) {
            struct trc_text text = trc_value_text(&value);
            message.text = trc_bytes_field(trc_arena_copy(&builder->open_texts, text), text.size);
            builder->failed |= !message.text.data;
        } else {
            message.bits = value.bits;
        }
        note_label(builder, value.key);
        builder->failed |= !trc_array_push(&builder->open_values, message);
    }
}

/* `shape` is TRC_NONE for a plain end. */
static void mark(struct trc_builder *builder, uint32_t shape, int64_t time_ns)
{
    struct trc_pen pen = trc_pen_take(builder);
    trc_pen_mark(&pen, trc_pen_symbol(&pen, shape != TRC_NONE, shape), time_ns);
    trc_pen_put_down(&pen);
}

static void pop(struct trc_builder *builder)
{
    if (trc_stack_depth(builder->stack) <= builder->chunk.open_least) {
        uint64_t end_ns = (uint64_t)(builder->stack->time_ns - builder->chunk.start_ns);
        builder->failed |= !trc_array_push(&builder->open_ends_ns, end_ns);
        save_open_values(builder, --builder->chunk.open_least);
    }
    builder->stack->spans.count--;
}

void trc_builder_end(struct trc_builder *builder, int64_t time_ns)
{
    mark(builder, TRC_NONE, time_ns);
    pop(builder);
}

static void append_values(struct trc_builder *builder, const struct trc_shape *shape,
                          const struct trc_value *values)
{
    for (size_t i = 0; i < shape->column_count; i++)
        trc_builder_append_value(builder, builder->shape_columns.items[shape->first_column + i],
                                 &values[i]);
}

static void annotate(struct trc_builder *builder, uint32_t number, const struct trc_value *values)
{
    struct trc_stack *stack = builder->stack;
    size_t count = builder->shapes.items[number].column_count;
    bool is_kept = trc_stack_set_values(stack, values, count);
    bool is_inherited = trc_stack_depth(stack) <= builder->chunk.open_least;
    if (!is_kept)
        builder->shortened += count;
    if (is_inherited || !is_kept) {
        /* The values go with the open span. An empty annotation keeps the count of events. */
        builder->chunk.annotates_open |= is_kept;
        for (size_t i = 0; i < count; i++)
            builder->weight += TRC_VALUE_WEIGHT + values[i].size;
        number = trc_builder_shape(builder, TRC_KIND_ANNOTATE, 0, NULL, 0);
        if (number == TRC_NONE)
            return;
    }
    mark(builder, number, stack->time_ns);
    builder->annotation_count++;
    append_values(builder, &builder->shapes.items[number], values);
}

void trc_builder_settle(struct trc_builder *builder, struct trc_open_span *span,
                        const struct trc_value *values)
{
    size_t count = builder->shapes.items[span->shape].column_count;
    span->source = NULL;
    span->ends = span[-1].ends;
    span->lacks_values = count && !trc_stack_add_values(builder->stack, span, values, count);
}

static void begin(struct trc_builder *builder, uint32_t number, int64_t time_ns,
                  const struct trc_value *values)
{
    if (!trc_array_reserve(&builder->stack->spans, builder->stack->spans.count + 2)) {
        builder->failed = true;
        return;
    }
    struct trc_pen pen = trc_pen_take(builder);
    trc_pen_step(&pen, 1, number, builder->shapes.items[number].label, time_ns, NULL);
    trc_pen_put_down(&pen);
    append_values(builder, &builder->shapes.items[number], values);
    trc_builder_settle(builder, pen.top, values);
}

static void count_instant(struct trc_builder *builder, const struct trc_shape *shape,
                          const struct trc_value *values)
{
    builder->chunk.instants++;
    if (shape->column_count != 1 || values->type != TRC_TYPE_UNSIGNED)
        return;
    int64_t time_ns = builder->stack->time_ns - builder->chunk.start_ns;
    uint64_t mark[TRC_MARK_NUMBERS] = {shape->label, values->key,
                                       (uint64_t)(time_ns - builder->last_mark_ns), values->bits};
    builder->last_mark_ns = time_ns;
    for (size_t i = 0; i < TRC_MARK_NUMBERS; i++)
        builder->failed |= !trc_array_push(&builder->marks, mark[i]);
}

/* `owner` is as in its column. */
static void count_activity(struct trc_chunk *chunk, int64_t begin_ns, uint64_t owner)
{
    uint32_t owner_plus_one = owner & 1 ? 0 : (uint32_t)(owner >> 1) + 1;
    bool is_alike = !chunk->spans++ || owner_plus_one == chunk->sole_owner_plus_one;
    chunk->sole_owner_plus_one = is_alike ? owner_plus_one : 0;
    chunk->reach_back_ns = TRC_MAX(chunk->reach_back_ns, chunk->start_ns - begin_ns);
}

void trc_builder_add(struct trc_builder *builder, uint32_t number, int64_t time_ns,
                     const struct trc_value *values)
{
    if (builder->failed)
        return;
    const struct trc_shape *shape = &builder->shapes.items[number];
    if (shape->kind == TRC_KIND_SPAN) {
        begin(builder, number, time_ns, values);
    } else if (shape->kind == TRC_KIND_ANNOTATE) {
        annotate(builder, number, values);
    } else {
        mark(builder, number, time_ns);
        append_values(builder, shape, values);
        if (shape->kind == TRC_KIND_INSTANT)
            count_instant(builder, shape, values);
        else if (shape->kind == TRC_KIND_COUNTER)
            builder->chunk.counters++;
        else if (shape->kind == TRC_KIND_ACTIVITY)
            count_activity(&builder->chunk, builder->stack->time_ns - values[0].integer,
                           values[1].bits);
        else
            pop(builder);
    }
}

static void fill_hidden(struct trc_builder *builder)
{
    size_t zeros = builder->event_count - builder->hidden_count;
    builder->failed |= !trc_array_resize(&builder->hidden, builder->hidden.count + zeros);
    builder->hidden_count = builder->event_count;
}

void trc_builder_hide(struct trc_builder *builder, int64_t hidden_ns)
{
    fill_hidden(builder);
    trc_buffer_append_varint(&builder->hidden, (uint64_t)hidden_ns);
    builder->hidden_count++;
    trc_array_last(&builder->stack->spans)->self_ns -= hidden_ns;
}

/* Returns an array that lasts until the next chunk starts. */
static void *scratch_array(struct trc_builder *builder, size_t count, size_t item_size)
{
    void *items = trc_arena_allocate(&builder->open_texts, count * item_size);
    builder->failed |= !items;
    return items;
}

static void describe_open_spans(struct trc_builder *builder, Trc__Batch *batch)
{
    batch->n_open_labels = batch->n_open_gaps_ns = batch->n_open_self_ns =
        builder->open_labels.count;
    batch->open_labels = builder->open_labels.items;
    batch->open_gaps_ns = builder->open_gaps_ns.items;
    batch->open_self_ns = builder->open_self_ns.items;
    batch->n_open_ends_ns = builder->open_ends_ns.count;
    batch->open_ends_ns = builder->open_ends_ns.items;
    for (uint32_t depth = 0; depth < builder->chunk.open_least; depth++)
        save_open_values(builder, depth);
    batch->n_open_values = builder->open_values.count;
    batch->open_values = scratch_array(builder, batch->n_open_values, sizeof(void *));
    for (size_t i = 0; !builder->failed && i < batch->n_open_values; i++)
        batch->open_values[i] = &builder->open_values.items[i];
}

static void describe_shapes(struct trc_builder *builder, Trc__Batch *batch)
{
    size_t count = builder->shapes.count;
    batch->n_shape_kinds = batch->n_shape_labels = batch->n_shape_column_counts = count;
    batch->shape_kinds = scratch_array(builder, count, sizeof(uint32_t));
    batch->shape_labels = scratch_array(builder, count, sizeof(uint32_t));
    batch->shape_column_counts = scratch_array(builder, count, sizeof(uint32_t));
    for (size_t i = 0; !builder->failed && i < count; i++) {
        batch->shape_kinds[i] = builder->shapes.items[i].kind;
        batch->shape_labels[i] = builder->shapes.items[i].label;
        batch->shape_column_counts[i] = builder->shapes.items[i].column_count;
    }
    batch->n_shape_columns = builder->shape_columns.count;
    batch->shape_columns = builder->shape_columns.items;
}

static ProtobufCBinaryData buffer_field(struct trc_builder *builder,
                                        const struct trc_buffer *buffer)
{
    builder->failed |= buffer->failed;
    return trc_bytes_field(buffer->items, buffer->count);
}

static void describe_columns(struct trc_builder *builder, Trc__Batch *batch)
{
    if (builder->hidden_count)
        fill_hidden(builder);
    batch->symbols = trc_bytes_field(builder->symbols, builder->event_count);
    batch->deltas = trc_bytes_field(builder->deltas, builder->event_count);
    batch->delta_rests = trc_bytes_field(builder->delta_rests, builder->rest_count);
    batch->shape_indexes = buffer_field(builder, &builder->shape_indexes);
    batch->hidden = buffer_field(builder, &builder->hidden);
    if (builder->marks.count / TRC_MARK_NUMBERS <= builder->event_count / EVENTS_FOR_A_MARK + 2) {
        batch->n_marks = builder->marks.count;
        batch->marks = builder->marks.items;
    }
    batch->n_columns = builder->column_numbers.keys.count;
    batch->columns = scratch_array(builder, batch->n_columns, sizeof(void *));
    Trc__Column *messages = scratch_array(builder, batch->n_columns, sizeof *messages);
    for (size_t i = 0; !builder->failed && i < batch->n_columns; i++) {
        const struct trc_column_writer *column = &builder->columns.items[i];
        trc__column__init(&messages[i]);
        messages[i].key = column->key;
        messages[i].type = (Trc__Type)column->type;
        messages[i].values = buffer_field(builder, &column->values);
        messages[i].strings = buffer_field(builder, &column->strings);
        batch->columns[i] = &messages[i];
    }
}

bool trc_builder_finish(struct trc_builder *builder, uint64_t recording, struct trc_error *error)
{
    struct trc_stack *stack = builder->stack;
    struct trc_chunk *chunk = &builder->chunk;
    Trc__Batch batch = TRC__BATCH__INIT;
    describe_open_spans(builder, &batch);
    describe_shapes(builder, &batch);
    describe_columns(builder, &batch);
    if (builder->failed)
        return trc_out_of_memory(error);
    stack->events += builder->event_count;
    chunk->events = (uint16_t)builder->event_count;
    chunk->end_ns = stack->time_ns;
    chunk->open_after = trc_stack_depth(stack);
    size_t begins_and_ends = builder->event_count - builder->annotation_count - chunk->instants -
                             chunk->counters - chunk->spans;
    chunk->spans =
        (uint16_t)(chunk->spans + (begins_and_ends + chunk->open_after - chunk->open_before) / 2);
    for (uint32_t depth = chunk->open_least; depth < chunk->open_after; depth++)
        builder->shortened += stack->spans.items[depth + 1].lacks_values;

    size_t text_size = 0;
    for (size_t i = 0; i < batch.n_columns; i++)
        text_size += batch.columns[i]->strings.len;
    builder->frames.is_noise = text_size < 2 * builder->event_count;

    Trc__Chunk message = trc_chunk_message(chunk);
    batch.chunk = &message;
    trc_frame_add(&builder->frames, TRC_RECORD(recording, BATCH, batch, &batch));
    if (!trc_frame_finish(&builder->frames, error))
        return false;
    chunk->size = (uint32_t)builder->frames.frame.count;
    chunk->hash = (uint32_t)trc_hash(builder->frames.frame.items, chunk->size);
    return true;
}

void trc_builder_destroy(struct trc_builder **address)
{
    struct trc_builder *builder = *address;
    if (!builder)
        return;
    TRC_EACH(column, &builder->columns) {
        trc_buffer_free(&column->values);
        trc_buffer_free(&column->strings);
    }
    trc_array_free(&builder->open_labels);
    trc_array_free(&builder->open_gaps_ns);
    trc_array_free(&builder->open_self_ns);
    trc_array_free(&builder->open_ends_ns);
    trc_array_free(&builder->open_values);
    trc_arena_free(&builder->open_texts);
    trc_intern_free(&builder->shape_numbers);
    trc_intern_free(&builder->column_numbers);
    trc_array_free(&builder->shapes);
    trc_array_free(&builder->shape_columns);
    trc_array_free(&builder->columns);
    trc_buffer_free(&builder->shape_indexes);
    trc_buffer_free(&builder->hidden);
    trc_array_free(&builder->marks);
    trc_frame_writer_free(&builder->frames);
    free(builder);
    *address = NULL;
}
