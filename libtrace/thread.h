/* What each of the program's threads knows of its place in the recording. */
#ifndef TRC_LIBTRACE_THREAD_H
#define TRC_LIBTRACE_THREAD_H

#include "format/live.h"

/* A thread's open spans. It is mapped lazily, so only the levels in use take memory. */
struct trc_nesting {
    uint32_t sites[TRC_MAX_OPEN_SPANS]; /* of those that are recorded, by depth */
    struct trc_skipped_span {
        uint32_t depth; /* how many recorded spans are around it */
        uint32_t name_hash;
    } skipped[TRC_MAX_OPEN_SPANS];
};

/* The thread's side of a slot. */
struct trc_recording_thread {
    union {
        struct {
            uint32_t generation; /* of the recording that the slot belongs to */
            uint32_t has_spill;
        };
        uint64_t gate; /* both at once: the generation, unless there is a spill */
    };
    /* While a record is under way, an address in that call's frame. A signal handler that finds it
     * set keeps off the ring, and all the fields below. */
    uintptr_t busy;
    uint64_t head;
    uint64_t limit;   /* records that end by this position need no further checks */
    uintptr_t origin; /* plus a position in this lap, gives its address */
    uint32_t lap_tag;
    uint32_t depth;
    uint32_t
        floor; /* the innermost skipped span's depth, or 0: at that depth an end is not recorded */
    struct trc_live_slot *slot;
    struct trc_nesting *nesting;
    uint64_t noted_depth; /* see trc_ring_note_depth() */

    struct trc_lane *lane;
    struct trc_thread_meters *meters;
    uint64_t spill_skips; /* a bit for each span open in the spill, set if it was skipped */
    uint32_t skipped_count;
    uint32_t dropped_depth;   /* open spans that were dropped; all inside them is dropped too */
    uint32_t inherited_depth; /* spans that were open at fork(), and are the parent's */
    uint32_t spill_depth, spill_dropped_depth, spill_count;
    bool is_muted; /* the library itself is running, so a traced malloc() must not record */
    uint8_t destructor_rounds;
};

/* With the initial-exec model, access takes no call and never allocates. */
extern __attribute__((
    visibility("hidden"),
    tls_model("initial-exec"))) thread_local struct trc_recording_thread trc_this_thread;

/* The activities that the thread ends go to a slot of their own, since they nest in nothing. */
extern __attribute__((
    visibility("hidden"),
    tls_model(
        "initial-exec"))) thread_local struct trc_recording_thread trc_this_threads_activities;

/* Gives one of those two a slot in the recording under way, if there is one. */
bool trc_thread_attach(struct trc_recording_thread *thread);

static inline void trc_thread_move_head(struct trc_recording_thread *thread, uint64_t position)
{
    thread->head = position;
    thread->origin = (uintptr_t)thread->slot + trc_position_offset(position) - position;
    thread->lap_tag = trc_lap_tag(position);
}

#endif
