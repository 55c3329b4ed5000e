#include "cmd/import/open_begins.h"

/* What a begin shares with an end. The higher, the more an end prefers it. A link is a begin's
 * place times KINSHIP_COUNT, plus one of these. */
enum {
    SAME_PROCESS = 1,
    SAME_NAME = 2,
    KINSHIP_COUNT = 4,
};

enum {
    SMALLEST_SWEEP = 16 << 10
};

struct chain_key {
    uint32_t name, process;
};

static struct chain_key key_of(unsigned kinship, uint32_t name, uint32_t process)
{
    return (struct chain_key){kinship & SAME_NAME ? name : TRC_NONE,
                              kinship & SAME_PROCESS ? process : TRC_NONE};
}

bool trc_open_begins_add(struct trc_open_begins *open, const struct trc_item *begin,
                         uint32_t process)
{
    struct trc_open_begin added = {*begin, open->values.count, process, false};
    trc_buffer_append(&open->values, begin + 1, begin->values_size);
    open->open_count++;
    return !open->values.failed && trc_array_push(&open->list, added);
}

static bool chain(struct trc_open_begins *open, const struct trc_open_begin *begin)
{
    for (unsigned kinship = 0; kinship < KINSHIP_COUNT; kinship++) {
        struct chain_key key = key_of(kinship, begin->item.name, begin->process);
        uint32_t number = trc_intern_add(&open->chain_keys, TRC_KEY(key));
        if (number == TRC_NONE ||
            (number == open->latest.count && !trc_array_push(&open->latest, TRC_NONE)) ||
            !trc_array_push(&open->earlier, open->latest.items[number]))
            return false;
        open->latest.items[number] = (uint32_t)open->earlier.count - 1;
    }
    return true;
}

static void drop_chains(struct trc_open_begins *open)
{
    if (open->chained_count)
        trc_intern_free(&open->chain_keys);
    open->chained_count = open->latest.count = open->earlier.count = 0;
}

static struct trc_open_begin *latest_with(struct trc_open_begins *open, struct chain_key key)
{
    uint32_t number = trc_intern_find(&open->chain_keys, TRC_KEY(key));
    if (number == TRC_NONE)
        return NULL;
    for (uint32_t *link = &open->latest.items[number]; *link != TRC_NONE;
         *link = open->earlier.items[*link]) {
        struct trc_open_begin *begin = &open->list.items[*link / KINSHIP_COUNT];
        if (!begin->has_ended)
            return begin;
    }
    return NULL;
}

bool trc_open_begins_find(struct trc_open_begins *open, const struct trc_item *end,
                          uint32_t process, struct trc_open_begin **begin)
{
    struct trc_open_begin *last = *begin = open->list.count ? trc_array_last(&open->list) : NULL;
    if (!last || end->kind == TRC_ITEM_END || open->list.count == 1 ||
        (!last->has_ended && last->item.name == end->name && last->process == process))
        return true;
    while (open->chained_count < open->list.count)
        if (!chain(open, &open->list.items[open->chained_count++]))
            return false;
    *begin = NULL;
    for (unsigned kinship = KINSHIP_COUNT; kinship-- > 0 && !*begin;)
        *begin = latest_with(open, key_of(kinship, end->name, process));
    return true;
}

/* Closes the gaps that ended begins have left. */
static void sweep(struct trc_open_begins *open)
{
    size_t kept = 0, values_size = 0;
    TRC_EACH(begin, &open->list) {
        if (begin->has_ended)
            continue;
        if (begin->item.values_size)
            memmove(open->values.items + values_size, open->values.items + begin->values_offset,
                    begin->item.values_size);
        begin->values_offset = values_size;
        values_size += begin->item.values_size;
        open->list.items[kept++] = *begin;
    }
    open->list.count = kept;
    open->values.count = values_size;
    open->ended_size = 0;
    drop_chains(open);
}

void trc_open_begins_remove(struct trc_open_begins *open, struct trc_open_begin *begin)
{
    if (!--open->open_count) {
        trc_open_begins_clear(open);
    } else if (begin == trc_array_last(&open->list) && open->list.count > open->chained_count) {
        open->list.count--;
        open->values.count = begin->values_offset;
    } else {
        begin->has_ended = true;
        open->ended_size += sizeof *begin + begin->item.values_size;
        size_t size = open->list.count * sizeof *begin + open->values.count;
        if (open->ended_size > TRC_MAX(size / 2, SMALLEST_SWEEP))
            sweep(open);
    }
}

void trc_open_begins_clear(struct trc_open_begins *open)
{
    open->list.count = open->values.count = open->open_count = open->ended_size = 0;
    drop_chains(open);
}

void trc_open_begins_free(struct trc_open_begins *open)
{
    trc_array_free(&open->list);
    trc_buffer_free(&open->values);
    trc_intern_free(&open->chain_keys);
    trc_array_free(&open->latest);
    trc_array_free(&open->earlier);
}
