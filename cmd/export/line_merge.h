/* Merges runs of lines, each in time order, into one output in time order. Ties go to the lower
 * stream, and then to the run that came first. Runs that wait beyond a fixed amount of memory do so
 * in a temporary file. */
#ifndef TRC_CMD_EXPORT_LINE_MERGE_H
#define TRC_CMD_EXPORT_LINE_MERGE_H

#include "cmd/cli/output.h"

/* In a run, this stands before each line. */
struct trc_line_head {
    int64_t time_ns;
    uint64_t size;
};

/* Returns the mark to end the line with, once its text has been appended to `run`. */
static inline size_t trc_line_start(struct trc_buffer *run)
{
    size_t mark = run->count;
    trc_buffer_append(run, &(struct trc_line_head){}, sizeof(struct trc_line_head));
    return mark;
}

static inline void trc_line_end(struct trc_buffer *run, size_t mark, int64_t time_ns)
{
    struct trc_line_head head = {time_ns, run->count - mark - sizeof head};
    if (!run->failed)
        memcpy(run->items + mark, &head, sizeof head);
}

/* Set `output` and zero the rest. */
struct trc_line_merge {
    struct trc_output *output;
    TRC_ARRAY(struct trc_waiting_run) heap;
    uint64_t runs_added;
    size_t bytes_in_memory;
    struct trc_buffer merged;
    bool has_file;
    int file;
    uint64_t file_size;
};

/* Takes a copy of `run`, and empties it. */
bool trc_line_merge_add(struct trc_line_merge *merge, uint32_t stream, struct trc_buffer *run,
                        struct trc_error *error);

/* Writes the lines earlier than `time_ns`. No run added later may have such a line. */
bool trc_line_merge_write_before(struct trc_line_merge *merge, int64_t time_ns,
                                 struct trc_error *error);

void trc_line_merge_free(struct trc_line_merge *merge);

#endif
