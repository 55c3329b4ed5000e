/* What -finstrument-functions calls, with the usual cases: the innermost open call makes another,
 * runs an inlined one, or returns. */
#include "libtrace/functions/calls.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define HOOK __attribute__((visibility("default")))

HOOK void __cyg_profile_func_enter(void *function, void *return_address);
HOOK void __cyg_profile_func_exit(void *function, void *return_address);

static inline bool has_made_call(const struct trc_call *top, uintptr_t return_address,
                                 uintptr_t frame)
{
    return trc_is_near(top->frame, frame) &&
           (!TRC_CALL_PUSHES_ADDRESS || trc_word_at(top->frame - sizeof frame) == return_address);
}

/* Not a call that is made again from the same place after a jump. That runs a hook in its own code,
 * or one that has run before. */
static inline bool is_inlined_in(const struct trc_call *top, const struct trc_call *call,
                                 const struct trc_function *known)
{
    if (top->frame != call->frame || top->return_address != call->return_address ||
        call->place - call->function < __atomic_load_n(&known->code_size, __ATOMIC_RELAXED))
        return false;
    for (; top->frame == call->frame; top--)
        if (top->place == call->place)
            return false;
    return true;
}

/* Returns the function's site and sets the call's slot; or returns 0 if the case is unusual. */
static inline uint32_t recognise(const struct trc_call *top, struct trc_call *call)
{
    if (!likely(top < trc_calls.full && !__atomic_load_n(&trc_closing_count, __ATOMIC_ACQUIRE)))
        return 0;
    const struct trc_function *known = trc_function_slot(trc_loaded.functions, call->function);
    if (likely(has_made_call(top, call->return_address, call->frame)))
        call->slot = TRC_CALL_PUSHES_ADDRESS ? top->frame - sizeof top->frame : call->frame;
    else if (is_inlined_in(top, call, known))
        call->slot = top->slot;
    else
        return 0;
    return trc_function_site(known, call->function);
}

void __cyg_profile_func_enter(void *function, void *return_address)
{
    struct trc_call call = {.function = (uintptr_t)function,
                            .return_address = (uintptr_t)return_address,
                            .frame = (uintptr_t)__builtin_dwarf_cfa(),
                            .place = (uintptr_t)__builtin_return_address(0)};
    struct trc_call *top = trc_calls.top;
    uint32_t site = recognise(top, &call);
    if (!likely(site)) {
        trc_calls_enter(call.function, call.return_address, call.frame, call.place);
        return;
    }
    trc_calls_push(top + 1, call);
    trc_loaded.recorder.begin(site, &top[1].mark, call.frame);
}

/* The span ends first, so that a jump out of a signal handler leaves none without its call. */
void __cyg_profile_func_exit(void *function, void *return_address)
{
    uintptr_t frame = (uintptr_t)__builtin_dwarf_cfa();
    bool has_jumped = __builtin_return_address(0) == return_address;
    const struct trc_call *top = trc_calls.top;
    if (!likely(top && top->function == (uintptr_t)function &&
                frame - has_jumped * sizeof frame <= top->slot)) {
        trc_calls_leave((uintptr_t)function, frame, has_jumped);
        return;
    }
    if (likely(top->mark))
        trc_loaded.recorder.end(top->mark, frame);
    trc_calls.top--;
}
