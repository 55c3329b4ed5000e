#include "cmd/import/runs.h"

#include "format/io.h"

#include <errno.h>

enum {
    PIECE_SIZE = 128 << 10,
    SMALLEST_PIECE = 1 << 10,
    ALL_PIECES_SIZE = 16 << 20,
    BLOCK_SIZE = 1 << 20,
};

static inline void append_item(struct trc_buffer *items, const struct trc_item *item, size_t size)
{
    if (size == sizeof *item) /* a copy of a known size needs no call */
        trc_buffer_append(items, item, sizeof *item);
    else
        trc_buffer_append(items, item, size);
}

bool trc_runs_add(struct trc_runs *runs, const struct trc_sort_key *keys, size_t count,
                  struct trc_error *error)
{
    uint64_t start = runs->list.count ? trc_array_last(&runs->list)->end : 0;
    if (!trc_array_push(&runs->list, (struct trc_run){.offset = start, .end = start}))
        return trc_out_of_memory(error);
    if (runs->list.count == 1 && (runs->descriptor = trc_temporary_file()) < 0)
        return trc_fail_errno(error, errno, "cannot make a temporary file to sort in");
    TRC_AUTO(trc_buffer_free) struct trc_buffer piece = {};
    for (size_t i = 0; i < count; piece.count = 0) {
        for (; i < count && piece.count < PIECE_SIZE; i++)
            append_item(&piece, keys[i].item, trc_item_size(keys[i].item));
        if (piece.failed || !trc_write_all(runs->descriptor, piece.items, piece.count))
            return trc_fail_errno(error, errno, "cannot write a temporary file to sort in");
        trc_array_last(&runs->list)->end += piece.count;
    }
    return true;
}

static bool read_on(const struct trc_runs *runs, struct trc_run *run, struct trc_buffer *into,
                    size_t size, struct trc_error *error)
{
    uint8_t *room = trc_buffer_room(into, size);
    if (!room)
        return trc_out_of_memory(error);
    into->count += size;
    run->offset += size;
    return trc_read_at(runs->descriptor, room, size, run->offset - size) ||
           trc_fail_errno(error, errno, "cannot read a temporary file");
}

/* The runs share a fixed amount of memory, so an item's values may stay in the file for now. */
static bool read_piece(const struct trc_runs *runs, struct trc_run *run, struct trc_error *error)
{
    size_t share = TRC_MIN(TRC_MAX(ALL_PIECES_SIZE / runs->list.count, SMALLEST_PIECE), PIECE_SIZE);
    run->bytes.count -= run->used;
    if (run->bytes.count)
        memmove(run->bytes.items, run->bytes.items + run->used, run->bytes.count);
    run->used = 0;
    return read_on(runs, run, &run->bytes,
                   TRC_MIN(share - run->bytes.count - 1, run->end - run->offset), error);
}

static inline bool load_head(const struct trc_runs *runs, struct trc_run_head *head,
                             struct trc_error *error)
{
    struct trc_run *run = head->run;
    if (run->bytes.count - run->used < sizeof(struct trc_item) && !read_piece(runs, run, error))
        return false;
    head->key = trc_sort_key_of((const void *)(run->bytes.items + run->used));
    return true;
}

static inline void sift_down(struct trc_runs *runs, size_t at)
{
    struct trc_run_head *heap = runs->heap.items;
    for (size_t child; (child = 2 * at + 1) < runs->heap.count; at = child) {
        child +=
            child + 1 < runs->heap.count && trc_is_before(&heap[child + 1].key, &heap[child].key);
        if (!trc_is_before(&heap[child].key, &heap[at].key))
            return;
        struct trc_run_head head = heap[at];
        heap[at] = heap[child];
        heap[child] = head;
    }
}

bool trc_runs_finish(struct trc_runs *runs, struct trc_error *error)
{
    if (!trc_array_resize(&runs->heap, runs->list.count))
        return trc_out_of_memory(error);
    for (size_t i = runs->list.count; i-- > 0;) {
        runs->heap.items[i].run = &runs->list.items[i];
        if (!load_head(runs, &runs->heap.items[i], error))
            return false;
        sift_down(runs, i);
    }
    return true;
}

bool trc_runs_merge(struct trc_runs *runs, struct trc_buffer *block, struct trc_error *error)
{
    for (block->count = 0; runs->heap.count && block->count < BLOCK_SIZE; sift_down(runs, 0)) {
        struct trc_run_head *head = runs->heap.items;
        struct trc_run *run = head->run;
        size_t size = trc_item_size(head->key.item),
               held = TRC_MIN(size, run->bytes.count - run->used);
        append_item(block, head->key.item, held);
        run->used += held;
        if (held < size && !read_on(runs, run, block, size - held, error))
            return false;
        if (run->used == run->bytes.count && run->offset == run->end)
            *head = runs->heap.items[--runs->heap.count];
        else if (!load_head(runs, head, error))
            return false;
    }
    return !block->failed || trc_out_of_memory(error);
}

void trc_runs_free(struct trc_runs *runs)
{
    if (runs->list.count)
        trc_close(&runs->descriptor);
    TRC_EACH(run, &runs->list)
        trc_buffer_free(&run->bytes);
    trc_array_free(&runs->list);
    trc_array_free(&runs->heap);
}
