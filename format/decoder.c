#include "format/decoder.h"

#include "format/records.h"

#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define malformed(error, what) trc_fail(error, "it is malformed: " what)

static bool is_same_chunk(const struct trc_chunk *a, const struct trc_chunk *b)
{
    return a->thread == b->thread && a->first_event == b->first_event && a->events == b->events &&
           a->start_ns == b->start_ns && a->end_ns == b->end_ns &&
           a->open_before == b->open_before && a->open_least == b->open_least &&
           a->open_after == b->open_after && a->label_count == b->label_count &&
           a->reach_back_ns == b->reach_back_ns;
}

static bool has_consistent_sizes(const Trc__Batch *batch, const struct trc_chunk *chunk)
{
    size_t open = chunk->open_before;
    size_t shapes = batch->n_shape_kinds;
    return batch->n_open_labels == open && batch->n_open_gaps_ns == open &&
           batch->n_open_self_ns == open && batch->n_open_ends_ns == open - chunk->open_least &&
           batch->n_shape_labels == shapes && batch->n_shape_column_counts == shapes &&
           shapes < UINT16_MAX && batch->n_shape_columns <= TRC_MAX_CHUNK_VALUES &&
           batch->symbols.len == chunk->events && batch->deltas.len == chunk->events;
}

bool trc_decoder_open(struct trc_decoder *decoder, const void *frame, const struct trc_chunk *chunk,
                      struct trc_error *error)
{
    const Trc__Record *record = NULL;
    enum trc_read_status status = trc_frame_open(&decoder->frames, frame, chunk->size, error);
    do {
        if (status == TRC_READ_OK)
            status = trc_frame_next(&decoder->frames, &record, error);
        if (status == TRC_READ_REFUSED)
            return false;
        if (status == TRC_READ_DAMAGED || !record)
            return malformed(error, "it holds no batch of events");
    } while (record->body_case != TRC__RECORD__BODY_BATCH);
    decoder->batch = record->batch;
    struct trc_chunk stated;
    if (trc_chunk_read(record->batch->chunk, &stated) || !is_same_chunk(&stated, chunk))
        return malformed(error, "it is not what the index says");
    if (!has_consistent_sizes(record->batch, chunk))
        return malformed(error, "its columns have the wrong lengths");
    return true;
}

static bool holds_activities(const Trc__Batch *batch)
{
    return batch->n_shape_kinds && batch->shape_kinds[0] == TRC_KIND_ACTIVITY;
}

static bool wants_key(const struct trc_decoding *decoding, uint32_t key)
{
    for (size_t i = 0; i < decoding->key_count; i++)
        if (decoding->keys[i] == key)
            return true;
    return decoding->wants_all_keys;
}

static uint32_t event_name(const struct trc_decoding *decoding, uint32_t label)
{
    uint32_t name = decoding->labels[label];
    return decoding->renames ? decoding->renames[name] : name;
}

static bool decode_open_values(const Trc__Batch *batch, const struct trc_decoding *decoding,
                               struct trc_block *block, struct trc_error *error)
{
    for (size_t i = 0; i < batch->n_open_values; i++) {
        const Trc__OpenValue *message = batch->open_values[i];
        if (message->depth >= block->spans.count || message->key >= decoding->chunk->label_count ||
            (uint32_t)message->type > TRC_TYPE_ENTITY)
            return malformed(error, "metadata refers to nothing");
        struct trc_value value = {.key = decoding->labels[message->key],
                                  .type = (enum trc_type)message->type,
                                  .bits = message->bits};
        if (value.type == TRC_TYPE_BOOL)
            value.bits = value.bits != 0;
        if (value.type == TRC_TYPE_STRING) {
            value.text = trc_field_text(message->text).bytes;
            value.size = (uint32_t)message->text.len;
        }
        if (wants_key(decoding, value.key) && !trc_block_set_value(block, message->depth, &value))
            return trc_fail(error, "a span is past the limit of 1,024 keys");
    }
    return true;
}

