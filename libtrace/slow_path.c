#include "libtrace/slow_path.h"

#include "libtrace/patience.h"
#include "libtrace/registry.h"
#include "libtrace/ring.h"
#include "libtrace/session.h"

#include <errno.h>

enum {
    RECORD_SIZE = sizeof(struct trc_live_record),
    /* There is more than this between a handler's frame and the one it interrupts, even where
     * ThreadSanitizer calls the handler in place of the kernel. */
    SIGNAL_FRAME_SIZE = 128,
};

static void add_to(uint64_t *counter, uint64_t count)
{
    if (count)
        __atomic_fetch_add(counter, count, __ATOMIC_RELAXED);
}

/* Counts an event that is not recorded. Its span's insides and end then go the same way. */
static void drop(struct trc_live_slot *slot, const struct trc_event *event, uint32_t *dropped_depth)
{
    add_to(&slot->dropped, event->kind <= TRC_KIND_ACTIVITY);
    add_to(&slot->shortened,
           event->kind == TRC_KIND_ANNOTATE && !*dropped_depth ? event->count : 0);
    *dropped_depth += trc_event_depth_change(event) + (event->kind == TRC_EVENT_SKIP);
}

/* Whether the record that set `busy` is still under way, beneath a signal handler. A handler may
 * also have left it for good, by siglongjmp(). */
static bool is_interrupted(const struct trc_recording_thread *thread, uintptr_t frame)
{
    stack_t alternate;
    return thread->busy &&
           (frame + SIGNAL_FRAME_SIZE < thread->busy ||
            (sigaltstack(NULL, &alternate) == 0 && alternate.ss_flags & SS_ONSTACK));
}

bool trc_regain_ring(struct trc_recording_thread *thread, uintptr_t frame)
{
    if (is_interrupted(thread, frame))
        return false;
    if (thread->busy && thread->generation == trc_generation()) {
        trc_become_busy(thread, frame);
        trc_thread_move_head(thread, thread->slot->head);
        thread->limit = 0;
        if (thread->noted_depth >> 32 == (uint32_t)thread->head)
            thread->depth = (uint32_t)thread->noted_depth;
        trc_become_idle(thread);
    }
    return true;
}

/* Keeps track of the spans that a handler skips. True if the event is one's begin, end or
 * annotation. */
static bool is_skipped_in_spill(struct trc_recording_thread *thread, const struct trc_event *event)
{
    bool is_skipped = event->kind == TRC_EVENT_SKIP ||
                      (event->kind > TRC_KIND_ACTIVITY && thread->spill_skips & 1);
    if (event->kind == TRC_KIND_SPAN || event->kind == TRC_EVENT_SKIP)
        thread->spill_skips = thread->spill_skips << 1 | is_skipped;
    else if (event->kind == TRC_EVENT_END)
        thread->spill_skips >>= 1;
    return is_skipped;
}

static void add_to_spill(struct trc_recording_thread *thread, const struct trc_event *event)
{
    if (is_skipped_in_spill(thread, event))
        return;
    struct trc_shield shield = trc_raise_shield();
    struct trc_live_slot *slot = thread->slot;
    size_t ends = event->kind == TRC_EVENT_END ? 0 : (thread->spill_depth + 1) * RECORD_SIZE;
    bool fits = TRC_SPILL_START + slot->spill_size + event->size + ends <= TRC_RING_START;
    if (fits && !thread->spill_dropped_depth) {
        trc_event_write(event, (uint8_t *)slot + TRC_SPILL_START + slot->spill_size, TRC_ANY_LAP);
        __atomic_store_n(&slot->spill_size, slot->spill_size + (uint32_t)event->size,
                         __ATOMIC_RELEASE);
        if (event->kind != TRC_EVENT_END || thread->spill_depth)
            thread->spill_depth += trc_event_depth_change(event);
        thread->spill_count += event->kind <= TRC_KIND_ACTIVITY;
        thread->has_spill = true;
        add_to(&slot->shortened, event->shortened);
    } else if (event->kind != TRC_EVENT_END || thread->spill_dropped_depth) {
        drop(slot, event, &thread->spill_dropped_depth);
    }
    trc_lower_shield(&shield);
}

