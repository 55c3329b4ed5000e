#include "libtrace/ring.h"

#include "libtrace/session.h"

enum {
    RECORD_SIZE = sizeof(struct trc_live_record),
    /* The fast path runs this far before the thread looks at the writer's side again. */
    LONGEST_RUN = 32 << 10,
    OWN_GROWTH = 32 << 10,
    PATIENCE_NS = 50 * 1000 * 1000,
};

static void call_writer(struct trc_live_slot *slot)
{
    if (!__atomic_exchange_n(&slot->needs_writer, 1, __ATOMIC_ACQ_REL))
        trc_session_call_writer();
}

void trc_ring_wait(struct trc_live_slot *slot)
{
    if (!__atomic_exchange_n(&slot->needs_writer, 2, __ATOMIC_ACQ_REL))
        trc_session_call_writer();
    trc_wait_while(&slot->needs_writer, 2, PATIENCE_NS);
}

/* A ring grows as it is first filled, so a quiet thread takes little. A writer makes the pages
 * ready ahead of the thread, which does so itself only if it gets there first. Returns their end.
 */
static uint32_t prepare_pages(struct trc_recording_thread *thread, uint32_t needed_end)
{
    struct trc_live_slot *slot = thread->slot;
    uint32_t end = __atomic_load_n(&slot->prepared_end, __ATOMIC_ACQUIRE);
    uint32_t wanted = TRC_MIN(TRC_RING_START + 3 * (needed_end - TRC_RING_START), TRC_RING_END);
    if (end < TRC_RING_END && needed_end - TRC_RING_START >= (end - TRC_RING_START) / 2 &&
        __atomic_exchange_n(&slot->wanted_end, wanted, __ATOMIC_RELAXED) <= end)
        trc_session_call_writer();
    if (needed_end <= end)
        return end;
    TRC_LOCK_TO_END_OF_BLOCK;
    if (thread->generation != trc_session.generation)
        return needed_end; /* the unit is plain memory by now */
    trc_live_prepare(&trc_session.live, &thread->lane->unit, needed_end + OWN_GROWTH);
    return slot->prepared_end;
}

static uint64_t new_limit(const struct trc_recording_thread *thread, uint64_t end,
                          uint64_t free_size, uint32_t prepared_end)
{
    size_t offset = trc_position_offset(end);
    uint64_t run = TRC_MIN(prepared_end - RECORD_SIZE - offset, free_size);
    run = TRC_MIN(run,
                  prepared_end < TRC_RING_END ? (prepared_end - TRC_RING_START) / 4 : LONGEST_RUN);
    uint32_t levels = TRC_MAX_RECORDED_DEPTH - TRC_MIN(thread->depth + 1, TRC_MAX_RECORDED_DEPTH);
    return thread->dropped_depth ? 0 : end + TRC_MIN(run, (uint64_t)levels * RECORD_SIZE);
}

bool trc_ring_make_room(struct trc_recording_thread *thread, size_t size, size_t spare)
{
    struct trc_live_slot *slot = thread->slot;
    uint64_t start = thread->head;
    if (trc_position_offset(start) + size + RECORD_SIZE > TRC_RING_END)
        start = trc_next_lap(start);
    uint64_t end = start + size;
    uint64_t tail = __atomic_load_n(&slot->tail, __ATOMIC_ACQUIRE);
    uint64_t backlog = trc_ring_backlog(tail, end);
    if (backlog >= TRC_DRAIN_SIZE)
        call_writer(slot);
    if (backlog + spare > TRC_RING_END - TRC_RING_START) {
        call_writer(slot);
        thread->limit = 0;
        return false;
    }
    uint32_t prepared_end = prepare_pages(thread, (uint32_t)trc_position_offset(end) + RECORD_SIZE);
    if (start != thread->head) {
        *(struct trc_live_record *)(thread->origin + thread->head) =
            (struct trc_live_record){0, TRC_SITE_WRAP | thread->lap_tag};
        trc_thread_move_head(thread, start);
    }
    /* When dropping, every begin on the fast path must leave as much again for its end. */
    uint64_t free_size = TRC_RING_END - TRC_RING_START - backlog - spare;
    if (trc_session_drops())
        free_size = spare ? free_size / 2 : 0;
    thread->limit = new_limit(thread, end, free_size, prepared_end);
    return true;
}
