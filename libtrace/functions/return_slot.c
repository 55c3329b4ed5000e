#include "libtrace/functions/return_slot.h"

#include "format/array.h"

#include <unwind.h>

enum {
    WORD = sizeof(uintptr_t),
    SIZE_BITS = 24,
};

static _Unwind_Reason_Code stop_at_caller(struct _Unwind_Context *context, void *argument)
{
    struct trc_call *call = argument;
    if (_Unwind_GetCFA(context) <= call->frame)
        return _URC_NO_REASON;
    if (_Unwind_GetIP(context) == call->return_address)
        call->slot = _Unwind_GetCFA(context) - WORD;
    return _URC_END_OF_STACK;
}

/* Exact but slow. It gives the frame's start if the code has no unwind tables. */
static uintptr_t unwind(struct trc_call call)
{
    call.slot = call.frame;
    _Unwind_Backtrace(stop_at_caller, &call);
    return call.slot;
}

/* This reads the function's locals, and may stop early at a copy that an earlier call has left. */
static uintptr_t search(uintptr_t slot, uintptr_t return_address)
{
    while (trc_word_at(slot) != return_address)
        slot += WORD;
    return slot;
}

/* A hint is wrong where a frame's size varies, as with alloca(). */
uintptr_t trc_find_return_slot(struct trc_frame_hints *hints, const struct trc_call *call,
                               uintptr_t known_end)
{
    if (!TRC_CALL_PUSHES_ADDRESS)
        return call->frame;
    uint64_t *hint = &hints->words[call->place % TRC_COUNT_OF(hints->words)];
    uint64_t key = call->place << SIZE_BITS, size = __atomic_load_n(hint, __ATOMIC_RELAXED) ^ key;
    uintptr_t slot = call->frame + size * WORD;
    if (size >> SIZE_BITS) {
        slot = search(unwind(*call), call->return_address);
        __atomic_store_n(hint, key ^ (slot - call->frame) / WORD, __ATOMIC_RELAXED);
    } else if (slot > known_end || trc_word_at(slot) != call->return_address) {
        slot = search(call->frame, call->return_address);
    }
    return slot;
}
