/* What the other entry points need of record.c. */
#ifndef TRC_LIBTRACE_RECORD_H
#define TRC_LIBTRACE_RECORD_H

#include "libtrace/event.h"

/* `frame` is as for trc_record_slowly(). */
uint32_t trc_record_begin(uint32_t site, uintptr_t frame);
uint32_t trc_record_skip(uint32_t name_hash, uintptr_t frame);

/* `site` is TRC_SITE_END or TRC_SITE_PARTIAL_END. */
void trc_record_end(uint32_t site, uintptr_t frame);

/* An event with a name that has to be looked up, or has metadata in it. `place` may be NULL. An
 * activity gets `begin` as its begin, if that is not 0. Returns what trc_record_() does. */
struct trc_event_request {
    struct trc_site_ *place;
    int kind;
    struct trc_text name;
    const struct trc_arg *args;
    size_t count;
    uint64_t begin;
    bool is_mark; /* of a frame or flow, which no policy leaves out by name or depth */
    uintptr_t frame;
};

uint64_t trc_record_request(const struct trc_event_request *request);

#endif
