#include "format/arena.h"

enum {
    SMALLEST_PAGE = 4096,
    LARGEST_PAGE = 1 << 20
};

struct trc_arena_page {
    struct trc_arena_page *older;
    size_t size;
    char bytes[];
};

static bool add_page(struct trc_arena *arena, size_t needed)
{
    size_t size = arena->page ? TRC_MIN(arena->page->size * 2, LARGEST_PAGE) : SMALLEST_PAGE;
    size = TRC_MAX(size, needed);
    struct trc_arena_page *page = malloc(sizeof *page + size);
    if (!page)
        return false;
    page->older = arena->page;
    page->size = size;
    arena->page = page;
    arena->used = 0;
    return true;
}

void *trc_arena_allocate(struct trc_arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if ((!arena->page || size > arena->page->size - arena->used) && !add_page(arena, size))
        return NULL;
    void *bytes = arena->page->bytes + arena->used;
    arena->used += size;
    arena->total += size;
    return bytes;
}

char *trc_arena_copy(struct trc_arena *arena, struct trc_text text)
{
    char *copy = trc_arena_allocate(arena, text.size + 1);
    if (!copy)
        return NULL;
    if (text.size)
        memcpy(copy, text.bytes, text.size);
    copy[text.size] = '\0';
    return copy;
}

void trc_arena_reset(struct trc_arena *arena)
{
    while (arena->page && arena->page->older) {
        struct trc_arena_page *older = arena->page->older;
        arena->page->older = older->older;
        free(older);
    }
    arena->used = arena->total = 0;
}

void trc_arena_free(struct trc_arena *arena)
{
    trc_arena_reset(arena);
    free(arena->page);
    arena->page = NULL;
}