bool trc_decode_open_spans(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                           struct trc_block *block, struct trc_error *error)
{
    const Trc__Batch *batch = decoder->batch;
    const struct trc_chunk *chunk = decoding->chunk;
    block->spans.count = block->values.count = block->open.count = 0;
    block->events.count = block->times_ns.count = block->hidden_ns.count = 0;
    block->start_ns = chunk->start_ns + decoding->offset_ns;
    block->end_ns = chunk->end_ns + decoding->offset_ns;
    block->trailing_hidden_ns = 0;
    block->holds_activities = holds_activities(batch);
    if (!trc_array_resize(&block->spans, chunk->open_before) ||
        !trc_array_resize(&block->values, 1))
        return trc_out_of_memory(error);
    int64_t begin_ns = chunk->start_ns;
    for (uint32_t depth = chunk->open_before, inner = 0; depth-- > 0; inner++) {
        uint64_t gap_ns = batch->open_gaps_ns[depth];
        bool ends_here = inner < batch->n_open_ends_ns;
        uint64_t end_ns = ends_here ? batch->open_ends_ns[inner] : 0;
        if (gap_ns > (uint64_t)(begin_ns + TRC_MAX_TIME_NS) ||
            batch->open_self_ns[depth] > gap_ns ||
            end_ns > (uint64_t)(chunk->end_ns - chunk->start_ns) ||
            batch->open_labels[depth] >= chunk->label_count)
            return malformed(error, "an open span is impossible");
        begin_ns -= (int64_t)gap_ns;
        block->spans.items[depth] = (struct trc_span){
            .begin_ns = begin_ns + decoding->offset_ns,
            .end_ns = block->start_ns + (int64_t)end_ns,
            .self_ns = (int64_t)batch->open_self_ns[depth],
            .name = event_name(decoding, batch->open_labels[depth]),
            .depth = depth,
            .flags = (uint8_t)((depth < decoding->inherited ? TRC_SPAN_BEGAN_EARLIER : 0) |
                               (ends_here ? 0 : TRC_SPAN_ENDS_LATER)),
        };
    }
    return decode_open_values(batch, decoding, block, error);
}

static bool prepare_columns(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                            struct trc_error *error)
{
    const Trc__Batch *batch = decoder->batch;
    if (batch->n_columns > decoder->columns.count &&
        !trc_array_resize(&decoder->columns, batch->n_columns))
        return trc_out_of_memory(error);
    for (size_t i = 0; i < batch->n_columns; i++) {
        const Trc__Column *message = batch->columns[i];
        if (message->key >= decoding->chunk->label_count ||
            (uint32_t)message->type > TRC_TYPE_ENTITY)
            return malformed(error, "a column has an unknown key or type");
        struct trc_column_reader *column = &decoder->columns.items[i];
        column->key = decoding->labels[message->key];
        column->type = (enum trc_type)message->type;
        column->is_wanted = wants_key(decoding, column->key);
        column->previous = column->seen.count = 0;
        column->values = trc_cursor_of(message->values.data, message->values.len);
        column->strings = trc_cursor_of(message->strings.data, message->strings.len);
    }
    return true;
}

/* The first columns of counters and activities are always wanted, by every shape that shares them.
 */
static bool claim_own_columns(struct trc_decoder *decoder, uint32_t kind, size_t first,
                              uint32_t count)
{
    if (kind != TRC_KIND_COUNTER && kind != TRC_KIND_ACTIVITY)
        return true;
    if (kind == TRC_KIND_COUNTER ? count != 1 : count < 2)
        return false;
    const uint32_t *numbers = decoder->batch->shape_columns + first;
    struct trc_column_reader *columns = decoder->columns.items;
    columns[numbers[0]].is_wanted = true;
    if (kind == TRC_KIND_COUNTER)
        return columns[numbers[0]].type < TRC_TYPE_STRING;
    columns[numbers[1]].is_wanted = true;
    return columns[numbers[0]].type == TRC_TYPE_SIGNED &&
           columns[numbers[1]].type == TRC_TYPE_UNSIGNED;
}

