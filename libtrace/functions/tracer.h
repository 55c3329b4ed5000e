/* What libtrc-functions.so offers to libtrc-hooks.so: the recorder, and each function's site. */
#ifndef TRC_LIBTRACE_FUNCTIONS_TRACER_H
#define TRC_LIBTRACE_FUNCTIONS_TRACER_H

#include "libtrace/function_spans.h"

enum {
    TRC_FUNCTION_SLOTS = 1 << 20
};

/* All fields are atomic, and an address never leaves its slot. */
struct trc_function {
    uintptr_t address;
    uint32_t site;      /* 0 while it is not known */
    uint32_t code_size; /* 0 if there is no symbol */
};

struct trc_tracer {
    /* Not the project's hash map, since readers take no lock. */
    struct trc_function *functions;
    struct trc_function_recorder recorder;

    /* Looks up a function's name unless `functions` has it. The site is 0 if the call is not to be
     * recorded, as when trc itself has called the program's own malloc(). Both keep errno. */
    struct trc_function (*identify)(uintptr_t address);
    /* Drops the functions of libraries that are gone, since other code may take their addresses. */
    void (*forget_unloaded)(void);
    /* The same, as far as a call of the function at `address` needs it. From glibc 2.35 on it takes
     * no lock of the loader's, whose holder may be waiting for the caller's malloc() to end. */
    void (*forget_replaced)(uintptr_t address);
};

/* Its `functions` is NULL if loading has failed. */
extern __attribute__((visibility("default"))) struct trc_tracer trc_tracer;

/* The address's slot, or the empty one that it would get. Neighbours in the code are neighbours
 * here, so few pages are touched. */
static inline struct trc_function *trc_function_slot(struct trc_function *functions,
                                                     uintptr_t address)
{
    for (uintptr_t index = address / 32;; index += 1021) {
        struct trc_function *slot = &functions[index % TRC_FUNCTION_SLOTS];
        uintptr_t found = __atomic_load_n(&slot->address, __ATOMIC_ACQUIRE);
        if (__builtin_expect(found == address, 1) || !found)
            return slot;
    }
}

/* 0 if it is not known. */
static inline uint32_t trc_function_site(const struct trc_function *slot, uintptr_t address)
{
    return __atomic_load_n(&slot->address, __ATOMIC_ACQUIRE) == address
               ? __atomic_load_n(&slot->site, __ATOMIC_ACQUIRE)
               : 0;
}

#endif
