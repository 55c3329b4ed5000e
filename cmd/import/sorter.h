/* Sorts items of any number in bounded memory, by spilling sorted runs to a temporary file. */
#ifndef TRC_CMD_IMPORT_SORTER_H
#define TRC_CMD_IMPORT_SORTER_H

#include "cmd/import/errand.h"
#include "cmd/import/runs.h"

enum {
    TRC_RUN_SIZE = 4 << 20
};

/* Zeroed, it is empty. Set `errand.has_own_thread` to spill and merge beside the caller. */
struct trc_sorter {
    struct trc_buffer items; /* those being added, or taken */
    size_t taken;            /* bytes of `items` if it has spilled, and else keys */
    bool has_spilled;

    struct trc_errand errand; /* has the rest */
    struct trc_buffer spare;  /* the items being spilled, or merged */
    TRC_ARRAY(struct trc_sort_key) keys;
    struct trc_runs runs;
};

bool trc_sorter_spill(struct trc_sorter *sorter, struct trc_error *error);

/* Returns where the item's values go, or NULL. */
static inline uint8_t *trc_sorter_add(struct trc_sorter *sorter, const struct trc_item *item,
                                      struct trc_error *error)
{
    if (sorter->items.count + trc_item_size(item) >= TRC_RUN_SIZE && sorter->items.count &&
        !trc_sorter_spill(sorter, error))
        return NULL;
    uint8_t *values = trc_item_append(&sorter->items, item);
    if (!values)
        trc_error_set_out_of_memory(error);
    return values;
}

/* Call it once, between adding and taking. */
bool trc_sorter_finish(struct trc_sorter *sorter, struct trc_error *error);

/* Gives the next item in the order of trc_is_before(), valid until the next call, or NULL after the
 * last. */
bool trc_sorter_next(struct trc_sorter *sorter, const struct trc_item **item,
                     struct trc_error *error);

/* Leaves it empty. */
void trc_sorter_free(struct trc_sorter *sorter);

#endif
