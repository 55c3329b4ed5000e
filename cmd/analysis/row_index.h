/* Finds a tally's row by its key. It is not a trc_intern, because every span is looked up here, and
 * that must take a few cycles and one cache line. A zeroed index is empty. */
#ifndef TRC_CMD_ANALYSIS_ROW_INDEX_H
#define TRC_CMD_ANALYSIS_ROW_INDEX_H

#include "format/intern.h"

struct trc_row_key {
    uint32_t name;
    uint32_t kind;
    uint32_t parent; /* a row, or TRC_NONE */
    /* A stream or its `identity`, a recording's `process`, or else TRC_NONE, a rank or a number in
     * `args`. */
    uint32_t group;
};

struct trc_row_slot {
    uint32_t name_and_kind;
    uint32_t parent;
    uint32_t group;
    uint32_t row_plus_one;
};

struct trc_row_index {
    TRC_ARRAY(struct trc_row_slot) slots; /* a power of two */
    unsigned shift;                       /* leaves as many of a hash's top bits */
};

/* The limit on the text of names keeps their numbers far below 2^30. */
static inline uint32_t trc_name_and_kind(struct trc_row_key key)
{
    return key.name + (key.kind << 30);
}

/* `parent_hash` is 0 for a root. Unlike the parent's row, it is known without waiting for the
 * look-up before, so the cache misses of a path overlap. The golden ratio spreads names that are
 * numbered in a row so evenly that they hardly ever share a slot. Without the 1, a key
 * of zeros would hash to 0 at every depth of a recursion. */
static inline uint32_t trc_row_hash(struct trc_row_key key, uint32_t parent_hash)
{
    uint32_t own = (trc_name_and_kind(key) + 1 + key.group * 0x85ebca6bU) * 0x9e3779b1U;
    return own + (parent_hash << 15 | parent_hash >> 17) * 0xc2b2ae35U;
}

/* These need an index that has slots. */
static inline struct trc_row_slot *trc_row_first_slot(const struct trc_row_index *index,
                                                      uint32_t hash)
{
    return &index->slots.items[hash >> index->shift];
}

/* Field by field: memcmp() would first store the key, and stall on loading it back wider. */
static inline bool trc_row_slot_holds(const struct trc_row_slot *slot, struct trc_row_key key)
{
    uint32_t difference = (slot->name_and_kind ^ trc_name_and_kind(key)) |
                          (slot->parent ^ key.parent) | (slot->group ^ key.group);
    return !difference && slot->row_plus_one;
}

/* The slot that has the key, or else the empty one where it belongs. */
struct trc_row_slot *trc_row_index_find(const struct trc_row_index *index, struct trc_row_key key,
                                        uint32_t hash);

static inline struct trc_row_slot trc_row_slot_of(struct trc_row_key key, uint32_t row)
{
    return (struct trc_row_slot){trc_name_and_kind(key), key.parent, key.group, row + 1};
}

bool trc_row_index_is_too_small(const struct trc_row_index *index, size_t rows);

/* Makes it empty, and large enough for so many rows. False without memory. */
bool trc_row_index_restart(struct trc_row_index *index, size_t rows);

#endif
