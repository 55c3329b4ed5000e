/* Where on the stack a call keeps its return address, which is the end of its frame. */
#ifndef TRC_LIBTRACE_FUNCTIONS_RETURN_SLOT_H
#define TRC_LIBTRACE_FUNCTIONS_RETURN_SLOT_H

#include "libtrace/functions/call.h"

/* One thread's. Each holds a place and the size of the frame around it, in one word, which a signal
 * handler cannot tear. */
struct trc_frame_hints {
    uint64_t words[1021];
};

/* Returns what belongs in `call->slot`. The stack is known to reach up to `known_end`. */
uintptr_t trc_find_return_slot(struct trc_frame_hints *hints, const struct trc_call *call,
                               uintptr_t known_end);

#endif
