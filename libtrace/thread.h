/* What each of the program's threads knows of its place in the recording. */
#ifndef TRC_LIBTRACE_THREAD_H
#define TRC_LIBTRACE_THREAD_H

#include "format/live.h"

struct trc_recording_thread {
    uint32_t generation; /* of the recording that the slot belongs to */
    uint32_t has_spill;
    /* While a record is under way, an address in that call's frame. A signal handler that finds it
     * set keeps off the ring, and all the fields below. */
    uintptr_t busy;
    uint64_t head;
    uint64_t limit;   /* records that end by this position need no further checks */
    uintptr_t origin; /* plus a position in this lap, gives its address */
    uint32_t lap_tag;
    uint32_t depth;
    struct trc_live_slot *slot;

    struct trc_lane *lane;
    uint32_t dropped_depth;   /* open spans that were dropped; all inside them is dropped too */
    uint32_t inherited_depth; /* spans that were open at fork(), and are the parent's */
    uint32_t spill_depth, spill_dropped_depth, spill_count;
    bool is_muted; /* the library itself is running, so a traced malloc() must not record */
    uint8_t destructor_rounds;
    char name[TRC_THREAD_NAME_SIZE];
};

/* With the initial-exec model, access takes no call and never allocates. */
extern __attribute__((
    visibility("hidden"),
    tls_model("initial-exec"))) _Thread_local struct trc_recording_thread trc_this_thread;

/* Call it once, before any thread attaches. Returns 0 or an errno. */
int trc_thread_prepare(void);

/* Gives this thread a slot in the recording under way, if there is one. */
bool trc_thread_attach(void);

#endif
