/* Pairs begins with ends, in whatever order the file has them. */
#include "cmd/import/importer.h"

enum {
    /* How far down the open activities of one id an end looks for its name. */
    DEEPEST_SEARCH = 64
};

static inline bool add(struct trc_sorter *sorter, const struct trc_item *item,
                       struct trc_error *error)
{
    uint8_t *room = trc_sorter_add(sorter, item, error);
    if (room)
        trc_copy_bytes(room, item + 1, item->values_size);
    return room;
}

static uint32_t process_of(const struct trc_importer *importer, const struct trc_item *item)
{
    return importer->tracks.items[item->track].process;
}

/* `end` is NULL for a begin that has none. */
static bool join(struct trc_importer *importer, const struct trc_item *begin, const void *values,
                 const struct trc_item *end, struct trc_error *error)
{
    struct trc_item whole = *begin;
    whole.is_partial = !end || end->is_partial;
    whole.values_size += end ? end->values_size : 0;
    if (begin->kind == TRC_ITEM_BEGIN) {
        whole.kind = TRC_ITEM_SPAN;
        whole.end_ns = end ? end->time_ns : TRC_NEVER;
    } else {
        whole.kind = TRC_ITEM_ACTIVITY;
        whole.group = trc_import_group(process_of(importer, begin), TRC_NONE);
        whole.time_ns = end ? end->time_ns : importer->last_ns;
    }
    uint8_t *room = trc_sorter_add(&importer->wholes, &whole, error);
    if (!room)
        return false;
    trc_copy_bytes(room, values, begin->values_size);
    if (end)
        trc_copy_bytes(room + begin->values_size, end + 1, end->values_size);
    return true;
}

/* Returns the item that was waiting, or NULL. It is valid until another one waits. */
static const struct trc_item *take_last_async(struct trc_importer *importer)
{
    bool is_held = importer->last_async.count;
    importer->last_async.count = 0;
    return is_held ? (const void *)importer->last_async.items : NULL;
}

/* clang gives every pair the same id, and only their being next to each other tells them apart. */
static bool are_adjacent_pair(const struct trc_item *begin, const struct trc_item *end)
{
    return begin->kind == TRC_ITEM_ASYNC_BEGIN && end->kind == TRC_ITEM_ASYNC_END &&
           end->order == begin->order + 1 && end->group == begin->group &&
           end->name == begin->name && end->track == begin->track && end->time_ns >= begin->time_ns;
}

bool trc_import_item(struct trc_importer *importer, struct trc_item *item, struct trc_error *error)
{
    importer->first_ns = TRC_MIN(importer->first_ns, item->time_ns);
    importer->last_ns =
        TRC_MAX(importer->last_ns, item->end_ns == TRC_NEVER ? item->time_ns : item->end_ns);
    if (item->kind < TRC_ITEM_ASYNC_BEGIN) {
        item->group = trc_import_group(process_of(importer, item), item->track);
        return add(item->kind < TRC_ITEM_BEGIN ? &importer->wholes : &importer->halves, item,
                   error);
    }
    item->group |= (uint64_t)1 << 63;
    const struct trc_item *last = take_last_async(importer);
    if (last && are_adjacent_pair(last, item))
        return join(importer, last, last + 1, item, error);
    if (last && !add(&importer->halves, last, error))
        return false;
    trc_buffer_append(&importer->last_async, item, trc_item_size(item));
    return !importer->last_async.failed || trc_out_of_memory(error);
}

/* The begins of one group that have no end yet. */
struct open_begins {
    TRC_ARRAY(struct open_begin {
        struct trc_item item;
        size_t values_offset;
        bool has_ended;
    }) begins;
    struct trc_buffer values;
};

static void open_begins_free(struct open_begins *open)
{
    trc_array_free(&open->begins);
    trc_buffer_free(&open->values);
}

static bool close_begin(struct trc_importer *importer, struct open_begins *open,
                        struct open_begin *begin, const struct trc_item *end,
                        struct trc_error *error)
{
    if (!join(importer, &begin->item, open->values.items + begin->values_offset, end, error))
        return false;
    begin->has_ended = true;
    for (; open->begins.count && trc_array_last(&open->begins)->has_ended; open->begins.count--)
        open->values.count = trc_array_last(&open->begins)->values_offset;
    return true;
}

/* An E closes the innermost B. An async end prefers its own name, and then its own process. */
static struct open_begin *begin_for(const struct trc_importer *importer,
                                    const struct open_begins *open, const struct trc_item *end)
{
    struct open_begin *best = NULL;
    int best_score = -1;
    for (size_t i = open->begins.count;
         i-- > 0 && open->begins.count - i <= DEEPEST_SEARCH && best_score < 3;) {
        struct open_begin *begin = &open->begins.items[i];
        int score = end->kind == TRC_ITEM_END
                        ? 3
                        : 2 * (begin->item.name == end->name) +
                              (process_of(importer, &begin->item) == process_of(importer, end));
        if (!begin->has_ended && score > best_score) {
            best = begin;
            best_score = score;
        }
    }
    return best;
}

static bool take_half(struct trc_importer *importer, struct open_begins *open,
                      const struct trc_item *item, struct trc_error *error)
{
    if (item->kind == TRC_ITEM_BEGIN || item->kind == TRC_ITEM_ASYNC_BEGIN) {
        if (open->begins.count == TRC_MAX_OPEN_SPANS)
            return trc_fail(error,
                            "a thread or an async id is past the limit of 500,000 open spans");
        struct open_begin begin = {*item, open->values.count, false};
        trc_buffer_append(&open->values, item + 1, item->values_size);
        return (!open->values.failed && trc_array_push(&open->begins, begin)) ||
               trc_out_of_memory(error);
    }
    struct open_begin *begin = begin_for(importer, open, item);
    importer->tracks.items[item->track].unmatched_ends += !begin;
    return !begin || close_begin(importer, open, begin, item, error);
}

bool trc_import_pair(struct trc_importer *importer, struct trc_error *error)
{
    TRC_AUTO(open_begins_free) struct open_begins open = {0};
    const struct trc_item *last = take_last_async(importer);
    if ((last && !add(&importer->halves, last, error)) ||
        !trc_sorter_finish(&importer->halves, error))
        return false;
    for (const struct trc_item *item; trc_sorter_next(&importer->halves, &item, error);) {
        while (open.begins.count && (!item || item->group != open.begins.items[0].item.group))
            if (!close_begin(importer, &open, trc_array_last(&open.begins), NULL, error))
                return false;
        if (!item) {
            trc_sorter_free(&importer->halves);
            return true;
        }
        if (!take_half(importer, &open, item, error))
            return false;
    }
    return false;
}