static bool check_shapes(struct trc_decoder *decoder, const struct trc_chunk *chunk)
{
    const Trc__Batch *batch = decoder->batch;
    if (holds_activities(batch) && (chunk->open_before || batch->hidden.len))
        return false;
    for (size_t i = 0; i < batch->n_shape_columns; i++)
        if (batch->shape_columns[i] >= batch->n_columns)
            return false;
    for (size_t i = 0, first = 0; i < batch->n_shape_kinds; i++) {
        uint32_t kind = batch->shape_kinds[i];
        uint32_t count = batch->shape_column_counts[i];
        if (kind > TRC_KIND_PARTIAL_END || count > batch->n_shape_columns - first ||
            count > (kind == TRC_KIND_PARTIAL_END ? 0 : TRC_MAX_KEYS) ||
            (kind <= TRC_KIND_ACTIVITY && batch->shape_labels[i] >= chunk->label_count))
            return false;
        if ((kind == TRC_KIND_ACTIVITY) != holds_activities(batch) ||
            !claim_own_columns(decoder, kind, first, count))
            return false;
        first += count;
    }
    return true;
}

static bool prepare_shapes(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                           struct trc_error *error)
{
    const Trc__Batch *batch = decoder->batch;
    if (!check_shapes(decoder, decoding->chunk))
        return malformed(error, "a shape is impossible, or past the limit of 1,024 keys");
    if (!trc_array_resize(&decoder->shapes, batch->n_shape_kinds + 2) ||
        !trc_array_reserve(&decoder->shape_columns, batch->n_shape_columns))
        return trc_out_of_memory(error);
    for (uint32_t i = 0, next = 0, wanted = 0; i < batch->n_shape_kinds; i++) {
        struct trc_decoded_shape shape = {.kind = (uint8_t)batch->shape_kinds[i],
                                          .value_count = (uint16_t)batch->shape_column_counts[i],
                                          .first_column = wanted};
        if (shape.kind <= TRC_KIND_ACTIVITY)
            shape.name = event_name(decoding, batch->shape_labels[i]);
        uint64_t seen_keys = 0;
        for (uint32_t end = next + batch->shape_column_counts[i]; next < end; next++) {
            uint32_t number = batch->shape_columns[next];
            if (!decoder->columns.items[number].is_wanted)
                continue;
            uint64_t key_bit = (uint64_t)1 << decoder->columns.items[number].key % 64;
            shape.may_repeat_keys |= (seen_keys & key_bit) != 0;
            seen_keys |= key_bit;
            decoder->shape_columns.items[wanted++] = number;
            shape.column_count++;
        }
        if (shape.kind == TRC_KIND_ACTIVITY) {
            shape.first_column += 2;
            shape.column_count -= 2;
        }
        shape.least_reach = shape.kind == TRC_KIND_SPAN && !shape.value_count ? 0 : UINT32_MAX;
        decoder->shapes.items[i] = shape;
    }
    decoder->shapes.items[batch->n_shape_kinds] = (struct trc_decoded_shape){.least_reach = 1};
    decoder->shapes.items[batch->n_shape_kinds + 1] =
        (struct trc_decoded_shape){.least_reach = UINT32_MAX};
    return true;
}

/* Fills `times_ns` with the time of each event. */
static bool decode_times(const Trc__Batch *batch, int64_t time_ns, int64_t end_ns,
                         int64_t *restrict times_ns)
{
    const uint8_t *deltas = batch->deltas.data;
    struct trc_cursor rests = trc_cursor_of(batch->delta_rests.data, batch->delta_rests.len);
    for (size_t i = 0, count = batch->deltas.len; i < count; i++) {
        /* No branch on `has_rest`, which is a coin toss for spans of about 100 ns. */
        size_t has_rest = deltas[i] >> 7;
        uint64_t rest = *rests.at & -has_rest;
        if (unlikely(rest >= 0x80 || has_rest > rests.left)) {
            rest = trc_cursor_varint(&rests);
            if (rests.failed || time_ns > end_ns || rest > (uint64_t)(end_ns - time_ns) >> 7)
                return false;
        } else {
            rests.at += has_rest;
            rests.left -= has_rest;
        }
        time_ns += (int64_t)(rest << 7 | (deltas[i] & 0x7f));
        times_ns[i] = time_ns;
    }
    return time_ns == end_ns;
}

