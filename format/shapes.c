#include "format/decoder_steps.h"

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
            return trc_malformed(error, "a column has an unknown key or type");
        struct trc_column_reader *column = &decoder->columns.items[i];
        column->key = decoding->labels[message->key];
        column->type = (enum trc_type)message->type;
        column->is_wanted = trc_decoding_wants(decoding, column->key);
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
    if (count < (kind == TRC_KIND_COUNTER ? 1 : 2))
        return false;
    const uint32_t *numbers = decoder->batch->shape_columns + first;
    struct trc_column_reader *columns = decoder->columns.items;
    columns[numbers[0]].is_wanted = true;
    if (kind == TRC_KIND_COUNTER) {
        for (uint32_t i = 1; i < count; i++)
            if (columns[numbers[i]].key == columns[numbers[0]].key)
                return false; /* it would replace the number */
        return columns[numbers[0]].type < TRC_TYPE_STRING;
    }
    columns[numbers[1]].is_wanted = true;
    return columns[numbers[0]].type == TRC_TYPE_SIGNED &&
           columns[numbers[1]].type == TRC_TYPE_UNSIGNED;
}

static bool check_shapes(struct trc_decoder *decoder, const struct trc_chunk *chunk)
{
    const Trc__Batch *batch = decoder->batch;
    if (trc_batch_holds_activities(batch) && (chunk->open_before || batch->hidden.len))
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
        if ((kind == TRC_KIND_ACTIVITY) != trc_batch_holds_activities(batch) ||
            !claim_own_columns(decoder, kind, first, count))
            return false;
        first += count;
    }
    return true;
}

bool trc_prepare_shapes(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                        struct trc_error *error)
{
    const Trc__Batch *batch = decoder->batch;
    if (!prepare_columns(decoder, decoding, error))
        return false;
    if (!check_shapes(decoder, decoding->chunk))
        return trc_malformed(error, "a shape is impossible, or past the limit of 1,024 keys");
    if (!trc_array_resize(&decoder->shapes, batch->n_shape_kinds + 2) ||
        !trc_array_reserve(&decoder->shape_columns, batch->n_shape_columns))
        return trc_out_of_memory(error);
    for (uint32_t i = 0, next = 0, wanted = 0; i < batch->n_shape_kinds; i++) {
        struct trc_decoded_shape shape = {.kind = (uint8_t)batch->shape_kinds[i],
                                          .value_count = (uint16_t)batch->shape_column_counts[i],
                                          .first_column = wanted};
        if (shape.kind <= TRC_KIND_ACTIVITY)
            shape.name = trc_decoding_name(decoding, batch->shape_labels[i]);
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
