#include "format/intern.h"

#include "format/hash.h"

/* A slot holds half of the key's hash above its number plus one; 0 is an empty slot. */
static uint32_t slot_hash(uint64_t slot)
{
    return (uint32_t)(slot >> 32);
}

static uint32_t slot_number(uint64_t slot)
{
    return (uint32_t)slot - 1;
}

static uint64_t *find_slot(const struct trc_intern *table, struct trc_text key, uint32_t hash)
{
    size_t mask = table->slots.count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        uint64_t *slot = &table->slots.items[at];
        if (!*slot || (slot_hash(*slot) == hash &&
                       trc_text_equal(table->keys.items[slot_number(*slot)], key)))
            return slot;
    }
}

static bool double_slots(struct trc_intern *table)
{
    size_t count = TRC_MAX(table->slots.count * 2, 16);
    typeof(table->slots) larger = {};
    if (!trc_array_resize(&larger, count))
        return false;
    TRC_EACH(slot, &table->slots) {
        size_t at = slot_hash(*slot) & (count - 1);
        while (*slot && larger.items[at])
            at = (at + 1) & (count - 1);
        larger.items[at] |= *slot;
    }
    trc_array_free(&table->slots);
    table->slots = larger;
    return true;
}

uint32_t trc_intern_add(struct trc_intern *table, struct trc_text key)
{
    if (table->keys.count * 2 >= table->slots.count && !double_slots(table))
        return TRC_NONE;
    uint32_t hash = (uint32_t)trc_hash(key.bytes, key.size);
    uint64_t *slot = find_slot(table, key, hash);
    if (!*slot) {
        struct trc_text copy = {trc_arena_copy(&table->storage, key), key.size};
        if (!copy.bytes || table->keys.count >= INT32_MAX || !trc_array_push(&table->keys, copy))
            return TRC_NONE;
        *slot = (uint64_t)hash << 32 | table->keys.count;
    }
    return slot_number(*slot);
}

uint32_t trc_intern_find(const struct trc_intern *table, struct trc_text key)
{
    if (!table->slots.count)
        return TRC_NONE;
    return slot_number(*find_slot(table, key, (uint32_t)trc_hash(key.bytes, key.size)));
}

void trc_intern_clear(struct trc_intern *table)
{
    if (table->keys.count)
        memset(table->slots.items, 0, table->slots.count * sizeof *table->slots.items);
    table->keys.count = 0;
    trc_arena_reset(&table->storage);
}

void trc_intern_free(struct trc_intern *table)
{
    trc_array_free(&table->keys);
    trc_array_free(&table->slots);
    trc_arena_free(&table->storage);
}