static bool decode_hidden(const Trc__Batch *batch, int64_t time_ns, const int64_t *times_ns,
                          int64_t *hidden_ns)
{
    struct trc_cursor cursor = trc_cursor_of(batch->hidden.data, batch->hidden.len);
    for (size_t i = 0; i < batch->deltas.len; time_ns = times_ns[i++]) {
        uint64_t hidden = batch->hidden.len ? trc_cursor_varint(&cursor) : 0;
        if (hidden > (uint64_t)(times_ns[i] - time_ns))
            return false;
        hidden_ns[i] = (int64_t)hidden;
    }
    return !cursor.failed;
}

static bool read_values(struct trc_decoder *decoder, const struct trc_decoded_shape *shape,
                        struct trc_block *block, uint32_t span)
{
    size_t first = block->values.count;
    size_t end = first + shape->column_count;
    if (end > TRC_MAX_CHUNK_VALUES + 1 || !trc_array_reserve(&block->values, end))
        return false;
    const uint32_t *numbers = decoder->shape_columns.items + shape->first_column;
    if (unlikely(shape->may_repeat_keys || block->spans.items[span].first_value)) {
        for (size_t i = 0; i < shape->column_count; i++) {
            struct trc_value value;
            trc_column_next(&decoder->columns.items[numbers[i]], &value);
            if (decoder->columns.items[numbers[i]].values.failed ||
                !trc_block_set_value(block, span, &value))
                return false;
        }
        return true;
    }
    for (size_t i = first; i < end; i++) {
        trc_column_next(&decoder->columns.items[*numbers++], &block->values.items[i]);
        block->values.items[i].next = i + 1 < end ? (uint32_t)i + 1 : 0;
    }
    block->spans.items[span].first_value = (uint32_t)first;
    block->values.count = end;
    return true;
}

/* Where pair_events() has got to. */
struct pairing {
    struct trc_cursor shape_indexes;
    size_t value_count;
    uint32_t depth;
    uint32_t span_count;
};

#define NO_EVENT UINT32_MAX

static const struct trc_decoded_shape *read_shape(struct trc_decoder *decoder,
                                                  struct pairing *pairing,
                                                  struct trc_context *context, unsigned symbol)
{
    if (symbol - TRC_SYMBOL_FIRST_PLACE < context->count)
        return &decoder->shapes.items[context->shapes[symbol]];
    uint64_t number = trc_cursor_varint(&pairing->shape_indexes);
    if (symbol != TRC_SYMBOL_NEW_SHAPE || pairing->shape_indexes.failed ||
        number >= decoder->batch->n_shape_kinds)
        return NULL;
    if (context->count < TRC_CONTEXT_SIZE)
        context->shapes[TRC_SYMBOL_FIRST_PLACE + context->count++] = (uint16_t)number;
    return &decoder->shapes.items[number];
}

/* The span has its end already. `owner` is left as the thread's index. */
static bool read_activity(struct trc_decoder *decoder, const struct trc_decoded_shape *shape,
                          const struct trc_block *block, struct trc_span *span)
{
    const uint32_t *numbers = decoder->shape_columns.items + shape->first_column - 2;
    struct trc_value duration, owner;
    trc_column_next(&decoder->columns.items[numbers[0]], &duration);
    trc_column_next(&decoder->columns.items[numbers[1]], &owner);
    if (duration.bits >
        (uint64_t)(span->end_ns - block->start_ns) + decoder->batch->chunk->reach_back_ns)
        return false;
    span->begin_ns -= duration.integer;
    span->self_ns = duration.integer;
    span->name = shape->name;
    span->owner = (uint32_t)(owner.bits >> 1);
    span->flags = owner.bits & 1 ? TRC_SPAN_PARTIAL : 0;
    return true;
}

