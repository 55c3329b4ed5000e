#include "format/decoder.h"

#include "format/decoder_steps.h"
#include "format/records.h"
#include "format/timer_message.h"

enum {
    SMALL_CHUNK_EVENTS = 4096
};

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
    if (batch->n_summaries)
        return batch->n_summaries == chunk->events && !open && !chunk->open_after;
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
            return trc_malformed(error, "it holds no batch of events");
    } while (record->body_case != TRC__RECORD__BODY_BATCH);
    decoder->batch = record->batch;
    struct trc_chunk stated;
    if (trc_chunk_read(record->batch->chunk, &stated) || !is_same_chunk(&stated, chunk))
        return trc_malformed(error, "it is not what the index says");
    if (!has_consistent_sizes(record->batch, chunk))
        return trc_malformed(error, "its columns have the wrong lengths");
    return true;
}

static bool decode_open_values(const Trc__Batch *batch, const struct trc_decoding *decoding,
                               struct trc_block *block, struct trc_error *error)
{
    for (size_t i = 0; i < batch->n_open_values; i++) {
        const Trc__OpenValue *message = batch->open_values[i];
        if (message->depth >= block->spans.count || message->key >= decoding->chunk->label_count ||
            (uint32_t)message->type > TRC_TYPE_ENTITY)
            return trc_malformed(error, "metadata refers to nothing");
        struct trc_value value = {.key = decoding->labels[message->key],
                                  .type = (enum trc_type)message->type,
                                  .bits = message->bits};
        if (value.type == TRC_TYPE_BOOL)
            value.bits = value.bits != 0;
        if (value.type == TRC_TYPE_STRING) {
            value.text = trc_field_text(message->text).bytes;
            value.size = (uint32_t)message->text.len;
        }
        if (trc_decoding_wants(decoding, value.key) &&
            !trc_block_set_value(block, message->depth, &value))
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
    block->holds_marks = false;
    trc_block_clear_timers(block);
    block->holds_activities = trc_batch_holds_activities(batch);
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
            return trc_malformed(error, "an open span is impossible");
        begin_ns -= (int64_t)gap_ns;
        block->spans.items[depth] = (struct trc_span){
            .begin_ns = begin_ns + decoding->offset_ns,
            .end_ns = block->start_ns + (int64_t)end_ns,
            .self_ns = (int64_t)batch->open_self_ns[depth],
            .name = trc_decoding_name(decoding, batch->open_labels[depth]),
            .depth = depth,
            .flags = (uint8_t)((depth < decoding->inherited ? TRC_SPAN_BEGAN_EARLIER : 0) |
                               (ends_here ? 0 : TRC_SPAN_ENDS_LATER)),
        };
    }
    return decode_open_values(batch, decoding, block, error);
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
        if (TRC_UNLIKELY(rest >= 0x80 || has_rest > rests.left)) {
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
    /* Room that is not touched takes no memory, but growing by steps leaves holes that do. */
    size_t room = events > SMALL_CHUNK_EVENTS ? TRC_MAX_CHUNK_EVENTS : events;
    /* The last span is a spare, which takes the self time that belongs to no span. */
    if (!trc_array_reserve(&block->spans, open + room + 1) ||
        !trc_array_reserve(&block->events, missing_begins + room + 1) ||
        !trc_array_reserve(&block->times_ns, missing_begins + room + 1) ||
        !trc_array_reserve(&block->hidden_ns, has_hidden ? missing_begins + room + 1 : 0) ||
        !trc_array_reserve(&decoder->levels, open + room + 2) ||
        !trc_array_resize(&decoder->contexts, TRC_CONTEXT_COUNT))
        return false;
    block->events.count = block->times_ns.count = entries;
    block->hidden_ns.count = has_hidden ? entries : 0;
    block->spans.items[open + events] = (struct trc_span){};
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
            return trc_malformed(error, "its begins and ends do not pair up as it says");
        block->open.items[depth] = index;
        block->spans.items[index].end_ns = block->end_ns;
        block->spans.items[index].after = (uint32_t)block->spans.count;
        block->spans.items[index].flags |= TRC_SPAN_ENDS_LATER;
    }
    return true;
}

