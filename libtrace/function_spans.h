/* The recorder's part in tracing the functions of a program built with -finstrument-functions. The
 * rest is in functions/, which `trc record` loads into the program. */
#ifndef TRC_LIBTRACE_FUNCTION_SPANS_H
#define TRC_LIBTRACE_FUNCTION_SPANS_H

#include <stdint.h>

/* A call's place in its thread's nesting: the generation, and in the upper half how many spans are
 * open with its own. It is 0 for a call that has no span. */
typedef uint64_t trc_mark;

/* Ends the calls that a jump has left, as seen from the stack pointer `frame`. Returns the mark of
 * the innermost call that is still open and has a span. */
typedef trc_mark trc_settle(uintptr_t frame);

/* Each `frame` is the stack pointer of the program's function that is running. */
struct trc_function_recorder {
    /* Starts the recording, since a library's constructor may come before libtrc's. From now on,
     * `settle` precedes each event that the program marks. */
    void (*attach)(trc_settle *settle);
    bool (*is_listening)(void); /* to this thread */
    uint32_t (*site_of)(const char *name);
    /* It sets `*mark` first, so that a jump out of a signal handler leaves no stray span. */
    void (*begin)(uint32_t site, trc_mark *mark, uintptr_t frame);
    /* These end whatever is open inside the span as partial; the second, the span itself too. They
     * do nothing if it has ended. */
    void (*end)(trc_mark mark, uintptr_t frame);
    void (*abandon)(trc_mark mark, uintptr_t frame);
};

extern const struct trc_function_recorder trc_function_recorder;

/* A program that links libtrc statically exports none of it, and may be stripped. So an ELF note of
 * this name and type holds the distance from its own data to the struct, in 32 bits. The type
 * changes whenever this header does. */
#define TRC_RECORDER_NOTE_NAME "trc"
#define TRC_RECORDER_NOTE_TYPE 1

/* In libtrc-hooks.so, if that is loaded. A writer calls it first: the program's malloc() may be
 * instrumented, and the hooks would wait for the very thread that is loading libtrc. */
__attribute__((weak, visibility("default"))) void trc_hooks_ignore_thread(void);

#endif
