/* What the other entry points need of record.c. */
#ifndef TRC_LIBTRACE_RECORD_H
#define TRC_LIBTRACE_RECORD_H

#include "libtrace/append.h"
#include "libtrace/clock.h"

uint32_t trc_record_plain_slowly(int kind, uint32_t site, uint64_t ticks, uintptr_t frame);

/* For a thread that is ready, in a plain recording. Every call here is a tail call, so the usual
 * case saves no register. */
TRC_HOT uint32_t trc_record_plain(int kind, uint32_t site, uint32_t generation, uintptr_t frame)
{
    struct trc_event event = trc_plain_event(kind, site, trc_counter_ticks());
    if (!trc_append(&trc_this_thread, &event, frame))
        return trc_record_plain_slowly(kind, site, event.ticks, frame);
    return TRC_UNLIKELY(trc_this_thread.has_spill)
               ? trc_clear_spill(&trc_this_thread, generation, frame)
               : generation;
}

static inline uint32_t trc_depth_for_policy(const struct trc_recording_thread *thread)
{
    return thread->generation == trc_generation()
               ? thread->depth + (thread->busy ? thread->spill_depth : 0)
               : 0;
}

/* Where functions are traced, these come before an event that the program marks. An end is not the
 * program's to make if the innermost span is a function's. */
extern const struct trc_function_guards {
    void (*settle)(uintptr_t frame);
    bool (*allow_end)(uintptr_t frame);
} *trc_function_guards; /* atomic; or NULL */

/* Takes the time of an event that the policy keeps, and records it. */
uint32_t trc_record_kept(struct trc_event *event, uintptr_t frame);

/* `frame` is as for trc_record_slowly(). */
uint32_t trc_record_begin(uint32_t site, uintptr_t frame);
uint32_t trc_record_skip(uint32_t name_hash, uintptr_t frame);

/* `site` is TRC_SITE_END or TRC_SITE_PARTIAL_END. */
void trc_record_end(uint32_t site, uintptr_t frame);
void trc_record_end_by_policy(uint32_t site, uint32_t generation, uintptr_t frame);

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
