/* Counts durations in buckets that are at most 1/64 of their value wide. Histograms add up exactly.
 * A zeroed one is empty. */
#ifndef TRC_FORMAT_HISTOGRAM_H
#define TRC_FORMAT_HISTOGRAM_H

#include <stdint.h>

/* A trace can have a million timers, so a histogram starts as a list of the buckets that were hit,
 * and then counts in 16 bits over just the range in use. */
struct trc_histogram {
    uint16_t *items;   /* the list while `size` is 0, and then the counts' low bits */
    uint64_t *carries; /* the counts' other bits; NULL until one needs them */
    uint16_t first;    /* the bucket of items[0] */
    uint16_t size;
    uint16_t listed;
};

static inline unsigned trc_bucket_of(uint64_t ns)
{
    unsigned shift = 57 - (unsigned)__builtin_clzll(ns | 64);
    return shift * 64 + (unsigned)(ns >> shift);
}

/* The functions that add return false without memory. */
bool trc_histogram_add_many(struct trc_histogram *histogram, unsigned bucket, uint64_t count);

static inline bool trc_histogram_add(struct trc_histogram *histogram, uint64_t ns)
{
    unsigned bucket = trc_bucket_of(ns);
    unsigned place = bucket - histogram->first;
    if (__builtin_expect(place >= histogram->size || histogram->items[place] == UINT16_MAX, 0))
        return trc_histogram_add_many(histogram, bucket, 1);
    histogram->items[place]++;
    return true;
}

/* Unless it is inlined first, gcc finds that it has no effect, and drops the call. */
static inline __attribute__((always_inline)) void
trc_histogram_prefetch(const struct trc_histogram *histogram, uint64_t ns)
{
    unsigned place = histogram->size ? trc_bucket_of(ns) - histogram->first : histogram->listed;
    __builtin_prefetch(
        (const void *)((uintptr_t)histogram->items + place * sizeof *histogram->items));
}

bool trc_histogram_merge(struct trc_histogram *into, const struct trc_histogram *from);

/* Steps through the buckets that were hit, lowest first; one may come several times. `*place`
 * starts at 0. Returns a count for `*bucket`, or 0 after the last. */
uint64_t trc_histogram_next(struct trc_histogram *histogram, unsigned *place, unsigned *bucket);

/* The middle of the bucket that holds the `rank`th smallest duration, counted from 1. */
uint64_t trc_histogram_at_rank(struct trc_histogram *histogram, uint64_t rank);

void trc_histogram_free(struct trc_histogram *histogram);

#endif
