#include "format/histogram.h"

#include "format/array.h"

enum {
    OCTAVE = 64,
    FIRST_LISTED = 32, /* a cache line; each regrowth costs as much as many additions */
    MAX_LISTED = 128,
};

static bool add_to_list(struct trc_histogram *histogram, unsigned bucket)
{
    size_t listed = histogram->listed;
    if (!listed || (listed >= FIRST_LISTED && (listed & (listed - 1)) == 0)) {
        uint16_t *items =
            reallocarray(histogram->items, TRC_MAX(2 * listed, FIRST_LISTED), sizeof *items);
        if (!items)
            return false;
        histogram->items = items;
    }
    histogram->items[histogram->listed++] = (uint16_t)bucket;
    return true;
}

/* A copy of the counts or the carries, for the buckets from `low` up to `high`; or NULL. */
static void *widened(const struct trc_histogram *histogram, const void *items, size_t item_size,
                     unsigned low, unsigned high)
{
    char *copy = calloc(high - low, item_size);
    if (copy && histogram->size)
        memcpy(copy + (histogram->first - low) * item_size, items, histogram->size * item_size);
    return copy;
}

/* Makes the counts reach `bucket`, and turns a list into counts. */
static bool widen(struct trc_histogram *histogram, unsigned bucket)
{
    unsigned low = histogram->size ? TRC_MIN(bucket, histogram->first) : bucket;
    unsigned high =
        histogram->size ? TRC_MAX(bucket, histogram->first + histogram->size - 1U) : bucket;
    for (size_t i = 0; i < histogram->listed; i++) {
        low = TRC_MIN(low, histogram->items[i]);
        high = TRC_MAX(high, histogram->items[i]);
    }
    low -= low % OCTAVE;
    high += OCTAVE - high % OCTAVE;
    uint16_t *counts = widened(histogram, histogram->items, sizeof *counts, low, high);
    uint64_t *carries = NULL;
    if (histogram->carries)
        carries = widened(histogram, histogram->carries, sizeof *carries, low, high);
    if (!counts || (histogram->carries && !carries)) {
        free(counts);
        free(carries);
        return false;
    }
    for (size_t i = 0; i < histogram->listed; i++)
        counts[histogram->items[i] - low]++;
    trc_histogram_free(histogram);
    histogram->items = counts;
    histogram->carries = carries;
    histogram->first = (uint16_t)low;
    histogram->size = (uint16_t)(high - low);
    return true;
}

bool trc_histogram_add_many(struct trc_histogram *histogram, unsigned bucket, uint64_t count)
{
    if (!histogram->size && count == 1 && histogram->listed < MAX_LISTED)
        return add_to_list(histogram, bucket);
    if (bucket - histogram->first >= histogram->size && !widen(histogram, bucket))
        return false;
    uint16_t *low_bits = &histogram->items[bucket - histogram->first];
    count += *low_bits;
    if (count > UINT16_MAX) {
        if (!histogram->carries)
            histogram->carries = calloc(histogram->size, sizeof *histogram->carries);
        if (!histogram->carries)
            return false;
        histogram->carries[bucket - histogram->first] += count >> 16;
    }
    *low_bits = (uint16_t)count;
    return true;
}

static uint64_t count_at(const struct trc_histogram *histogram, unsigned place)
{
    uint64_t carried = histogram->carries ? histogram->carries[place] : 0;
    return carried << 16 | histogram->items[place];
}

bool trc_histogram_merge(struct trc_histogram *into, const struct trc_histogram *from)
{
    for (size_t i = 0; i < from->listed; i++)
        if (!trc_histogram_add_many(into, from->items[i], 1))
            return false;
    for (unsigned place = 0; place < from->size; place++) {
        uint64_t count = count_at(from, place);
        if (count && !trc_histogram_add_many(into, from->first + place, count))
            return false;
    }
    return true;
}

static uint64_t middle_of(unsigned bucket)
{
    unsigned shift = bucket < 2 * OCTAVE ? 0 : bucket / OCTAVE - 1;
    return ((uint64_t)(bucket - shift * OCTAVE) << shift) + ((uint64_t)1 << shift) / 2;
}

/* Insertion sort: the list is short, and already sorted for every rank after the first. */
static void sort_list(struct trc_histogram *histogram)
{
    for (size_t i = 1; i < histogram->listed; i++) {
        uint16_t bucket = histogram->items[i];
        size_t place = i;
        for (; place && histogram->items[place - 1] > bucket; place--)
            histogram->items[place] = histogram->items[place - 1];
        histogram->items[place] = bucket;
    }
}

uint64_t trc_histogram_next(struct trc_histogram *histogram, unsigned *place, unsigned *bucket)
{
    if (!*place)
        sort_list(histogram);
    if (*place < histogram->listed) {
        *bucket = histogram->items[(*place)++];
        return 1;
    }
    uint64_t count = 0;
    while (!count && *place < histogram->size) {
        *bucket = histogram->first + *place;
        count = count_at(histogram, (*place)++);
    }
    return count;
}

uint64_t trc_histogram_at_rank(struct trc_histogram *histogram, uint64_t rank)
{
    sort_list(histogram);
    if (rank && rank <= histogram->listed)
        return middle_of(histogram->items[rank - 1]);
    uint64_t seen = 0;
    for (unsigned place = 0; place < histogram->size; place++) {
        seen += count_at(histogram, place);
        if (seen >= rank)
            return middle_of(histogram->first + place);
    }
    return 0;
}

void trc_histogram_free(struct trc_histogram *histogram)
{
    free(histogram->items);
    free(histogram->carries);
    *histogram = (struct trc_histogram){};
}
