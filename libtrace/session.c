#include "libtrace/session.h"

#include "libtrace/policy.h"
#include "libtrace/registry.h"

#include <errno.h>
#include <sys/mman.h>
#include <trc.h>

enum {
    FIRST_RING_SIZE = 16 << 10
};

struct trc_session trc_session;

int trc_session_open(const struct trc_header *header)
{
    struct trc_session *session = &trc_session;
    session->lanes = trc_map_memory(NULL, TRC_MAX_LANES * sizeof *session->lanes);
    if (!session->lanes || !trc_registry_open() ||
        !trc_live_open(&session->live, header->is_summary ? NULL : &session->trace))
        return ENOMEM;
    struct trc_live_header *live = session->live.header;
    live->header = *header;
    live->header.without_live_file = !session->live.file.is_open;
    live->recording_offset = (uint64_t)session->trace.status.st_size;
    trc_registry_copy_to(&session->live);
    trc_calibrate(&session->calibration, &live->knots);
    uint64_t magic;
    memcpy(&magic, TRC_LIVE_MAGIC, sizeof magic);
    __atomic_store_n((uint64_t *)live->magic, magic, __ATOMIC_RELEASE);
    return 0;
}

void trc_session_close(enum trc_live_ending ending)
{
    struct trc_session *session = &trc_session;
    /* Forgotten before they are unmapped, since a child may be forked at any moment. */
    uint32_t lane_count = __atomic_exchange_n(&session->lane_count, 0, __ATOMIC_SEQ_CST);
    struct trc_lane *lanes = __atomic_exchange_n(&session->lanes, NULL, __ATOMIC_SEQ_CST);
    /* A thread that still has its unit unmaps it itself, when it next records or ends. */
    for (uint32_t i = 0; i < lane_count; i++) {
        if (lanes[i].has_thread)
            trc_live_abandon_unit(&lanes[i].unit);
        else
            munmap(lanes[i].unit.slot, TRC_UNIT_SIZE);
    }
    if (lanes)
        munmap(lanes, TRC_MAX_LANES * sizeof *lanes);
    trc_registry_copy_to(NULL);
    trc_live_close(&session->live, ending);
    trc_held_close(&session->trace, ending != TRC_LIVE_LEAVE_TO_PARENT);
    session->free_lanes = NULL;
    session->generation = session->thread_count = 0;
    for (size_t i = 0; i < TRC_MOST_WRITERS; i++)
        __atomic_store_n(&session->writer_tids[i], 0, __ATOMIC_RELAXED);
    __atomic_store_n(&session->frame_count, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&session->ended_count, 0, __ATOMIC_RELAXED);
    trc_wake_all(&session->ended_count);
    __atomic_store_n(&session->error_number, 0, __ATOMIC_RELAXED);
}

void trc_session_fail(int error_number)
{
    if (trc_session_error())
        return;
    __atomic_store_n(&trc_session.error_number, error_number, __ATOMIC_RELAXED);
    trc_set_generation(0);
    trc_session.live.header->error_number = error_number;
}

void trc_session_call_writer(void)
{
    __atomic_fetch_add(&trc_session.wakeups, 1, __ATOMIC_RELEASE);
    trc_wake_all(&trc_session.wakeups);
}

static struct trc_lane *add_lane(struct trc_session *session)
{
    struct trc_lane *lane = &session->lanes[session->lane_count];
    if (session->lane_count == TRC_MAX_LANES || !trc_live_add_unit(&session->live, &lane->unit))
        return NULL;
    trc_live_prepare(&session->live, &lane->unit, TRC_RING_START + FIRST_RING_SIZE);
    lane->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    lane->unit.slot->head = lane->unit.slot->tail = TRC_RING_START;
    lane->unit.slot->spill_moved_to = UINT64_MAX;
    __atomic_store_n(&session->lane_count, session->lane_count + 1, __ATOMIC_RELEASE);
    return lane;
}

struct trc_lane *trc_session_take_lane(void)
{
    struct trc_lane *lane = trc_session.free_lanes;
    if (!lane)
        return add_lane(&trc_session);
    trc_session.free_lanes = lane->next_free;
    return lane;
}

/* The next thread starts on a new lap, so that short threads all use the same few pages. */
void trc_session_free_lane(struct trc_lane *lane)
{
    struct trc_live_slot *slot = lane->unit.slot;
    __atomic_store_n(&slot->state, TRC_SLOT_FREE, __ATOMIC_SEQ_CST);
    slot->head = slot->tail = trc_next_lap(slot->head);
    slot->misuses = slot->dropped = slot->unmatched_ends = slot->shortened =
        slot->shortened_in_chunks = 0;
    slot->start_ns = 0;
    slot->events_written = slot->revision = slot->spill_size = 0;
    trc_stack_reset(&lane->stack);
    lane->written_thread_hash = 0;
    lane->next_free = trc_session.free_lanes;
    trc_session.free_lanes = lane;
    if (__atomic_fetch_sub(&trc_session.ended_count, 1, __ATOMIC_RELAXED) == TRC_MOST_ENDED)
        trc_wake_all(&trc_session.ended_count);
}
