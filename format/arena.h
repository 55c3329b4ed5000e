/* Allocations that never move, and are freed together. A zeroed arena is empty. */
#ifndef TRC_FORMAT_ARENA_H
#define TRC_FORMAT_ARENA_H

#include "format/text.h"

struct trc_arena {
    struct trc_arena_page *page;
    size_t used; /* of the newest page */
    size_t total;
};

/* Returns bytes aligned to 8, or NULL. */
void *trc_arena_allocate(struct trc_arena *arena, size_t size);

/* Returns a copy with a NUL after it, or NULL. */
char *trc_arena_copy(struct trc_arena *arena, struct trc_text text);

/* Ends every allocation, and keeps the newest page for the next ones. */
void trc_arena_reset(struct trc_arena *arena);
void trc_arena_free(struct trc_arena *arena);

#endif
