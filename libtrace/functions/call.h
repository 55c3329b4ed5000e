/* One open call of an instrumented function. */
#ifndef TRC_LIBTRACE_FUNCTIONS_CALL_H
#define TRC_LIBTRACE_FUNCTIONS_CALL_H

#include "libtrace/function_spans.h"

/* Elsewhere a call leaves its return address in a register, and only frames can be compared. */
#ifdef __x86_64__
#define TRC_CALL_PUSHES_ADDRESS true
#else
#define TRC_CALL_PUSHES_ADDRESS false
#endif

/* An inlined function has the return address and the slot of its host. */
struct trc_call {
    uintptr_t function;
    uintptr_t return_address;
    uintptr_t frame; /* its stack pointer as it called the hook */
    uintptr_t place; /* where that hook returned to */
    uintptr_t slot;  /* of the return address on the stack; or lower, down to `frame` */
    trc_mark mark;
};

static inline uintptr_t trc_word_at(uintptr_t address)
{
    return *(const volatile uintptr_t *)address;
}

#endif