/* Any event but a plain end, or a plain begin that its context knows. */
static __attribute__((noinline)) bool pair_other_event(struct trc_decoder *decoder,
                                                       struct trc_block *block,
                                                       struct pairing *pairing, unsigned symbol,
                                                       size_t event)
{
    struct trc_decoded_level *top = &decoder->levels.items[pairing->depth];
    const struct trc_decoded_shape *shape =
        read_shape(decoder, pairing, &decoder->contexts.items[top->context], symbol);
    if (!shape || (shape->kind > TRC_KIND_ACTIVITY && !pairing->depth))
        return false;
    uint32_t owner = top->span;
    if (shape->kind <= TRC_KIND_COUNTER) {
        owner = pairing->span_count++;
        block->spans.items[owner].name = shape->name;
        block->spans.items[owner].kind = shape->kind;
        block->events.items[event] = owner << 1;
        top[1] = (struct trc_decoded_level){owner, (uint8_t)(shape - decoder->shapes.items)};
        pairing->depth += shape->kind == TRC_KIND_SPAN;
    } else if (shape->kind == TRC_KIND_ACTIVITY) {
        owner = pairing->span_count++;
        block->events.items[event] = owner << 1 | 1;
        if (!read_activity(decoder, shape, block, &block->spans.items[owner]))
            return false;
    } else if (shape->kind == TRC_KIND_ANNOTATE) {
        block->events.items[event] = NO_EVENT;
    } else {
        block->spans.items[owner].flags |= TRC_SPAN_PARTIAL;
        block->events.items[event] = owner << 1 | 1;
        pairing->depth--;
    }
    pairing->value_count += shape->value_count;
    return pairing->value_count <= TRC_MAX_CHUNK_VALUES &&
           (!shape->column_count || read_values(decoder, shape, block, owner));
}

/* The hot loop of every command. The block has room for all that it adds, and the times from
 * `first` on are the batch's. Self times still include hidden time, and annotations become
 * NO_EVENT.
 *
 * Whether a begin or an end comes next is a coin toss, so each event does the stores of both, and
 * those that were for the other are overwritten later. Returns the depth at the end, or -1. */
static int64_t pair_events(struct trc_decoder *decoder, struct trc_block *block, size_t first,
                           int64_t last_ns, uint32_t depth)
{
    const Trc__Batch *batch = decoder->batch;
    const uint8_t *symbols = batch->symbols.data;
    const int64_t *times_ns = block->times_ns.items + first;
    const struct trc_decoded_shape *shapes = decoder->shapes.items;
    const struct trc_context *contexts = decoder->contexts.items;
    struct trc_decoded_level *levels = decoder->levels.items;
    struct trc_span *spans = block->spans.items;
    uint32_t *events = block->events.items + first;
    uint32_t count = (uint32_t)block->spans.count;
    struct pairing pairing = {
        .shape_indexes = trc_cursor_of(batch->shape_indexes.data, batch->shape_indexes.len),
        .value_count = batch->n_open_values};

    for (size_t i = 0, event_count = batch->symbols.len; i < event_count; i++) {
        struct trc_decoded_level top = levels[depth];
        int64_t time_ns = times_ns[i];
        spans[top.span].self_ns += time_ns - last_ns;
        spans[top.span].end_ns = last_ns = time_ns;
        spans[top.span].after = count;
        uint32_t is_begin = symbols[i] != TRC_SYMBOL_END;
        uint32_t number = contexts[top.context].shapes[symbols[i]];
        spans[count] = (struct trc_span){time_ns,   time_ns, 0, shapes[number].name, depth,
                                         count + 1, 0,       0, TRC_KIND_SPAN,       0};
        if (unlikely(depth + is_begin < shapes[number].least_reach)) {
            pairing.depth = depth;
            pairing.span_count = count;
            if (!pair_other_event(decoder, block, &pairing, symbols[i], first + i))
                return -1;
            depth = pairing.depth;
            count = pairing.span_count;
            continue;
        }
        levels[depth + 1] = (struct trc_decoded_level){count, (uint8_t)number};
        events[i] = (top.span + ((count - top.span) & -is_begin)) << 1 | (is_begin ^ 1);
        count += is_begin;
        depth += 2 * is_begin - 1;
    }
    block->spans.count = count;
    return pairing.value_count <= TRC_MAX_CHUNK_VALUES ? (int64_t)depth : -1;
}

