#include "cmd/mpi/tally_cargo.h"

#include "cmd/mpi/packing.h"

static void pack_buckets(struct trc_histogram *histogram, struct trc_buffer *bytes)
{
    unsigned place = 0, bucket = 0;
    for (uint64_t count; (count = trc_histogram_next(histogram, &place, &bucket));) {
        trc_buffer_append_varint(bytes, count);
        trc_buffer_append_varint(bytes, bucket);
    }
    trc_buffer_append_varint(bytes, 0);
}

static bool unpack_buckets(struct trc_histogram *histogram, struct trc_cursor *bytes)
{
    for (uint64_t count; (count = trc_cursor_varint(bytes));)
        if (!trc_histogram_add_many(histogram, (unsigned)trc_cursor_varint(bytes), count))
            return false;
    return true;
}

static void pack_row(const struct trc_counted *counted, uint32_t index, struct trc_buffer *bytes)
{
    const struct trc_row_key *key = trc_tally_key(counted->tally, index);
    struct trc_row *row = &counted->tally->rows.items[index];
    const struct trc_meter_sums *sums = trc_tally_meter_sums(counted->tally, index);
    TRC_PACK(bytes, *key);
    trc_pack_text(bytes, trc_road_name(counted->road, key->name));
    TRC_PACK(bytes, row->summary);
    TRC_PACK(bytes, row->overhead_ps);
    if (row->gauge)
        TRC_PACK(bytes, *row->gauge);
    pack_buckets(&row->summary.histogram, bytes);
    TRC_PACK(bytes, *sums);
    TRC_EACH(value, &sums->values)
        TRC_PACK(bytes, *value);
}

static bool unpack_meters(struct trc_meter_sums *sums, struct trc_cursor *bytes)
{
    TRC_UNPACK(bytes, *sums);
    size_t count = sums->values.count;
    memset(&sums->values, 0, sizeof sums->values);
    if (!trc_array_resize(&sums->values, count))
        return false;
    TRC_EACH(value, &sums->values)
        TRC_UNPACK(bytes, *value);
    return true;
}

/* Rows get the numbers that they had, and so their parents' numbers hold. */
static bool unpack_row(struct trc_tally *tally, struct trc_intern *names, struct trc_cursor *bytes)
{
    struct trc_row_key key;
    TRC_UNPACK(bytes, key);
    key.name = trc_intern_add(names, trc_unpack_text(bytes));
    uint32_t index = key.name == TRC_NONE ? TRC_NONE : trc_tally_add_row(tally, key);
    if (index == TRC_NONE)
        return false;
    struct trc_row *row = &tally->rows.items[index];
    TRC_UNPACK(bytes, row->summary);
    row->summary.histogram = (struct trc_histogram){};
    TRC_UNPACK(bytes, row->overhead_ps);
    if (row->gauge)
        TRC_UNPACK(bytes, *row->gauge);
    return unpack_buckets(&row->summary.histogram, bytes) && trc_row_make_meters(row) &&
           unpack_meters(row->meters, bytes);
}

static void pack_tally(void *context, struct trc_buffer *bytes)
{
    const struct trc_counted *counted = context;
    trc_buffer_append_varint(bytes, counted->road->seen);
    trc_buffer_append_varint(bytes, counted->tally->args.keys.count);
    TRC_EACH(arg, &counted->tally->args.keys)
        trc_pack_text(bytes, *arg);
    for (uint32_t row = 0; row < counted->tally->rows.count; row++)
        pack_row(counted, row, bytes);
}

static bool add_tally(void *context, struct trc_cursor *bytes)
{
    const struct trc_counted *counted = context;
    TRC_AUTO(trc_tally_free) struct trc_tally other = {};
    counted->road->seen |= (unsigned)trc_cursor_varint(bytes);
    for (uint64_t left = trc_cursor_varint(bytes); left; left--)
        if (trc_intern_add(&other.args, trc_unpack_text(bytes)) == TRC_NONE)
            return false;
    while (bytes->left)
        if (!unpack_row(&other, &counted->road->trace.names, bytes))
            return false;
    return trc_tally_merge(counted->tally, &other);
}

struct trc_cargo trc_tally_cargo(struct trc_counted *counted)
{
    return (struct trc_cargo){counted, pack_tally, add_tally};
}
