#include "cmd/import/sorter.h"

/* A stable pass for each byte in which the groups differ. Threads take turns in most files, and
 * once they are apart each is nearly in order. */
static void sort_by_group(struct trc_sort_key *keys, size_t count, struct trc_sort_key *scratch)
{
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= keys[i].group ^ keys[0].group;
    struct trc_sort_key *from = keys, *to = scratch;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (!(uint8_t)(differences >> shift))
            continue;
        size_t starts[257] = {};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(from[i].group >> shift) + 1]++;
        for (size_t i = 1; i < 256; i++)
            starts[i] += starts[i - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(uint8_t)(from[i].group >> shift)]++] = from[i];
        struct trc_sort_key *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
}

/* What is in place at the front costs only comparisons. */
static void merge(struct trc_sort_key *keys, size_t middle, size_t count,
                  struct trc_sort_key *scratch)
{
    size_t first = middle;
    while (first && trc_is_before(&keys[middle], &keys[first - 1]))
        first--;
    if (first == middle)
        return;
    memcpy(scratch, keys + first, (middle - first) * sizeof *keys);
    const struct trc_sort_key *left = scratch, *left_end = scratch + (middle - first),
                              *right = keys + middle;
    for (struct trc_sort_key *to = keys + first; left < left_end; to++)
        *to = right < keys + count && trc_is_before(right, left) ? *right++ : *left++;
}

static bool sort(struct trc_sorter *sorter, const struct trc_buffer *items)
{
    if (!trc_array_reserve(&sorter->keys, 2 * (items->count / sizeof(struct trc_item))))
        return false;
    struct trc_sort_key *keys = sorter->keys.items;
    size_t count = 0;
    for (size_t at = 0; at < items->count; at += trc_item_size(keys[count++].item))
        keys[count] = trc_sort_key_of((const void *)(items->items + at));
    sorter->keys.count = count;
    if (count)
        sort_by_group(keys, count, keys + count);
    for (size_t width = 1; width < count; width *= 2)
        for (size_t first = 0; first + width < count; first += 2 * width)
            merge(keys + first, width, TRC_MIN(2 * width, count - first), keys + count);
    return true;
}

static bool write_spare(void *context, struct trc_error *error)
{
    struct trc_sorter *sorter = context;
    return (sort(sorter, &sorter->spare) || trc_out_of_memory(error)) &&
           trc_runs_add(&sorter->runs, sorter->keys.items, sorter->keys.count, error);
}

static bool merge_into_spare(void *context, struct trc_error *error)
{
    struct trc_sorter *sorter = context;
    return trc_runs_merge(&sorter->runs, &sorter->spare, error);
}

/* Trades buffers with the errand once it is done, and gives it more to do. */
static bool trade(struct trc_sorter *sorter, trc_errand_function *next, struct trc_error *error)
{
    if (!trc_errand_wait(&sorter->errand, error))
        return false;
    struct trc_buffer spare = sorter->spare;
    sorter->spare = sorter->items;
    sorter->items = spare;
    sorter->taken = 0;
    trc_errand_start(&sorter->errand, next, sorter);
    return true;
}

bool trc_sorter_spill(struct trc_sorter *sorter, struct trc_error *error)
{
    sorter->has_spilled = true;
    bool is_traded = trade(sorter, write_spare, error);
    sorter->items.count = 0;
    return is_traded;
}

bool trc_sorter_finish(struct trc_sorter *sorter, struct trc_error *error)
{
    if (!sorter->has_spilled)
        return sort(sorter, &sorter->items) || trc_out_of_memory(error);
    if (!trc_sorter_spill(sorter, error) || !trc_errand_wait(&sorter->errand, error) ||
        !trc_runs_finish(&sorter->runs, error))
        return false;
    trc_array_free(&sorter->keys);
    trc_errand_start(&sorter->errand, merge_into_spare, sorter);
    return true;
}

bool trc_sorter_next(struct trc_sorter *sorter, const struct trc_item **item,
                     struct trc_error *error)
{
    if (!sorter->has_spilled) {
        *item =
            sorter->taken < sorter->keys.count ? sorter->keys.items[sorter->taken++].item : NULL;
        return true;
    }
    if (sorter->taken == sorter->items.count && !trade(sorter, merge_into_spare, error))
        return false;
    *item = sorter->items.count ? (const void *)(sorter->items.items + sorter->taken) : NULL;
    sorter->taken += *item ? trc_item_size(*item) : 0;
    return true;
}

void trc_sorter_free(struct trc_sorter *sorter)
{
    struct trc_error ignored;
    trc_errand_wait(&sorter->errand, &ignored);
    trc_runs_free(&sorter->runs);
    trc_array_free(&sorter->keys);
    trc_buffer_free(&sorter->items);
    trc_buffer_free(&sorter->spare);
    sorter->taken = 0;
    sorter->has_spilled = false;
}
