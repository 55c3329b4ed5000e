#include "cmd/analysis/tally.h"

#include <math.h>

enum {
    LEAD = TRC_PREFETCH_LEAD
};

static uint32_t hash_of(const struct trc_tally *tally, struct trc_row_key key)
{
    return trc_row_hash(key, key.parent == TRC_NONE ? 0 : tally->rows.items[key.parent].hash);
}

bool trc_tally_reserve_index(struct trc_tally *tally, size_t rows)
{
    if (!trc_row_index_is_too_small(&tally->index, rows))
        return true;
    if (!trc_row_index_restart(&tally->index, rows))
        return false;
    for (uint32_t i = 0; i < tally->rows.count; i++) {
        const struct trc_row *row = &tally->rows.items[i];
        *trc_row_index_find(&tally->index, row->key, row->hash) = trc_row_slot_of(row->key, i);
    }
    return true;
}

bool trc_row_make_meters(struct trc_row *row)
{
    return row->meters || (row->meters = calloc(1, sizeof *row->meters));
}

static bool append_row(struct trc_tally *tally, struct trc_row_key key, uint32_t hash)
{
    struct trc_row row = {.key = key, .hash = hash};
    if (!trc_array_reserve(&tally->rows, tally->rows.count + 1) ||
        (key.kind == TRC_KIND_COUNTER && !(row.gauge = calloc(1, sizeof *row.gauge))))
        return false;
    tally->rows.items[tally->rows.count++] = row;
    return true;
}

uint32_t trc_tally_add_row(struct trc_tally *tally, struct trc_row_key key)
{
    if (!trc_tally_reserve_index(tally, tally->rows.count + 1))
        return TRC_NONE;
    uint32_t hash = hash_of(tally, key);
    struct trc_row_slot *slot = trc_row_index_find(&tally->index, key, hash);
    if (!slot->row_plus_one && append_row(tally, key, hash))
        *slot = trc_row_slot_of(key, (uint32_t)tally->rows.count - 1);
    return slot->row_plus_one - 1;
}

uint32_t trc_tally_find_row(const struct trc_tally *tally, struct trc_row_key key)
{
    return tally->rows.count
               ? trc_row_index_find(&tally->index, key, hash_of(tally, key))->row_plus_one - 1
               : TRC_NONE;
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

bool trc_tally_add_to_row(struct trc_tally *tally, uint32_t index, struct trc_row added,
                          bool are_outermost)
{
    struct trc_row *row = &tally->rows.items[index];
    if (!are_outermost)
        added.summary.total_ns = 0;
    if (added.gauge)
        trc_gauge_merge(row->gauge, added.gauge);
    row->overhead_ps += added.overhead_ps;
    return trc_summary_merge(&row->summary, &added.summary) &&
           (!added.meters ||
            (trc_row_make_meters(row) &&
             trc_meter_sums_merge(row->meters, &tally->meters, added.meters, are_outermost)));
}

static void empty_row(struct trc_row *row)
{
    trc_summary_free(&row->summary);
    if (row->meters)
        trc_array_free(&row->meters->values);
    free(row->meters);
    free(row->gauge);
    row->meters = NULL;
    row->gauge = NULL;
}

/* Adds and empties `added`. */
static bool move_to_row(struct trc_tally *tally, uint32_t index, struct trc_row *added)
{
    if (index != TRC_NONE && !tally->rows.items[index].summary.count) {
        tally->rows.items[index].summary =
            added->summary; /* which spares a copy of the histogram */
        added->summary = (struct trc_summary){};
    }
    bool is_added = index != TRC_NONE && trc_tally_add_to_row(tally, index, *added, true);
    empty_row(added);
    return is_added;
}

/* Leaves each row's place in `into` in its `covered_until`, which has served. */
static bool find_places(struct trc_tally *into, struct trc_tally *from)
{
    if (!trc_tally_reserve_index(into, from->rows.count + 1))
        return false;
    TRC_EACH(row, &from->rows) {
        /* Only the hash of an arg differs between tallies. */
        if (row + 2 * LEAD < from->rows.items + from->rows.count)
            __builtin_prefetch(trc_row_first_slot(&into->index, row[2 * LEAD].hash));
        struct trc_row_key key = row->key;
        if (key.parent != TRC_NONE)
            key.parent = (uint32_t)from->rows.items[key.parent].covered_until;
        if (into->options.grouping == TRC_BY_ARG && key.group != TRC_NONE &&
            !trc_tally_add_arg(into, trc_tally_arg(from, key.group), &key.group))
            return false;
        row->covered_until = trc_tally_add_row(into, key);
        if (row->covered_until == TRC_NONE)
            return false;
    }
    return true;
}

bool trc_tally_merge(struct trc_tally *into, struct trc_tally *from)
{
    trc_array_free(&from->index.slots);
    if (!find_places(into, from))
        return false;
    struct trc_row *rows = from->rows.items;
    for (uint32_t i = 0; i < from->rows.count; i++) {
        if (i + 2 * LEAD < from->rows.count) {
            trc_row_prefetch(&into->rows.items[rows[i + 2 * LEAD].covered_until]);
            __builtin_prefetch(
                into->rows.items[rows[i + LEAD].covered_until].summary.histogram.items);
            __builtin_prefetch(rows[i + LEAD].summary.histogram.items);
        }
        if (!move_to_row(into, (uint32_t)rows[i].covered_until, &rows[i]))
            return false;
    }
    return true;
}

/* In place: each row is added anew, at or before where it stood. */
bool trc_tally_regroup(struct trc_tally *tally, const struct trc_trace *trace,
                       enum trc_grouping grouping)
{
    size_t count = tally->rows.count;
    bool has_memory = true;
    tally->options.grouping = grouping;
    tally->rows.count = 0;
    if (count)
        memset(tally->index.slots.items, 0, tally->index.slots.count * sizeof(struct trc_row_slot));
    for (size_t i = 0; i < count; i++) {
        struct trc_row row = tally->rows.items[i];
        row.key.group = trc_tally_group_of(tally, trace, row.key.group);
        has_memory &= move_to_row(tally, trc_tally_add_row(tally, row.key), &row);
    }
    return has_memory;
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
    TRC_EACH(row, &tally->rows)
        empty_row(row);
    trc_array_free(&tally->rows);
    trc_array_free(&tally->index.slots);
    trc_intern_free(&tally->args);
    trc_array_free(&tally->callers);
    trc_array_free(&tally->block_places);
    trc_buffer_free(&tally->scratch);
}