/* Takes hidden time out of self time, and annotations out of the event columns. */
static void finish_columns(struct trc_decoder *decoder, struct trc_block *block, size_t first,
                           uint32_t depth, int64_t hidden_ns)
{
    struct trc_decoded_level *levels = decoder->levels.items;
    bool has_hidden = block->hidden_ns.count;
    for (uint32_t i = 0; i < depth; i++)
        levels[i + 1].span = i;
    size_t kept = first;
    for (size_t i = first; i < block->events.count; i++) {
        uint32_t event = block->events.items[i];
        if (has_hidden) {
            block->spans.items[levels[depth].span].self_ns -= block->hidden_ns.items[i];
            hidden_ns += block->hidden_ns.items[i];
        }
        if (event == NO_EVENT)
            continue;
        if (has_hidden) {
            block->hidden_ns.items[kept] = hidden_ns;
            hidden_ns = 0;
            if (trc_event_is_end(event))
                depth--;
            else if (block->spans.items[trc_event_span(event)].kind == TRC_KIND_SPAN)
                levels[++depth].span = trc_event_span(event);
        }
        block->events.items[kept] = event;
        block->times_ns.items[kept++] = block->times_ns.items[i];
    }
    block->events.count = block->times_ns.count = kept;
    block->hidden_ns.count = has_hidden ? kept : 0;
    block->trailing_hidden_ns = hidden_ns;
}

/* Gives a begin event to each open span that no earlier block has. What happened inside them before
 * this chunk is unknown, and so hidden. Returns the time hidden before the chunk's first event. */
static int64_t add_missing_begins(const Trc__Batch *batch, struct trc_block *block,
                                  uint32_t inherited)
{
    int64_t hidden_ns = 0;
    for (uint32_t depth = inherited; depth < block->spans.count; depth++) {
        size_t event = depth - inherited;
        block->events.items[event] = depth << 1;
        block->times_ns.items[event] = block->spans.items[depth].begin_ns;
        block->hidden_ns.items[event] = hidden_ns;
        hidden_ns = (int64_t)(batch->open_gaps_ns[depth] - batch->open_self_ns[depth]);
        block->start_ns = block->times_ns.items[0];
    }
    return hidden_ns;
}

/* The two shapes after the batch's own stand for an end and for a symbol that is not yet known. */
static void empty_contexts(struct trc_decoder *decoder)
{
    size_t shape_count = decoder->batch->n_shape_kinds;
    struct trc_context *outer = &decoder->contexts.items[TRC_OUTER_CONTEXT];
    outer->count = 0;
    for (size_t symbol = 0; symbol < TRC_COUNT_OF(outer->shapes); symbol++)
        outer->shapes[symbol] = (uint16_t)(shape_count + (symbol != TRC_SYMBOL_END));
    for (size_t i = 0; i < TRC_MIN(shape_count, TRC_OUTER_CONTEXT); i++)
        decoder->contexts.items[i] = *outer;
}

