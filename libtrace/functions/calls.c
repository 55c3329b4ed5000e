#include "libtrace/functions/calls.h"

#include "format/array.h"
#include "libtrace/functions/return_slot.h"
#include "libtrace/lock.h"

#include <sys/mman.h>

enum {
    MOST_CALLS = 1 << 18,
    WORD = sizeof(uintptr_t),
};

struct trc_call_stack {
    /* The outermost call on an alternate signal stack, if that lies above the thread's own. */
    const struct trc_call *handler;
    uintptr_t handler_slot;
    struct trc_frame_hints hints;
    struct trc_call calls[MOST_CALLS];
};

thread_local __attribute__((tls_model("initial-exec"))) struct trc_calls trc_calls;

static pthread_key_t exit_key;

/* `frame` is where the program is now. The recorder gets the highest frame that is sure to be in
 * the same signal handler, or in none, and so can tell that a record was left for good. */
static void abandon_above(const struct trc_call *survivor, uintptr_t frame)
{
    for (; trc_calls.top > survivor; trc_calls.top--)
        trc_loaded.recorder.abandon(trc_calls.top->mark, TRC_MAX(frame, survivor->frame));
}

/* pthread_exit() leaves calls open. Those of later destructors get a new stack. */
static void free_stack(void *memory)
{
    struct trc_call_stack *stack = memory;
    abandon_above(stack->calls, 0);
    TRC_SHIELD_TO_END_OF_BLOCK;
    trc_calls = (struct trc_calls){};
    munmap(stack, sizeof *stack);
}

static void make_exit_key(void)
{
    pthread_key_create(&exit_key, free_stack);
}

/* Only the first 32 keys of a process are set without allocating, so ours is made as it loads. */
__attribute__((constructor)) static void need_exit_key(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_exit_key);
}

/* pthread_setspecific() comes last, since it may call the program's own malloc(). */
static bool make_stack(void)
{
    static bool has_complained;
    if (!trc_load_tracer(trc_calls_settle) || !trc_loaded.recorder.is_listening())
        return false;
    TRC_SHIELD_TO_END_OF_BLOCK;
    if (trc_calls.stack) /* a signal handler was quicker */
        return true;
    struct trc_call_stack *stack = mmap(NULL, sizeof *stack, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED) {
        trc_complain_once(&has_complained,
                          "trc: cannot trace a thread's functions: out of memory\n");
        return false;
    }
    stack->calls[0].frame = stack->calls[0].slot = UINTPTR_MAX;
    trc_calls = (struct trc_calls){stack->calls, &stack->calls[MOST_CALLS - 2], stack};
    need_exit_key();
    pthread_setspecific(exit_key, stack);
    return true;
}

static uintptr_t find_slot(const struct trc_call *call)
{
    struct trc_call_stack *stack = trc_calls.stack;
    uintptr_t known_end = trc_calls.top == stack->calls ? call->frame : stack->calls[1].slot;
    return trc_find_return_slot(&stack->hints, call, known_end);
}

/* The same return address within the new frame is that of a host, or of a recursive caller. A call
 * that lies higher can be gone too, if other code has pushed something in its place. */
static bool is_gone(const struct trc_call *open, const struct trc_call *call)
{
    if (open->slot <= call->slot)
        return open->return_address != call->return_address || open->slot < call->frame;
    return TRC_CALL_PUSHES_ADDRESS && open->frame <= call->slot &&
           trc_is_near(open->slot, call->frame) && trc_word_at(open->slot) != open->return_address;
}

/* A call with the slot of an open one is inlined in it, unless it is made again from the same place
 * after a jump. Then it repeats a hook, or is a host itself. */
static struct trc_call *find_parent(struct trc_call *call, uint32_t code_size)
{
    struct trc_call *parent = trc_calls.top;
    while (is_gone(parent, call))
        parent--;
    if (parent->slot > call->slot)
        return parent;
    call->slot = parent->slot;
    struct trc_call *host = parent;
    for (;; host--) {
        if (host->place == call->place && host->frame == call->frame)
            return host - 1;
        if (host[-1].slot != host->slot)
            break;
    }
    bool is_host = call->place - call->function < code_size && host->function != call->function;
    return is_host ? host - 1 : parent;
}

