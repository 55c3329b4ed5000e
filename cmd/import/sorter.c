#include "cmd/import/sorter.h"

#include "format/io.h"

#include <errno.h>

enum {
    RUN_SIZE = 32 << 20,
    PIECE_SIZE = 64 << 10,
};

static size_t size_of(const struct trc_item *item)
{
    return sizeof *item + ((item->values_size + (size_t)7) & ~(size_t)7);
}

static inline bool is_before(const struct trc_sort_key *a, const struct trc_sort_key *b)
{
    if (a->group != b->group)
        return a->group < b->group;
    if (a->time_ns != b->time_ns)
        return a->time_ns < b->time_ns;
    return a->item->end_ns != b->item->end_ns ? a->item->end_ns > b->item->end_ns
                                              : a->item->order < b->item->order;
}

/* Traces are nearly in order, so what is in place at the front costs only comparisons. */
static void merge(struct trc_sort_key *keys, size_t middle, size_t count,
                  struct trc_sort_key *scratch)
{
    size_t first = middle;
    while (first && is_before(&keys[middle], &keys[first - 1]))
        first--;
    memcpy(scratch, keys + first, (middle - first) * sizeof *keys);
    const struct trc_sort_key *left = scratch, *left_end = scratch + (middle - first),
                              *right = keys + middle;
    for (struct trc_sort_key *to = keys + first; left < left_end; to++)
        *to = right < keys + count && is_before(right, left) ? *right++ : *left++;
}

static bool sort(struct trc_sorter *sorter)
{
    for (size_t at = 0; at < sorter->items.count;) {
        const struct trc_item *item = (const void *)(sorter->items.items + at);
        if (!trc_array_push(&sorter->keys, (struct trc_sort_key){item->group, item->time_ns, item}))
            return false;
        at += size_of(item);
    }
    size_t count = sorter->keys.count;
    if (!trc_array_reserve(&sorter->keys, 2 * count))
        return false;
    for (size_t width = 1; width < count; width *= 2)
        for (size_t first = 0; first + width < count; first += 2 * width)
            merge(sorter->keys.items + first, width, TRC_MIN(2 * width, count - first),
                  sorter->keys.items + count);
    return true;
}

static bool spill(struct trc_sorter *sorter, struct trc_error *error)
{
    uint64_t start = sorter->runs.count ? trc_array_last(&sorter->runs)->end : 0;
    if (!sort(sorter) ||
        !trc_array_push(&sorter->runs, (struct trc_sorted_run){.offset = start,
                                                               .end = start + sorter->items.count}))
        return trc_out_of_memory(error);
    if (sorter->runs.count == 1 && (sorter->descriptor = trc_temporary_file()) < 0)
        return trc_fail_errno(error, errno, "cannot make a temporary file to sort in");
    TRC_AUTO(trc_buffer_free) struct trc_buffer piece = {0};
    TRC_EACH(key, &sorter->keys) {
        trc_buffer_append(&piece, key->item, size_of(key->item));
        if (piece.count < PIECE_SIZE && key != trc_array_last(&sorter->keys))
            continue;
        if (piece.failed || !trc_write_all(sorter->descriptor, piece.items, piece.count))
            return trc_fail_errno(error, errno, "cannot write a temporary file to sort in");
        piece.count = 0;
    }
    sorter->items.count = sorter->keys.count = 0;
    return true;
}

uint8_t *trc_sorter_add(struct trc_sorter *sorter, const struct trc_item *item,
                        struct trc_error *error)
{
    if (sorter->items.count >= RUN_SIZE && !spill(sorter, error))
        return NULL;
    uint8_t *room = trc_buffer_room(&sorter->items, size_of(item));
    if (!room) {
        trc_error_set_out_of_memory(error);
        return NULL;
    }
    memset(room + size_of(item) - 8, 0, 8);
    memcpy(room, item, sizeof *item);
    sorter->items.count += size_of(item);
    return room + sizeof *item;
}

static const struct trc_item *head_of(const struct trc_sorted_run *run)
{
    return (const void *)(run->bytes.items + run->used);
}

