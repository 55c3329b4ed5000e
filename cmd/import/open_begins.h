/* The begins of one thread, or of one async id, that have no end yet, and which of them an end
 * takes. Time and memory stay in proportion to those that are open, in whatever order they end. */
#ifndef TRC_CMD_IMPORT_OPEN_BEGINS_H
#define TRC_CMD_IMPORT_OPEN_BEGINS_H

#include "cmd/import/item.h"
#include "format/intern.h"

struct trc_open_begin {
    struct trc_item item;
    size_t values_offset;
    uint32_t process;
    bool has_ended;
};

/* Zeroed, it has none. */
struct trc_open_begins {
    TRC_ARRAY(struct trc_open_begin) list; /* the oldest first; empty if none is open */
    struct trc_buffer values;
    size_t open_count;
    size_t ended_size; /* in `list` and `values` */

    /* Chains of the begins that share a name, a process, both or nothing, each from the latest
     * back. They are made only for an end that does not take the last of `list`. */
    size_t chained_count;
    struct trc_intern chain_keys;
    TRC_ARRAY(uint32_t) latest;  /* a link for each key */
    TRC_ARRAY(uint32_t) earlier; /* the link after each link */
};

/* False without memory. */
bool trc_open_begins_add(struct trc_open_begins *open, const struct trc_item *begin,
                         uint32_t process);

/* An E takes the latest begin. An async end prefers its own name, and then its own process.
 * `*begin` is NULL if none is open. False without memory. */
bool trc_open_begins_find(struct trc_open_begins *open, const struct trc_item *end,
                          uint32_t process, struct trc_open_begin **begin);

/* The others may move. */
void trc_open_begins_remove(struct trc_open_begins *open, struct trc_open_begin *begin);

void trc_open_begins_clear(struct trc_open_begins *open);
void trc_open_begins_free(struct trc_open_begins *open);

#endif