static bool is_on_signal_stack(void)
{
    stack_t current;
    return sigaltstack(NULL, &current) == 0 && current.ss_flags & SS_ONSTACK;
}

static bool is_handler_open(const struct trc_call_stack *stack)
{
    return stack->handler && stack->handler <= trc_calls.top &&
           stack->handler->slot == stack->handler_slot;
}

/* By their addresses, the calls on a higher stack would seem to be open for ever. */
static void abandon_handler_if_left(uintptr_t frame)
{
    struct trc_call_stack *stack = trc_calls.stack;
    if (is_handler_open(stack) && !is_on_signal_stack())
        abandon_above(stack->handler - 1, frame);
}

static void abandon_calls_before(struct trc_call *call, uint32_t code_size)
{
    struct trc_call_stack *stack = trc_calls.stack;
    abandon_handler_if_left(call->frame);
    call->slot = find_slot(call);
    const struct trc_call *parent = find_parent(call, code_size);
    if (parent == trc_calls.top)
        return;
    if (!is_on_signal_stack()) {
        abandon_above(parent, call->frame);
    } else if (!is_handler_open(stack)) {
        stack->handler = trc_calls.top + 1;
        stack->handler_slot = call->slot;
    }
}

/* Such a call is still counted, as a partial one. */
static void enter_without_room(struct trc_call call, uint32_t site)
{
    call.function = 0;
    if (trc_calls.top == trc_calls.full)
        trc_calls_push(trc_calls.top + 1, call);
    if (site)
        trc_loaded.recorder.begin(site, &call.mark, call.frame);
    trc_loaded.recorder.abandon(call.mark, call.frame);
}

void trc_calls_enter(uintptr_t function, uintptr_t return_address, uintptr_t frame, uintptr_t place)
{
    if (!trc_calls.stack && !make_stack())
        return;
    if (__atomic_load_n(&trc_closing_count, __ATOMIC_ACQUIRE))
        trc_loaded.forget_replaced(function);
    struct trc_function known = trc_loaded.identify(function);
    struct trc_call call = {function, return_address, frame, place, 0, 0};
    abandon_calls_before(&call, known.code_size);
    if (trc_calls.top >= trc_calls.full) {
        enter_without_room(call, known.site);
        return;
    }
    trc_calls_push(trc_calls.top + 1, call);
    if (known.site)
        trc_loaded.recorder.begin(known.site, &trc_calls.top->mark, frame);
}

/* Recursion leaves a choice. If the frame is gone, the call is the outermost one below `frame`;
 * otherwise it is the innermost that is not below. */
static struct trc_call *find_leaver(uintptr_t function, uintptr_t frame, bool has_jumped)
{
    struct trc_call *found = NULL;
    for (struct trc_call *call = trc_calls.top; call != trc_calls.stack->calls; call--) {
        bool is_below = call->slot < frame;
        if (call->function == function && (has_jumped ? is_below || !found : !is_below))
            found = call;
        if (found && !is_below)
            break;
    }
    return found;
}

void trc_calls_leave(uintptr_t function, uintptr_t frame, bool has_jumped)
{
    if (!trc_calls.stack)
        return;
    abandon_handler_if_left(frame);
    if (trc_calls.top > trc_calls.full && frame - has_jumped * WORD <= trc_calls.top->slot)
        return;
    const struct trc_call *call = find_leaver(function, frame, has_jumped);
    if (call) {
        abandon_above(call, frame);
        trc_loaded.recorder.end(call->mark, frame);
        trc_calls.top--;
    }
}

trc_mark trc_calls_settle(uintptr_t frame)
{
    if (!trc_calls.stack)
        return 0;
    abandon_handler_if_left(frame);
    const struct trc_call *call = trc_calls.top;
    while (call->slot < frame)
        call--;
    if (call != trc_calls.top && !is_on_signal_stack())
        abandon_above(call, frame);
    for (call = trc_calls.top; !call->mark && call != trc_calls.stack->calls;)
        call--;
    return call->mark;
}
