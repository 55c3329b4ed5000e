/* Sorted runs of items in a temporary file, and their merge. */
#ifndef TRC_CMD_IMPORT_RUNS_H
#define TRC_CMD_IMPORT_RUNS_H

#include "cmd/import/item.h"
#include "format/error.h"

struct trc_run {
    uint64_t offset, end; /* of what is still in the file */
    struct trc_buffer bytes;
    size_t used;
};

/* Zeroed, it has none. */
struct trc_runs {
    int descriptor; /* once there is a run */
    TRC_ARRAY(struct trc_run) list;
    TRC_ARRAY(struct trc_run_head {
        struct trc_sort_key key;
        struct trc_run *run;
    }) heap;
};

/* Writes the items that the sorted keys point to. */
bool trc_runs_add(struct trc_runs *runs, const struct trc_sort_key *keys, size_t count,
                  struct trc_error *error);

/* Call it once, between adding and merging. */
bool trc_runs_finish(struct trc_runs *runs, struct trc_error *error);

/* Puts the next items in place of those in `block`, which is empty after the last. */
bool trc_runs_merge(struct trc_runs *runs, struct trc_buffer *block, struct trc_error *error);

/* Leaves it with none. */
void trc_runs_free(struct trc_runs *runs);

#endif
