/* All that is rare about recording an event: a thread's first, a full ring, a signal handler. */
#ifndef TRC_LIBTRACE_SLOW_PATH_H
#define TRC_LIBTRACE_SLOW_PATH_H

#include "libtrace/event.h"
#include "libtrace/thread.h"

/* `frame` is an address in the frame of the library's entry point. Returns the generation whose
 * nesting the event is part of, even if it was dropped; or 0. */
uint32_t trc_record_slowly(struct trc_recording_thread *thread, struct trc_event event,
                           uintptr_t frame);

/* False in a signal handler that has interrupted a record. If one has jumped out of a record, this
 * mends what was left halfway. */
bool trc_regain_ring(struct trc_recording_thread *thread, uintptr_t frame);

/* Moves what signal handlers have left in the spill into the ring. Returns `generation`. */
uint32_t trc_clear_spill(struct trc_recording_thread *thread, uint32_t generation, uintptr_t frame);

/* Whether the thread has a slot in the recording under way, after getting one if need be. */
bool trc_join_recording(struct trc_recording_thread *thread);

void trc_count_misuse(void);

#endif
