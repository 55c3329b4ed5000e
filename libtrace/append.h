/* The fast path: an event goes into its thread's ring with no lock, allocation or system call. */
#ifndef TRC_LIBTRACE_APPEND_H
#define TRC_LIBTRACE_APPEND_H

#include "libtrace/ring.h"
#include "libtrace/slow_path.h"

/* The caller's stack pointer, which unlike the frame's address takes no frame to find. */
#define TRC_FRAME_MARK() ((uintptr_t)__builtin_dwarf_cfa())

/* False if the thread needs the slow path. */
TRC_HOT bool trc_is_ready(const struct trc_recording_thread *thread, uint64_t gate)
{
    return __builtin_expect(!((thread->gate ^ gate) | thread->busy), 1);
}

/* For a thread that is ready. False if the event needs the slow path. After true, the caller looks
 * for a spill. */
TRC_HOT bool trc_append(struct trc_recording_thread *thread, const struct trc_event *event,
                        uintptr_t frame)
{
    trc_become_busy(thread, frame);
    uint64_t head = thread->head;
    bool fits = head + event->size <= thread->limit &&
                (event->kind <= TRC_KIND_ACTIVITY || thread->depth > thread->floor);
    if (__builtin_expect(fits, 1)) {
        trc_ring_nest(thread, event);
        trc_event_write(event, (uint8_t *)(thread->origin + head), thread->lap_tag);
        trc_ring_commit(thread, head, event->size);
    }
    trc_become_idle(thread);
    return fits;
}

/* By either path. Returns what trc_record_slowly() does. */
TRC_HOT uint32_t trc_deliver(struct trc_recording_thread *thread, const struct trc_event *event,
                             uintptr_t frame)
{
    uint32_t generation = trc_generation();
    if (event->shortened || !trc_is_ready(thread, generation) || !trc_append(thread, event, frame))
        return trc_record_slowly(thread, *event, frame);
    return thread->has_spill ? trc_clear_spill(thread, generation, frame) : generation;
}

#endif
