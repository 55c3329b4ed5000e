#include "cmd/export/line_merge.h"

#include "format/io.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    MEMORY_FOR_RUNS = 16 << 20,
    READ_SIZE = 8 << 10, /* small, since every busy thread may have a run in the file */
    WRITE_SIZE = 64 << 10,
};

/* The part of a run that is in memory, and where the rest is in the file. */
struct lines {
    uint64_t file_start, file_next, file_end;
    size_t next;
    TRC_ARRAY(uint8_t) bytes;
};

struct trc_waiting_run {
    int64_t time_ns; /* of its next line */
    uint32_t stream;
    uint64_t number;
    struct lines *lines;
};

static bool comes_before(const struct trc_waiting_run *a, const struct trc_waiting_run *b)
{
    if (a->time_ns != b->time_ns)
        return a->time_ns < b->time_ns;
    return a->stream != b->stream ? a->stream < b->stream : a->number < b->number;
}

static void sift_last_up(struct trc_line_merge *merge)
{
    struct trc_waiting_run *heap = merge->heap.items, run = *trc_array_last(&merge->heap);
    size_t at = merge->heap.count - 1;
    for (; at && comes_before(&run, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = run;
}

static void sift_first_down(struct trc_line_merge *merge)
{
    struct trc_waiting_run *heap = merge->heap.items, run = heap[0];
    size_t at = 0;
    for (size_t child = 1; child < merge->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < merge->heap.count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &run))
            break;
        heap[at] = heap[child];
    }
    heap[at] = run;
}

static bool keep_in_memory(struct trc_line_merge *merge, struct lines *lines,
                           const struct trc_buffer *run, struct trc_error *error)
{
    if (!trc_array_reserve(&lines->bytes, run->count))
        return trc_out_of_memory(error);
    memcpy(lines->bytes.items, run->items, run->count);
    lines->bytes.count = run->count;
    merge->bytes_in_memory += run->count;
    return true;
}

static bool keep_in_file(struct trc_line_merge *merge, struct lines *lines,
                         const struct trc_buffer *run, struct trc_error *error)
{
    if (!merge->has_file) {
        merge->file = trc_temporary_file();
        if (merge->file < 0)
            return trc_fail_errno(error, errno, "cannot make a temporary file in TMPDIR");
        merge->has_file = true;
    }
    if (!trc_write_all(merge->file, run->items, run->count))
        return trc_fail_errno(error, errno, "cannot write a temporary file in TMPDIR");
    lines->file_start = lines->file_next = merge->file_size;
    lines->file_end = merge->file_size += run->count;
    return true;
}

bool trc_line_merge_add(struct trc_line_merge *merge, uint32_t stream, struct trc_buffer *run,
                        struct trc_error *error)
{
    if (run->failed)
        return trc_out_of_memory(error);
    if (!run->count)
        return true;
    struct trc_line_head first;
    memcpy(&first, run->items, sizeof first);
    struct trc_waiting_run waiting = {first.time_ns, stream, merge->runs_added++,
                                      calloc(1, sizeof(struct lines))};
    if (!waiting.lines || !trc_array_push(&merge->heap, waiting)) {
        free(waiting.lines);
        return trc_out_of_memory(error);
    }
    sift_last_up(merge);
    bool fits = merge->bytes_in_memory + run->count <= MEMORY_FOR_RUNS || run->count <= READ_SIZE;
    bool kept = (fits ? keep_in_memory : keep_in_file)(merge, waiting.lines, run, error);
    run->count = 0;
    return kept;
}

/* Brings at least the next `size` bytes of a run into memory. */
static bool load(struct trc_line_merge *merge, struct lines *lines, size_t size,
                 struct trc_error *error)
{
    size_t held = lines->bytes.count - lines->next;
    if (held >= size)
        return true;
    size_t wanted = TRC_MIN(TRC_MAX(size, READ_SIZE) - held, lines->file_end - lines->file_next);
    if (!trc_array_reserve(&lines->bytes, held + wanted))
        return trc_out_of_memory(error);
    memmove(lines->bytes.items, lines->bytes.items + lines->next, held);
    if (!trc_read_at(merge->file, lines->bytes.items + held, wanted, lines->file_next))
        return trc_fail_errno(error, errno, "cannot read a temporary file");
    lines->file_next += wanted;
    lines->next = 0;
    lines->bytes.count = held + wanted;
    return true;
}

static bool peek(struct trc_line_merge *merge, struct lines *lines, struct trc_line_head *head,
                 struct trc_error *error)
{
    if (!load(merge, lines, sizeof *head, error))
        return false;
    memcpy(head, lines->bytes.items + lines->next, sizeof *head);
    return true;
}

static void release(struct trc_line_merge *merge, struct lines *lines)
{
    /* Where the file system can't make holes, the file merely stays larger. */
    if (lines->file_end)
        fallocate(merge->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)lines->file_start,
                  (off_t)(lines->file_end - lines->file_start));
    else
        merge->bytes_in_memory -= lines->bytes.count;
    trc_array_free(&lines->bytes);
    free(lines);
}

static bool take_earliest_line(struct trc_line_merge *merge, struct trc_error *error)
{
    struct trc_waiting_run *run = merge->heap.items;
    struct lines *lines = run->lines;
    struct trc_line_head head;
    if (!peek(merge, lines, &head, error) || !load(merge, lines, sizeof head + head.size, error))
        return false;
    trc_buffer_append(&merge->merged, lines->bytes.items + lines->next + sizeof head, head.size);
    lines->next += sizeof head + head.size;

    if (lines->next == lines->bytes.count && lines->file_next == lines->file_end) {
        release(merge, lines);
        *run = merge->heap.items[--merge->heap.count];
    } else if (peek(merge, lines, &head, error)) {
        run->time_ns = head.time_ns;
    } else {
        return false;
    }
    sift_first_down(merge);
    return true;
}

bool trc_line_merge_write_before(struct trc_line_merge *merge, int64_t time_ns,
                                 struct trc_error *error)
{
    while (merge->heap.count && merge->heap.items->time_ns < time_ns) {
        if (!take_earliest_line(merge, error))
            return false;
        if (merge->merged.count >= WRITE_SIZE &&
            !trc_output_drain(merge->output, &merge->merged, error))
            return false;
    }
    return trc_output_drain(merge->output, &merge->merged, error);
}

void trc_line_merge_free(struct trc_line_merge *merge)
{
    TRC_EACH(run, &merge->heap)
        release(merge, run->lines);
    trc_array_free(&merge->heap);
    trc_buffer_free(&merge->merged);
    if (merge->has_file)
        close(merge->file);
    merge->has_file = false;
}
