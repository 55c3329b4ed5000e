/* An event on its way into a ring. */
#ifndef TRC_LIBTRACE_EVENT_H
#define TRC_LIBTRACE_EVENT_H

#include "format/cell.h"

#include <trc.h>

static_assert(TRC_ANNOTATE_ == (int)TRC_KIND_ANNOTATE && TRC_ENTITY_ == (int)TRC_TYPE_ENTITY,
              "the header's kinds and types are the format's");

enum {
    TRC_EVENT_END = TRC_KIND_PARTIAL_END + 1,
    TRC_EVENT_SKIP, /* the begin of a span that is not recorded; its `site` is a hash of its name */
};

struct trc_event {
    int kind; /* an enum trc_kind, or a TRC_EVENT_ */
    uint32_t site;
    uint64_t ticks;
    size_t size; /* of its record */
    const struct trc_arg *args;
    const uint32_t *text_sizes; /* by argument */
    size_t count;
    const struct trc_cell
        *cell;          /* an activity's, which then stands in for the site and arguments */
    uint32_t shortened; /* how many of its names and values were cut or left out */
};

static inline struct trc_event trc_plain_event(int kind, uint32_t site, uint64_t ticks)
{
    return (struct trc_event){
        .kind = kind, .site = site, .ticks = ticks, .size = sizeof(struct trc_live_record)};
}

static inline uint32_t trc_event_depth_change(const struct trc_event *event)
{
    return (uint32_t)((event->kind == TRC_KIND_SPAN) - (event->kind == TRC_EVENT_END));
}

static inline const char *trc_or_null(const char *text)
{
    return text ? text : "(null)";
}

#define TRC_HOT static inline __attribute__((always_inline))
#define TRC_APART static __attribute__((noinline))

TRC_HOT void trc_event_write_values(const struct trc_event *event, uint8_t *at)
{
    for (size_t i = 0; i < event->count; i++) {
        if (event->args[i].type == TRC_STRING_) {
            uint32_t size = event->text_sizes[i];
            memcpy(at, &size, sizeof size);
            trc_copy_bytes(at + sizeof size, trc_or_null(event->args[i].text), size);
            at += sizeof size + size;
        } else {
            memcpy(at, &event->args[i].bits, sizeof event->args[i].bits);
            at += sizeof event->args[i].bits;
        }
    }
}

TRC_HOT void trc_event_write(const struct trc_event *event, uint8_t *at, uint32_t lap_tag)
{
    if (event->cell) {
        trc_cell_write_record(event->cell, at, event->ticks, lap_tag, false);
        return;
    }
    *(struct trc_live_record *)at = (struct trc_live_record){event->ticks, event->site | lap_tag};
    trc_event_write_values(event, at + sizeof(struct trc_live_record));
}

#endif
