/* The items of a stretch of JSON. Names and tracks are numbered within the parcel, so that many can
 * be filled at once. Running out of memory is remembered, for whoever unpacks the parcel. */
#ifndef TRC_CMD_IMPORT_PARCEL_H
#define TRC_CMD_IMPORT_PARCEL_H

#include "cmd/import/item.h"
#include "cmd/import/keys.h"
#include "format/intern.h"

struct trc_skipped {
    uint64_t by_phase[256];
    uint64_t untimed;
    uint64_t values; /* and names, past a limit */
};

/* A zeroed one needs trc_parcel_reset(). */
struct trc_parcel {
    struct trc_buffer items;
    struct trc_intern names; /* those of enum trc_key come first */
    struct trc_intern tracks;
    uint64_t order; /* of the next item */
    struct trc_skipped skipped;
    bool failed;

    struct trc_recent_track {
        uint64_t pid, tid; /* short ones, as their bytes and size */
        uint32_t track_plus_one;
    } recent_tracks[64];

    /* For the event at hand. */
    struct trc_buffer values, scratch;
    struct trc_arena unescaped;
    size_t value_count;
    size_t cut_name_count;
    uint64_t args_serial;
    /* By name: twice its last `args_serial`, plus 1 with a companion. */
    TRC_ARRAY(uint64_t) key_uses;
};

void trc_parcel_reset(struct trc_parcel *parcel);

/* Past the limit on names, this fails the parcel too. It then returns 0. */
uint32_t trc_parcel_name(struct trc_parcel *parcel, struct trc_text text);

/* By their text without quotes, so that 5 and "5" are one. Eight bytes of each must be readable,
 * unless it is empty. */
uint32_t trc_parcel_track(struct trc_parcel *parcel, struct trc_text pid, struct trc_text tid);

/* The parts of a key of `tracks`. */
struct trc_text trc_track_pid(struct trc_text key);
struct trc_text trc_track_tid(struct trc_text key);

static inline struct trc_text trc_parcel_scratch(const struct trc_parcel *parcel)
{
    return (struct trc_text){(const char *)parcel->scratch.items, parcel->scratch.count};
}

/* Adds the item, with what `values` holds from `first_value` on. */
static inline void trc_parcel_add(struct trc_parcel *parcel, struct trc_item *item,
                                  size_t first_value)
{
    item->order = parcel->order++;
    item->values_size = (uint32_t)(parcel->values.count - first_value);
    uint8_t *room = trc_item_append(&parcel->items, item);
    if (room && item->values_size)
        memcpy(room, parcel->values.items + first_value, item->values_size);
}

void trc_parcel_free(struct trc_parcel *parcel);

#endif
