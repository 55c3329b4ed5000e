/* The one hash map. It numbers distinct keys 0, 1, 2, ... so that values live in plain arrays.
 * A zeroed table is empty. */
#ifndef TRC_FORMAT_INTERN_H
#define TRC_FORMAT_INTERN_H

#include "format/arena.h"

#include <stdint.h>

constexpr uint32_t TRC_NONE = UINT32_MAX;

struct trc_intern {
    TRC_ARRAY(struct trc_text) keys; /* by number; the bytes never move, and a NUL follows them */
    TRC_ARRAY(uint64_t) slots;
    struct trc_arena storage;
};

/* Returns the key's number, which is the old `keys.count` if it is new; TRC_NONE without memory. */
uint32_t trc_intern_add(struct trc_intern *table, struct trc_text key);

/* Returns the key's number, or TRC_NONE. */
uint32_t trc_intern_find(const struct trc_intern *table, struct trc_text key);

/* Forgets every key, and keeps the memory. */
void trc_intern_clear(struct trc_intern *table);
void trc_intern_free(struct trc_intern *table);

/* A key made of an object's bytes. It must have no padding. */
#define TRC_KEY(object) ((struct trc_text){(const char *)&(object), sizeof(object)})

#endif
