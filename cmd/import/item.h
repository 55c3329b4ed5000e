/* An event on its way from JSON to a trace. Items lie end to end in buffers, each followed by its
 * values. */
#ifndef TRC_CMD_IMPORT_ITEM_H
#define TRC_CMD_IMPORT_ITEM_H

#include "format/buffer.h"
#include "format/model.h"

enum trc_item_kind {
    TRC_ITEM_SPAN = TRC_KIND_SPAN,
    TRC_ITEM_INSTANT = TRC_KIND_INSTANT,
    TRC_ITEM_COUNTER = TRC_KIND_COUNTER,
    TRC_ITEM_ACTIVITY = TRC_KIND_ACTIVITY, /* its `time_ns` is its end, and `end_ns` its begin */
    TRC_ITEM_FOREIGN_FLOW, /* an instant whose first value, an id, means nothing outside its file */
    TRC_ITEM_BEGIN,
    TRC_ITEM_END,
    TRC_ITEM_ASYNC_BEGIN,
    TRC_ITEM_ASYNC_END,
    TRC_ITEM_METADATA,
};

constexpr int64_t TRC_NEVER = INT64_MAX; /* the end of what has none */

struct trc_item {
    uint64_t group;
    int64_t time_ns;
    int64_t end_ns;
    uint64_t order; /* its place in the input */
    uint32_t name;
    uint32_t track;
    uint32_t values_size;
    uint16_t later_series; /* of a counter: how many items of the same event follow */
    uint8_t kind;          /* enum trc_item_kind */
    bool is_partial;
};

static inline size_t trc_item_size(const struct trc_item *item)
{
    return sizeof *item + ((item->values_size + (size_t)7) & ~(size_t)7);
}

/* Returns where the item's values go, or NULL. */
static inline uint8_t *trc_item_append(struct trc_buffer *items, const struct trc_item *item)
{
    uint8_t *room = trc_buffer_room(items, trc_item_size(item));
    if (!room)
        return NULL;
    memset(room + trc_item_size(item) - 8, 0, 8);
    memcpy(room, item, sizeof *item);
    items->count += trc_item_size(item);
    return room + sizeof *item;
}

/* What the order of items mostly depends on, packed for the cache. */
struct trc_sort_key {
    uint64_t group;
    int64_t time_ns;
    const struct trc_item *item;
};

static inline struct trc_sort_key trc_sort_key_of(const struct trc_item *item)
{
    return (struct trc_sort_key){item->group, item->time_ns, item};
}

/* By group, time, the latest end first, and order. */
static inline bool trc_is_before(const struct trc_sort_key *a, const struct trc_sort_key *b)
{
    if (a->group != b->group)
        return a->group < b->group;
    if (a->time_ns != b->time_ns)
        return a->time_ns < b->time_ns;
    return a->item->end_ns != b->item->end_ns ? a->item->end_ns > b->item->end_ns
                                              : a->item->order < b->item->order;
}

#endif
