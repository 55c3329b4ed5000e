#include "cmd/analysis/row_index.h"

enum {
    LEAST_BITS = 8,
    /* Up to this size an index is kept sparse, since each collision is a mispredicted branch. */
    MOST_SPARSE_SLOTS = 1 << 17,
};

struct trc_row_slot *trc_row_index_find(const struct trc_row_index *index, struct trc_row_key key,
                                        uint32_t hash)
{
    struct trc_row_slot *slot = trc_row_first_slot(index, hash);
    while (slot->row_plus_one && !trc_row_slot_holds(slot, key))
        slot = slot == trc_array_last(&index->slots) ? index->slots.items : slot + 1;
    return slot;
}

static bool is_roomy(size_t slots, size_t rows)
{
    return rows * (slots < MOST_SPARSE_SLOTS ? 8 : 2) <= slots;
}

bool trc_row_index_is_too_small(const struct trc_row_index *index, size_t rows)
{
    return !is_roomy(index->slots.count, rows);
}

bool trc_row_index_restart(struct trc_row_index *index, size_t rows)
{
    struct trc_row_index larger = {.shift = 32 - LEAST_BITS};
    size_t count = 1 << LEAST_BITS;
    for (; larger.shift && !is_roomy(count, rows); larger.shift--)
        count *= 2;
    if (!larger.shift || !trc_array_resize(&larger.slots, count))
        return false;
    trc_array_free(&index->slots);
    *index = larger;
    return true;
}