static bool name_timer(const struct trc_decoding *decoding, struct trc_timer *timer)
{
    for (size_t i = 0; timer->readings && i < timer->readings->count; i++) {
        uint32_t *key = &timer->readings->items[i].key;
        if (*key >= decoding->chunk->label_count)
            return false;
        *key = decoding->labels[*key];
    }
    if (timer->name >= decoding->chunk->label_count)
        return false;
    timer->name = trc_decoding_name(decoding, timer->name);
    return true;
}

static bool decode_timers(const Trc__Batch *batch, const struct trc_decoding *decoding,
                          struct trc_block *block, struct trc_error *error)
{
    if (!trc_array_resize(&block->timers, batch->n_summaries))
        return trc_out_of_memory(error);
    block->holds_activities = false;
    for (size_t i = 0; i < batch->n_summaries; i++) {
        struct trc_timer *timer = &block->timers.items[i];
        timer->stream = block->stream;
        if (!trc_timer_read(batch->summaries[i], timer, error))
            return false;
        if (!trc_timer_count(timer) || !name_timer(decoding, timer))
            return trc_malformed(error, "a summary is of nothing");
        if (timer->gauge) {
            timer->gauge->last_order.time_ns += decoding->offset_ns;
            timer->gauge->last_order.stream = block->stream;
        }
    }
    return true;
}

static bool decode_marks(const Trc__Batch *batch, const struct trc_decoding *decoding,
                         struct trc_block *block, struct trc_error *error)
{
    int64_t time_ns = block->start_ns;
    block->holds_marks = true;
    block->spans.count = 0;
    for (size_t i = 0; i + TRC_MARK_NUMBERS <= batch->n_marks; i += TRC_MARK_NUMBERS) {
        uint64_t label = batch->marks[i], key = batch->marks[i + 1], gap_ns = batch->marks[i + 2];
        if (TRC_MAX(label, key) >= decoding->chunk->label_count ||
            gap_ns > (uint64_t)(block->end_ns - time_ns))
            return trc_malformed(error, "a mark is impossible");
        time_ns += (int64_t)gap_ns;
        struct trc_span span = {time_ns, time_ns,
                                .name = trc_decoding_name(decoding, (uint32_t)label),
                                .kind = TRC_KIND_INSTANT};
        struct trc_value value = {decoding->labels[key], TRC_TYPE_UNSIGNED,
                                  .bits = batch->marks[i + 3]};
        if (!trc_array_push(&block->spans, span) ||
            (trc_decoding_wants(decoding, value.key) &&
             !trc_block_set_value(block, (uint32_t)block->spans.count - 1, &value)))
            return trc_out_of_memory(error);
    }
    return true;
}

bool trc_decode(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                struct trc_block *block, struct trc_error *error)
{
    const Trc__Batch *batch = decoder->batch;
    const struct trc_chunk *chunk = decoding->chunk;
    if (decoding->is_summary != (batch->n_summaries != 0))
        return trc_malformed(error, "a summary has only timers, and no other recording has any");
    if (!trc_decode_open_spans(decoder, decoding, block, error))
        return false;
    if (decoding->is_summary)
        return decode_timers(batch, decoding, block, error);
    if (decoding->wants_only_marks && batch->n_marks)
        return decode_marks(batch, decoding, block, error);
    if (!trc_prepare_shapes(decoder, decoding, error))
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
        return trc_malformed(error, "its times do not add up");
    if (trc_pair_events(decoder, block, first, start_ns, chunk->open_before) != chunk->open_after)
        return trc_malformed(error,
                             "its events do not pair up, or are past the limits on metadata");
    for (size_t i = 0; i < batch->n_columns; i++)
        if (decoder->columns.items[i].values.failed)
            return trc_malformed(error, "a column of metadata is too short");
    if (!list_open_spans(decoder, chunk, block, error))
        return false;
    trc_finish_pairing(decoder, block, first, chunk->open_before, hidden_ns);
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