/* When dropping, room stays free for the end of every open span, a new one's too, and a wrap. */
static size_t spare_size(const struct trc_recording_thread *thread, uint32_t new_spans)
{
    return trc_session_drops() ? ((size_t)thread->depth + new_spans + 4) * RECORD_SIZE : 0;
}

/* False if it has to wait. */
static bool move_spill(struct trc_recording_thread *thread)
{
    struct trc_shield shield = trc_raise_shield();
    struct trc_live_slot *slot = thread->slot;
    bool has_room =
        trc_ring_make_room(thread, slot->spill_size, spare_size(thread, thread->spill_depth));
    if (has_room) {
        __atomic_store_n(&slot->spill_moved_to, slot->head, __ATOMIC_SEQ_CST);
        memcpy((void *)(thread->origin + thread->head), (uint8_t *)slot + TRC_SPILL_START,
               slot->spill_size);
        trc_ring_commit(thread, thread->head, slot->spill_size);
        for (uint32_t i = 0; i < thread->spill_depth && thread->depth < TRC_MAX_OPEN_SPANS; i++)
            thread->nesting->sites[thread->depth++] = 0;
    } else if (trc_session_drops()) {
        add_to(&slot->dropped, thread->spill_count);
        thread->dropped_depth += thread->spill_depth;
    }
    if (has_room || trc_session_drops()) {
        __atomic_store_n(&slot->spill_size, 0, __ATOMIC_RELEASE);
        __atomic_store_n(&slot->spill_moved_to, UINT64_MAX, __ATOMIC_RELEASE);
        thread->has_spill = thread->spill_depth = thread->spill_count =
            thread->spill_dropped_depth = 0;
    }
    bool is_done = !thread->has_spill;
    trc_lower_shield(&shield);
    return is_done;
}

/* Deals with an event that the nesting rules out, and says so. */
static bool is_ruled_out(struct trc_recording_thread *thread, const struct trc_event *event)
{
    if (thread->dropped_depth ||
        (event->kind == TRC_KIND_SPAN && thread->depth >= TRC_MAX_RECORDED_DEPTH)) {
        drop(thread->slot, event, &thread->dropped_depth);
        thread->limit = 0;
        return true;
    }
    if (event->kind == TRC_EVENT_SKIP) {
        trc_ring_skip(thread, event->site);
        return true;
    }
    if (event->kind > TRC_KIND_ACTIVITY && trc_ring_top_is_skipped(thread)) {
        if (event->kind == TRC_EVENT_END)
            trc_ring_end_skipped(thread);
        return true;
    }
    if (event->kind != TRC_EVENT_END || thread->depth)
        return false;
    if (thread->inherited_depth)
        thread->inherited_depth--;
    else
        add_to(&thread->slot->unmatched_ends, 1);
    return true;
}

struct wait {
    uint32_t site; /* 0 unless the thread has waited */
    uint64_t start_ticks;
};

static uint8_t *write_wait(const struct wait *wait, uint8_t *at, uint32_t lap_tag)
{
    if (!wait->site)
        return at;
    struct trc_live_record *records = (struct trc_live_record *)at;
    records[0] = (struct trc_live_record){wait->start_ticks, wait->site | lap_tag};
    records[1] = (struct trc_live_record){trc_ticks(), TRC_SITE_END | lap_tag};
    return (uint8_t *)&records[2];
}

/* A span begins after all the library's own delays, and ends before them. False if it has to wait.
 */
