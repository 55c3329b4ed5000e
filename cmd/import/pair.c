/* Pairs begins with ends, in whatever order the file has them. */
#include "cmd/import/importer.h"
#include "cmd/import/open_begins.h"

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

static bool take_half(struct trc_importer *importer, struct trc_open_begins *open,
                      const struct trc_item *item, struct trc_error *error)
{
    uint32_t process = process_of(importer, item);
    if (item->kind == TRC_ITEM_BEGIN || item->kind == TRC_ITEM_ASYNC_BEGIN) {
        if (open->open_count == TRC_MAX_OPEN_SPANS)
            return trc_fail(error,
                            "a thread or an async id is past the limit of 500,000 open spans");
        return trc_open_begins_add(open, item, process) || trc_out_of_memory(error);
    }
    struct trc_open_begin *begin;
    if (!trc_open_begins_find(open, item, process, &begin))
        return trc_out_of_memory(error);
    if (!begin) {
        importer->tracks.items[item->track].unmatched_ends++;
        return true;
    }
    if (!join(importer, &begin->item, open->values.items + begin->values_offset, item, error))
        return false;
    trc_open_begins_remove(open, begin);
    return true;
}

static bool take_endless(struct trc_importer *importer, struct trc_open_begins *open,
                         struct trc_error *error)
{
    TRC_EACH(begin, &open->list)
        if (!begin->has_ended &&
            !join(importer, &begin->item, open->values.items + begin->values_offset, NULL, error))
            return false;
    trc_open_begins_clear(open);
    return true;
}

bool trc_import_pair(struct trc_importer *importer, struct trc_error *error)
{
    TRC_AUTO(trc_open_begins_free) struct trc_open_begins open = {};
    const struct trc_item *last = take_last_async(importer);
    if ((last && !add(&importer->halves, last, error)) ||
        !trc_sorter_finish(&importer->halves, error))
        return false;
    for (const struct trc_item *item; trc_sorter_next(&importer->halves, &item, error);) {
        bool has_left_group =
            open.list.count && (!item || item->group != open.list.items->item.group);
        if (has_left_group && !take_endless(importer, &open, error))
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
