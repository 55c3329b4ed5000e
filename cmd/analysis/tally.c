#include "cmd/analysis/tally.h"

#include <math.h>

uint32_t trc_tally_add_row(struct trc_tally *tally, struct trc_row_key key)
{
    uint32_t row = trc_intern_add(&tally->keys, TRC_KEY(key));
    if (row != tally->rows.count)
        return row;
    struct trc_row new_row = {0};
    if (!trc_array_reserve(&tally->rows, (size_t)row + 1) ||
        !trc_array_resize(&tally->meter_sums, (size_t)row + 1) ||
        (key.kind == TRC_KIND_COUNTER && !(new_row.gauge = calloc(1, sizeof *new_row.gauge))))
        return TRC_NONE;
    tally->rows.items[tally->rows.count++] = new_row;
    return row;
}

/* An arg is kept as its type's byte and then its bytes. Values that print alike are one. */
bool trc_tally_add_arg(struct trc_tally *tally, struct trc_value value, uint32_t *group)
{
    if (value.type == TRC_TYPE_UNSIGNED && value.bits <= INT64_MAX)
        value.type = TRC_TYPE_SIGNED;
    if (value.type == TRC_TYPE_DOUBLE && isnan(value.real))
        value.real = NAN;
    struct trc_text bytes =
        value.type == TRC_TYPE_STRING ? trc_value_text(&value) : TRC_KEY(value.bits);
    tally->scratch.count = 0;
    trc_buffer_append(&tally->scratch, &(uint8_t){(uint8_t)value.type}, 1);
    trc_buffer_append(&tally->scratch, bytes.bytes, bytes.size);
    *group = trc_intern_add(&tally->args,
                            (struct trc_text){(char *)tally->scratch.items, tally->scratch.count});
    return *group != TRC_NONE && !tally->scratch.failed;
}

struct trc_value trc_tally_arg(const struct trc_tally *tally, uint32_t group)
{
    struct trc_text stored = tally->args.keys.items[group];
    struct trc_value value = {.type = (enum trc_type)stored.bytes[0]};
    if (value.type == TRC_TYPE_STRING) {
        value.text = stored.bytes + 1;
        value.size = (uint32_t)stored.size - 1;
    } else {
        memcpy(&value.bits, stored.bytes + 1, sizeof value.bits);
    }
    return value;
}

uint32_t trc_tally_group_of(const struct trc_tally *tally, const struct trc_trace *trace,
                            uint32_t stream)
{
    switch (tally->options.grouping) {
    case TRC_BY_STREAM:
        return stream;
    case TRC_BY_THREAD:
        return trace->streams.items[stream].identity;
    case TRC_BY_PROCESS:
        return trc_trace_process_of(trace, stream);
    case TRC_BY_RANK: /* which wraps round to TRC_NONE */
        return trace->recordings.items[trc_trace_process_of(trace, stream)].header.rank_plus_one -
               1;
    default:
        return TRC_NONE;
    }
}

bool trc_tally_merge_row(struct trc_tally *into, uint32_t into_row, const struct trc_tally *from,
                         uint32_t from_row, bool are_outermost)
{
    struct trc_row *row = &into->rows.items[into_row];
    struct trc_row added = from->rows.items[from_row];
    if (!are_outermost)
        added.summary.total_ns = 0;
    if (added.gauge)
        trc_gauge_merge(row->gauge, added.gauge);
    row->overhead_ps += added.overhead_ps;
    return trc_summary_merge(&row->summary, &added.summary) &&
           trc_meter_sums_merge(&into->meter_sums.items[into_row], &into->meters,
                                &from->meter_sums.items[from_row], are_outermost);
}

/* Meanwhile `covered_until` in `from` holds each row's index in `into`, for its children. */
bool trc_tally_merge(struct trc_tally *into, struct trc_tally *from)
{
    for (uint32_t i = 0; i < from->rows.count; i++) {
        struct trc_row *row = &from->rows.items[i];
        struct trc_row_key key = *trc_tally_key(from, i);
        if (key.parent != TRC_NONE)
            key.parent = (uint32_t)from->rows.items[key.parent].covered_until;
        if (into->options.grouping == TRC_BY_ARG && key.group != TRC_NONE &&
            !trc_tally_add_arg(into, trc_tally_arg(from, key.group), &key.group))
            return false;
        uint32_t index = trc_tally_add_row(into, key);
        if (index == TRC_NONE || !trc_tally_merge_row(into, index, from, i, true))
            return false;
        row->covered_until = index;
        trc_summary_free(&row->summary);
    }
    return true;
}

unsigned __int128 trc_tally_row_overhead_ns(const struct trc_tally *tally, uint32_t row)
{
    return (tally->rows.items[row].overhead_ps + 999) / 1000;
}

unsigned __int128 trc_tally_overhead_ns(const struct trc_tally *tally)
{
    unsigned __int128 overhead_ps = 0;
    for (uint32_t row = 0; row < tally->rows.count; row++)
        if (!tally->is_inverted || trc_tally_key(tally, row)->parent == TRC_NONE)
            overhead_ps += tally->rows.items[row].overhead_ps;
    return (overhead_ps + 999) / 1000;
}

void trc_tally_free(struct trc_tally *tally)
{
    TRC_EACH(row, &tally->rows) {
        trc_summary_free(&row->summary);
        free(row->gauge);
    }
    trc_array_free(&tally->rows);
    TRC_EACH(sums, &tally->meter_sums)
        trc_array_free(&sums->values);
    trc_array_free(&tally->meter_sums);
    trc_intern_free(&tally->keys);
    trc_intern_free(&tally->args);
    trc_array_free(&tally->recent);
    trc_array_free(&tally->callers);
    trc_array_free(&tally->block_rows);
    trc_buffer_free(&tally->scratch);
}