static bool add_to_ring(struct trc_recording_thread *thread, struct trc_event *event,
                        const struct wait *wait)
{
    if (is_ruled_out(thread, event))
        return true;
    bool is_begin = event->kind == TRC_KIND_SPAN, is_end = event->kind == TRC_EVENT_END;
    size_t size = event->size + (wait->site ? 2 * RECORD_SIZE : 0);
    if (!trc_ring_make_room(thread, size, is_end ? 0 : spare_size(thread, 1))) {
        if (trc_session_drops() && !is_end)
            drop(thread->slot, event, &thread->dropped_depth);
        return trc_session_drops() && !is_end;
    }
    uint8_t *at = (uint8_t *)(thread->origin + thread->head);
    if (is_begin) {
        at = write_wait(wait, at, thread->lap_tag);
        event->ticks = trc_ticks();
    } else {
        write_wait(wait, at + event->size, thread->lap_tag);
    }
    trc_event_write(event, at, thread->lap_tag);
    trc_ring_nest(thread, event);
    trc_ring_commit(thread, thread->head, size);
    add_to(&thread->slot->shortened, event->shortened);
    return true;
}

/* Waiting happens with `busy` clear and signals open, so that handlers record and Ctrl-C works. */
static void place(struct trc_recording_thread *thread, struct trc_event *event, uintptr_t frame)
{
    struct wait wait = {};
    struct trc_patience patience = {};
    uint32_t generation = thread->generation;
    while ((event || thread->has_spill) &&
           generation == __atomic_load_n(&trc_generation_, __ATOMIC_RELAXED)) {
        trc_become_busy(thread, frame);
        bool is_placed = (!thread->has_spill || move_spill(thread)) &&
                         (!event || add_to_ring(thread, event, &wait));
        trc_become_idle(thread);
        if (is_placed) {
            event = NULL;
            continue;
        }
        if (!wait.site && thread == &trc_this_thread)
            wait = (struct wait){trc_registry_own_site(TRC_KIND_SPAN, TRC_WAIT_NAME), trc_ticks()};
        trc_patience_check(&patience);
        trc_ring_wait(thread->slot);
    }
}

bool trc_join_recording(struct trc_recording_thread *thread)
{
    uint32_t generation = trc_generation();
    if (!generation || trc_this_thread.is_muted || thread->generation == generation)
        return generation && thread->generation == generation;
    int saved = errno;
    trc_pending_start *start = trc_session_pending_start();
    if (start)
        start();
    bool is_attached = trc_thread_attach(thread);
    errno = saved;
    return is_attached;
}

void trc_count_misuse(void)
{
    if (trc_join_recording(&trc_this_thread))
        add_to(&trc_this_thread.slot->misuses, 1);
}

/* A forked child starts its own recording with its first event, but not for one that it would not
 * record, such as the end of a parent's span. */
static bool is_before_childs_start(struct trc_recording_thread *thread,
                                   const struct trc_event *event)
{
    if (event->kind <= TRC_KIND_ACTIVITY ||
        (!thread->inherited_depth && !trc_session_pending_start()))
        return false;
    thread->inherited_depth += event->kind == TRC_EVENT_SKIP;
    thread->inherited_depth -= thread->inherited_depth && event->kind == TRC_EVENT_END;
    return true;
}

uint32_t trc_record_slowly(struct trc_recording_thread *thread, struct trc_event event,
                           uintptr_t frame)
{
    uint32_t generation = trc_generation();
    if (!generation || trc_this_thread.is_muted)
        return 0;
    if (!trc_regain_ring(thread, frame)) {
        if (thread->generation != generation)
            return 0;
        add_to_spill(thread, &event);
        return generation;
    }
    if (thread->generation != generation) {
        if (is_before_childs_start(thread, &event))
            return event.kind == TRC_EVENT_SKIP ? generation : 0;
        if (!trc_join_recording(thread))
            return 0;
        event.ticks = trc_ticks();
    }
    generation = thread->generation;
    place(thread, &event, frame);
    return generation;
}

uint32_t trc_clear_spill(struct trc_recording_thread *thread, uint32_t generation, uintptr_t frame)
{
    place(thread, NULL, frame);
    return generation;
}