static bool make_room(struct trc_decoder *decoder, struct trc_block *block, size_t events,
                      size_t missing_begins)
{
    size_t open = block->spans.count;
    size_t entries = missing_begins + events;
    bool has_hidden = missing_begins || decoder->batch->hidden.len;
    /* The last span is a spare, which takes the self time that belongs to no span. */
    if (!trc_array_reserve(&block->spans, open + events + 1) ||
        !trc_array_reserve(&block->events, entries + 1) ||
        !trc_array_reserve(&block->times_ns, entries + 1) ||
        !trc_array_reserve(&block->hidden_ns, has_hidden ? entries + 1 : 0) ||
        !trc_array_reserve(&decoder->levels, open + events + 2) ||
        !trc_array_resize(&decoder->contexts, TRC_CONTEXT_COUNT))
        return false;
    block->events.count = block->times_ns.count = entries;
    block->hidden_ns.count = has_hidden ? entries : 0;
    block->spans.items[open + events] = (struct trc_span){0};
    decoder->levels.items[0] =
        (struct trc_decoded_level){(uint32_t)(open + events), TRC_OUTER_CONTEXT};
    for (uint32_t depth = 0; depth < open; depth++)
        decoder->levels.items[depth + 1] = (struct trc_decoded_level){depth, TRC_OUTER_CONTEXT};
    empty_contexts(decoder);
    return true;
}

static bool list_open_spans(const struct trc_decoder *decoder, const struct trc_chunk *chunk,
                            struct trc_block *block, struct trc_error *error)
{
    if (!trc_array_resize(&block->open, chunk->open_after))
        return trc_out_of_memory(error);
    for (uint32_t depth = 0; depth < chunk->open_after; depth++) {
        uint32_t index = decoder->levels.items[depth + 1].span;
        if ((index < chunk->open_before) != (depth < chunk->open_least))
            return malformed(error, "its begins and ends do not pair up as it says");
        block->open.items[depth] = index;
        block->spans.items[index].end_ns = block->end_ns;
        block->spans.items[index].after = (uint32_t)block->spans.count;
        block->spans.items[index].flags |= TRC_SPAN_ENDS_LATER;
    }
    return true;
}

static bool needs_finishing(const struct trc_decoder *decoder, const struct trc_block *block)
{
    TRC_EACH(shape, &decoder->shapes)
        if (shape->kind == TRC_KIND_ANNOTATE)
            return true;
    return block->hidden_ns.count;
}

bool trc_decode(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                struct trc_block *block, struct trc_error *error)
{
    const Trc__Batch *batch = decoder->batch;
    const struct trc_chunk *chunk = decoding->chunk;
    if (!trc_decode_open_spans(decoder, decoding, block, error) ||
        !prepare_columns(decoder, decoding, error) || !prepare_shapes(decoder, decoding, error))
        return false;
    size_t first = chunk->open_before - decoding->inherited;
    if (!make_room(decoder, block, chunk->events, first))
        return trc_out_of_memory(error);
    block->start_self_ns =
        decoding->inherited ? block->spans.items[decoding->inherited - 1].self_ns : 0;
    int64_t start_ns = block->start_ns;
    int64_t hidden_ns = add_missing_begins(batch, block, decoding->inherited);
    int64_t *times_ns = block->times_ns.items + first;
    if (!decode_times(batch, start_ns, block->end_ns, times_ns) ||
        (block->hidden_ns.count &&
         !decode_hidden(batch, start_ns, times_ns, block->hidden_ns.items + first)))
        return malformed(error, "its times do not add up");
    if (pair_events(decoder, block, first, start_ns, chunk->open_before) != chunk->open_after)
        return malformed(error, "its events do not pair up, or are past the limits on metadata");
    for (size_t i = 0; i < batch->n_columns; i++)
        if (decoder->columns.items[i].values.failed)
            return malformed(error, "a column of metadata is too short");
    if (!list_open_spans(decoder, chunk, block, error))
        return false;
    if (needs_finishing(decoder, block))
        finish_columns(decoder, block, first, chunk->open_before, hidden_ns);
    return true;
}

void trc_decoder_free(struct trc_decoder *decoder)
{
    TRC_EACH(column, &decoder->columns)
        trc_array_free(&column->seen);
    trc_frame_reader_free(&decoder->frames);
    trc_array_free(&decoder->shapes);
    trc_array_free(&decoder->shape_columns);
    trc_array_free(&decoder->columns);
    trc_array_free(&decoder->levels);
    trc_array_free(&decoder->contexts);
}
