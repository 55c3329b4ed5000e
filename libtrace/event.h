/* An event on its way into a ring. */
#ifndef TRC_LIBTRACE_EVENT_H
#define TRC_LIBTRACE_EVENT_H

#include "format/live.h"

#include <trc.h>

_Static_assert(TRC_ANNOTATE_ == (int)TRC_KIND_ANNOTATE && TRC_STRING_ == (int)TRC_TYPE_STRING,
               "the header's kinds and types are the format's");

enum {
    TRC_EVENT_END = TRC_KIND_PARTIAL_END + 1
};

struct trc_event {
    int kind; /* an enum trc_kind, or TRC_EVENT_END */
    uint32_t site;
    uint64_t ticks;
    size_t size; /* of its record */
    const struct trc_arg *args;
    const uint32_t *text_sizes; /* by argument */
    size_t count;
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

static inline __attribute__((always_inline)) void trc_event_write(const struct trc_event *event,
                                                                  uint8_t *at, uint32_t lap_tag)
{
    *(struct trc_live_record *)at = (struct trc_live_record){event->ticks, event->site | lap_tag};
    at += sizeof(struct trc_live_record);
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

#endif
