/* Sorts events of any number in bounded memory, by spilling sorted runs to a temporary file. */
#ifndef TRC_CMD_IMPORT_SORTER_H
#define TRC_CMD_IMPORT_SORTER_H

#include "format/buffer.h"
#include "format/error.h"
#include "format/model.h"

/* Items come out by group, time, the latest end first, and order. */
struct trc_item {
    uint64_t group;
    int64_t time_ns;
    int64_t end_ns;
    uint64_t order; /* its place in the input */
    uint32_t name;
    uint32_t track;
    uint32_t values_size; /* they follow it: see values.h */
    uint8_t kind;         /* enum trc_item_kind */
    bool is_partial;
};

struct trc_sort_key {
    uint64_t group;
    int64_t time_ns;
    const struct trc_item *item;
};

struct trc_sorted_run {
    uint64_t offset, end; /* of what is still in the file */
    struct trc_buffer bytes;
    size_t used;
};

/* Zeroed, it is empty. */
struct trc_sorter {
    struct trc_buffer items;
    TRC_ARRAY(struct trc_sort_key) keys; /* while runs are merged, a heap of their heads */
    TRC_ARRAY(struct trc_sorted_run) runs;
    int descriptor; /* once there are runs */
    size_t taken;
};

/* Returns where the item's values go, or NULL. */
uint8_t *trc_sorter_add(struct trc_sorter *sorter, const struct trc_item *item,
                        struct trc_error *error);

/* Call it once, between adding and taking. */
bool trc_sorter_finish(struct trc_sorter *sorter, struct trc_error *error);

/* Gives the next item, valid until the next call, or NULL after the last. */
bool trc_sorter_next(struct trc_sorter *sorter, const struct trc_item **item,
                     struct trc_error *error);

/* Leaves it empty. */
void trc_sorter_free(struct trc_sorter *sorter);

#endif