/* Makes sure that the run's next `size` bytes are in memory. */
static bool load(const struct trc_sorter *sorter, struct trc_sorted_run *run, size_t size,
                 struct trc_error *error)
{
    size_t held = run->bytes.count - run->used,
           more = TRC_MIN(size + PIECE_SIZE, run->end - run->offset);
    if (held >= size)
        return true;
    if (!trc_array_reserve(&run->bytes, held + more + 1))
        return trc_out_of_memory(error);
    memmove(run->bytes.items, run->bytes.items + run->used, held);
    run->used = 0;
    run->bytes.count = held + more;
    run->offset += more;
    return trc_read_at(sorter->descriptor, run->bytes.items + held, more, run->offset - more) ||
           trc_fail_errno(error, errno, "cannot read a temporary file");
}

/* The heap of heads and the runs are kept in the same order. */
static void sift_down(struct trc_sorter *sorter, size_t at)
{
    struct trc_sort_key *heap = sorter->keys.items;
    for (size_t child; (child = 2 * at + 1) < sorter->keys.count; at = child) {
        child += child + 1 < sorter->keys.count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &heap[at]))
            return;
        struct trc_sort_key key = heap[at];
        struct trc_sorted_run run = sorter->runs.items[at];
        heap[at] = heap[child];
        sorter->runs.items[at] = sorter->runs.items[child];
        heap[child] = key;
        sorter->runs.items[child] = run;
    }
}

static bool load_head(struct trc_sorter *sorter, size_t index, struct trc_error *error)
{
    struct trc_sorted_run *run = &sorter->runs.items[index];
    if (!load(sorter, run, sizeof(struct trc_item), error) ||
        !load(sorter, run, size_of(head_of(run)), error))
        return false;
    sorter->keys.items[index] =
        (struct trc_sort_key){head_of(run)->group, head_of(run)->time_ns, head_of(run)};
    return true;
}

bool trc_sorter_finish(struct trc_sorter *sorter, struct trc_error *error)
{
    if (!sorter->runs.count)
        return sort(sorter) || trc_out_of_memory(error);
    if (!spill(sorter, error))
        return false;
    trc_buffer_free(&sorter->items);
    trc_array_free(&sorter->keys);
    if (!trc_array_resize(&sorter->keys, sorter->runs.count))
        return trc_out_of_memory(error);
    for (size_t i = sorter->runs.count; i-- > 0;) {
        if (!load_head(sorter, i, error))
            return false;
        sift_down(sorter, i);
    }
    return true;
}

static bool drop_first_head(struct trc_sorter *sorter, struct trc_error *error)
{
    struct trc_sorted_run *run = sorter->runs.items;
    run->used += size_of(head_of(run));
    if (run->used == run->bytes.count && run->offset == run->end) {
        struct trc_sorted_run spent = *run;
        size_t last = --sorter->keys.count;
        sorter->keys.items[0] = sorter->keys.items[last];
        *run = sorter->runs.items[last];
        sorter->runs.items[last] = spent;
    } else if (!load_head(sorter, 0, error)) {
        return false;
    }
    sift_down(sorter, 0);
    return true;
}

bool trc_sorter_next(struct trc_sorter *sorter, const struct trc_item **item,
                     struct trc_error *error)
{
    size_t index = sorter->runs.count ? 0 : sorter->taken;
    if (sorter->runs.count && sorter->taken && sorter->keys.count &&
        !drop_first_head(sorter, error))
        return false;
    sorter->taken++;
    *item = index < sorter->keys.count ? sorter->keys.items[index].item : NULL;
    return true;
}

void trc_sorter_free(struct trc_sorter *sorter)
{
    if (sorter->runs.count)
        trc_close(&sorter->descriptor);
    TRC_EACH(run, &sorter->runs)
        trc_buffer_free(&run->bytes);
    trc_array_free(&sorter->runs);
    trc_array_free(&sorter->keys);
    trc_buffer_free(&sorter->items);
    sorter->taken = 0;
}
