/* All that is rare about recording an event: a thread's first, a full ring, a signal handler. */
#ifndef TRC_LIBTRACE_SLOW_PATH_H
#define TRC_LIBTRACE_SLOW_PATH_H

#include "libtrace/event.h"

/* `frame` is an address in the frame of the library's entry point. Returns the generation whose
 * nesting the event is part of, even if it was dropped; or 0. */
uint32_t trc_record_slowly(struct trc_event event, uintptr_t frame);

/* Moves what signal handlers have left in the spill into the ring. */
void trc_clear_spill(uintptr_t frame);

#endif
