#include "libtrace/activity.h"

#include "libtrace/append.h"
#include "libtrace/cells.h"

#include <errno.h>

/* A handle is its recording's tag, how often its cell has been used, and the cell's id. */
enum {
    USE_BITS = 24,
    TAG_SHIFT = TRC_CELL_ID_BITS + USE_BITS,
    STATE_MASK = (TRC_CELL_PHASES << USE_BITS) - 1,
};

static uint64_t tag_of(uint32_t generation)
{
    return (generation - 1) % UINT16_MAX + 1;
}

trc_activity trc_activity_open(const struct trc_event *event, uint64_t begin)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    if (!trc_join_recording(thread))
        return 0;
    struct trc_cells *cells;
    uint32_t generation = thread->generation,
             size = (uint32_t)(event->size - sizeof(struct trc_live_record));
    uint32_t id = trc_cells_take(&cells, size, generation);
    if (!id || event->shortened)
        __atomic_fetch_add(id ? &thread->slot->shortened : &thread->slot->dropped,
                           id ? event->shortened : 1, __ATOMIC_RELAXED);
    if (!id)
        return 0;
    struct trc_cell *cell = trc_cells_find(cells, id);
    cell->site = event->site;
    cell->owner = thread->slot->index;
    cell->size = size;
    __atomic_store_n(&cell->head_before, UINT64_MAX, __ATOMIC_RELAXED);
    trc_event_write_values(event, (uint8_t *)(cell + 1));
    __atomic_store_n(&cell->begin, begin ? begin : trc_ticks(), __ATOMIC_RELAXED);
    uint32_t state =
        (__atomic_load_n(&cell->state, __ATOMIC_RELAXED) + TRC_CELL_PHASES + TRC_CELL_OPEN) &
        STATE_MASK;
    __atomic_store_n(&cell->state, state, __ATOMIC_RELEASE);
    return tag_of(generation) << TAG_SHIFT |
           (uint64_t)(state / TRC_CELL_PHASES) << TRC_CELL_ID_BITS | id;
}

/* Of two threads that end one activity, this lets only one through. */
static bool claim(struct trc_cell *cell, uint32_t uses)
{
    uint32_t open = uses * TRC_CELL_PHASES + TRC_CELL_OPEN;
    return __atomic_compare_exchange_n(&cell->state, &open,
                                       uses * TRC_CELL_PHASES + TRC_CELL_ENDING, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static void note_destination(struct trc_cell *cell, const struct trc_live_slot *slot)
{
    __atomic_store_n(&cell->stream, slot->index, __ATOMIC_RELAXED);
    __atomic_store_n(&cell->head_before, __atomic_load_n(&slot->head, __ATOMIC_RELAXED),
                     __ATOMIC_RELEASE);
}

int trc_activity_end(trc_activity activity)
{
    struct trc_recording_thread *thread = &trc_this_threads_activities;
    uint32_t generation = trc_generation();
    uint64_t tag = activity >> TAG_SHIFT;
    if (!activity || !generation || (tag && tag != tag_of(generation) && tag < generation))
        return 0;
    uint64_t ticks = trc_ticks();
    uint32_t id = activity & ((1 << TRC_CELL_ID_BITS) - 1),
             uses = activity >> TRC_CELL_ID_BITS & ((1 << USE_BITS) - 1);
    struct trc_cells *cells = trc_cells_current();
    struct trc_cell *cell = tag == tag_of(generation) ? trc_cells_find(cells, id) : NULL;
    if (cell && thread->generation != generation && !trc_join_recording(thread))
        return 0;
    if (!cell || !claim(cell, uses)) {
        if (trc_generation() != generation)
            return 0;
        trc_count_misuse();
        return -EINVAL;
    }
    note_destination(cell, thread->slot);
    struct trc_event event = {.kind = TRC_KIND_ACTIVITY,
                              .ticks = ticks,
                              .size = trc_cell_record_size(cell),
                              .cell = cell};
    if (thread->generation == generation && cell->site) /* a stop leaves cells zeroed */
        trc_deliver(thread, &event, TRC_FRAME_MARK());
    /* If the stop came meanwhile, the writer sees from the cell whether it got the record. */
    if (trc_generation() == generation) {
        __atomic_store_n(&cell->state, uses * TRC_CELL_PHASES + TRC_CELL_FREE, __ATOMIC_RELEASE);
        trc_cells_give_back(cells, id);
    }
    return 0;
}

void trc_activities_convert_begins(const struct trc_knots *knots)
{
    struct trc_tick_line line = {};
    uint64_t covered = knots->ring[(knots->count - 1) % TRC_KNOT_COUNT].ticks;
    uint32_t id = 0;
    for (struct trc_cell *cell; (cell = trc_cells_next_in_use(&id));) {
        uint64_t ticks = __atomic_load_n(&cell->begin, __ATOMIC_RELAXED);
        if (ticks < covered)
            __atomic_compare_exchange_n(&cell->begin, &ticks,
                                        TRC_BEGIN_IS_NS |
                                            (uint64_t)trc_ticks_to_ns(knots, &line, ticks),
                                        false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
}

static bool is_in_the_file(const struct trc_cell *cell)
{
    uint64_t head_before = __atomic_load_n(&cell->head_before, __ATOMIC_ACQUIRE);
    for (uint32_t i = 0; head_before != UINT64_MAX && i < trc_session.lane_count; i++) {
        const struct trc_live_slot *slot = trc_session.lanes[i].unit.slot;
        if (slot->index == __atomic_load_n(&cell->stream, __ATOMIC_RELAXED) &&
            slot->tail > head_before)
            return true;
    }
    return false;
}

static struct trc_lane *take_own_lane(uint64_t ticks)
{
    struct trc_lane *lane = trc_session_take_lane();
    if (!lane) {
        trc_session_fail(ENOMEM);
        return NULL;
    }
    struct trc_live_slot *slot = lane->unit.slot;
    slot->index = TRC_OPEN_AT_STOP_STREAM;
    slot->holds_activities = true;
    slot->pthread = slot->tid = 0;
    slot->start_ticks = ticks;
    memset(slot->name, 0, sizeof slot->name);
    __atomic_store_n(&slot->state, TRC_SLOT_USED, __ATOMIC_RELEASE);
    return lane;
}

struct trc_lane *trc_activities_end_open(struct trc_open_activities *progress, uint64_t ticks)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    struct trc_live_slot *slot = progress->lane ? progress->lane->unit.slot : NULL;
    if (slot) /* it was drained, so each batch can start a lap */
        slot->head = slot->tail = trc_next_lap(slot->head);
    for (struct trc_cell *cell;
         !trc_session_error() && (cell = trc_cells_next_in_use(&progress->next_id));) {
        uint32_t uses = __atomic_load_n(&cell->state, __ATOMIC_RELAXED) / TRC_CELL_PHASES;
        if ((!claim(cell, uses) && is_in_the_file(cell)) ||
            (!progress->lane && !(progress->lane = take_own_lane(ticks))))
            continue;
        slot = progress->lane->unit.slot;
        size_t offset = trc_position_offset(slot->head), size = trc_cell_record_size(cell);
        trc_live_prepare(&trc_session.live, &progress->lane->unit, (uint32_t)(offset + size));
        note_destination(cell, slot);
        trc_cell_write_record(cell, (uint8_t *)slot + offset, ticks, trc_lap_tag(slot->head), true);
        __atomic_store_n(&slot->head, slot->head + size, __ATOMIC_RELEASE);
        if (offset + size > TRC_RING_END / 2)
            break;
    }
    return slot && slot->head > slot->tail && !trc_session_error() ? progress->lane : NULL;
}
