/* Each thread's open calls. longjmp(), and exceptions under clang, leave functions without calling
 * the exit hook; the next hook sees from the stack which calls those were. */
#ifndef TRC_LIBTRACE_FUNCTIONS_CALLS_H
#define TRC_LIBTRACE_FUNCTIONS_CALLS_H

#include "libtrace/functions/call.h"
#include "libtrace/functions/loading.h"

/* Zeroed before the thread's first call. */
struct trc_calls {
    struct trc_call *top;  /* the first item stands above every frame, and is no call */
    struct trc_call *full; /* the last item; the one after it stands for all that have no room */
    struct trc_call_stack *stack;
};

extern __attribute__((visibility("hidden"),
                      tls_model("initial-exec"))) thread_local struct trc_calls trc_calls;

/* Whether `address` is just above the stack pointer. Further away, it could be on the stack of a
 * coroutine, which may be gone. */
static inline bool trc_is_near(uintptr_t address, uintptr_t frame)
{
    return address - frame - 1 < 4096;
}

/* A signal handler that comes before `top` moves takes the same item, which shows in the field
 * that is written first. */
static inline __attribute__((always_inline)) void trc_calls_push(struct trc_call *item,
                                                                 struct trc_call call)
{
    do {
        item->frame = call.frame;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        item->function = call.function;
        item->return_address = call.return_address;
        item->place = call.place;
        item->slot = call.slot;
        item->mark = 0;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        trc_calls.top = item;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    } while (__builtin_expect(item->frame != call.frame, 0));
}

/* These two deal with every case. `has_jumped` says that the function has jumped to the hook, after
 * giving up its frame. */
void trc_calls_enter(uintptr_t function, uintptr_t return_address, uintptr_t frame,
                     uintptr_t place);
void trc_calls_leave(uintptr_t function, uintptr_t frame, bool has_jumped);

trc_settle trc_calls_settle;

#endif
