/* The thread's side of its ring. The caller has set `busy`. */
#ifndef TRC_LIBTRACE_RING_H
#define TRC_LIBTRACE_RING_H

#include "libtrace/event.h"
#include "libtrace/thread.h"

enum {
    /* The format's limit, less room for what signal handlers and the library add. */
    TRC_MAX_RECORDED_DEPTH = TRC_MAX_OPEN_SPANS - 10000,
    /* A writer is called at this backlog. The rest of the ring covers the time that it takes. */
    TRC_DRAIN_SIZE = 320 << 10,
};

static inline uint32_t trc_generation(void)
{
    return __atomic_load_n(&trc_generation_, __ATOMIC_ACQUIRE);
}

TRC_HOT void trc_become_busy(struct trc_recording_thread *thread, uintptr_t frame)
{
    thread->busy = frame;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

TRC_HOT void trc_become_idle(struct trc_recording_thread *thread)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    thread->busy = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* Makes `size` bytes at the head ready to write, and sets a new `limit`. False if the ring is too
 * full for them and `spare` bytes more. */
bool trc_ring_make_room(struct trc_recording_thread *thread, size_t size, size_t spare);

TRC_HOT void trc_ring_nest(struct trc_recording_thread *thread, const struct trc_event *event)
{
    if (event->kind == TRC_KIND_SPAN)
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `limit` keeps the depth in bounds */
        thread->nesting->sites[thread->depth] = event->site;
    thread->depth += trc_event_depth_change(event);
}

/* A signal handler may jump out of a record that has changed the depth but not yet moved the head.
 * This note, made before the record, lets that be undone. */
TRC_HOT void trc_ring_note_depth(struct trc_recording_thread *thread)
{
    thread->noted_depth = thread->head << 32 | thread->depth;
}

/* Skipped spans past the depth that has room are only counted, and end before any other. */
static inline void trc_ring_skip(struct trc_recording_thread *thread, uint32_t name_hash)
{
    if (thread->skipped_count < TRC_MAX_OPEN_SPANS)
        thread->nesting->skipped[thread->skipped_count] =
            (struct trc_skipped_span){thread->depth, name_hash};
    thread->skipped_count++;
    thread->floor = thread->depth;
}

static inline bool trc_ring_top_is_skipped(const struct trc_recording_thread *thread)
{
    return thread->skipped_count && thread->depth == thread->floor;
}

static inline void trc_ring_end_skipped(struct trc_recording_thread *thread)
{
    uint32_t count = --thread->skipped_count;
    if (count <= TRC_MAX_OPEN_SPANS)
        thread->floor = count ? thread->nesting->skipped[count - 1].depth : 0;
}

/* Publishes the `size` bytes at the head: a reader of the live file trusts everything before it. */
static inline void trc_ring_commit(struct trc_recording_thread *thread, uint64_t head, size_t size)
{
    thread->head = head + size;
    __atomic_store_n(&thread->slot->head, head + size, __ATOMIC_RELEASE);
}

/* Calls a writer, and sleeps until it has drained the ring, or for a while. Clear `busy` first. */
void trc_ring_wait(struct trc_live_slot *slot);

/* The bytes of records in a slot. */
static inline uint64_t trc_ring_backlog(uint64_t tail, uint64_t head)
{
    uint64_t laps = (head >> TRC_UNIT_BITS) - (tail >> TRC_UNIT_BITS);
    return head - tail - laps * (TRC_UNIT_SIZE - (TRC_RING_END - TRC_RING_START));
}

#endif
