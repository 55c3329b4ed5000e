#include "format/decoder_steps.h"

static bool read_values(struct trc_decoder *decoder, const struct trc_decoded_shape *shape,
                        struct trc_block *block, uint32_t span)
{
    size_t first = block->values.count;
    size_t end = first + shape->column_count;
    if (end > TRC_MAX_CHUNK_VALUES + 1 || !trc_array_reserve(&block->values, end))
        return false;
    const uint32_t *numbers = decoder->shape_columns.items + shape->first_column;
    if (TRC_UNLIKELY(shape->may_repeat_keys || block->spans.items[span].first_value)) {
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

/* Where trc_pair_events() has got to. */
struct pairing {
    struct trc_cursor shape_indexes;
    size_t value_count;
    uint32_t depth;
    uint32_t span_count;
};

constexpr uint32_t NO_EVENT = UINT32_MAX;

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

/* The hot loop of every command. Whether a begin or an end comes next is a coin toss, so each event
 * does the stores of both, and those that were for the other are overwritten later. */
int64_t trc_pair_events(struct trc_decoder *decoder, struct trc_block *block, size_t first,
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
        if (TRC_UNLIKELY(depth + is_begin < shapes[number].least_reach)) {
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

static bool needs_finishing(const struct trc_decoder *decoder, const struct trc_block *block)
{
    TRC_EACH(shape, &decoder->shapes)
        if (shape->kind == TRC_KIND_ANNOTATE)
            return true;
    return block->hidden_ns.count;
}

void trc_finish_pairing(struct trc_decoder *decoder, struct trc_block *block, size_t first,
                        uint32_t depth, int64_t hidden_ns)
{
    if (!needs_finishing(decoder, block))
        return;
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
