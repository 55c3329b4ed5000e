/* trc records timers with metadata into a .trc file. See trc(3).
 *
 * Every call is safe on any thread, and those that record are safe in signal handlers and leave
 * errno alone. The macros evaluate their arguments only while recording. -DTRC_DISABLE compiles
 * everything away. Names that end in an underscore serve the macros, and are not for programs. */
#ifndef TRC_H
#define TRC_H

#include "trc_macros.h"

/* A span from here to the end of the block: TRC_SCOPE("read", TRC_ARG("bytes", size)). */
#define TRC_SCOPE(...) TRC_SCOPE_(TRC_EVENT_(TRC_SPAN_, __VA_ARGS__, TRC_LAST_ARG_), __COUNTER__)
/* A span named after the function, to the end of the block. */
#define TRC_FUNCTION() TRC_SCOPE_(TRC_RECORD_(TRC_SPAN_, 1, __func__, TRC_LAST_ARG_), __COUNTER__)
/* A span that lasts until this thread's matching TRC_END(). */
#define TRC_BEGIN(...) ((void)TRC_EVENT_(TRC_SPAN_, __VA_ARGS__, TRC_LAST_ARG_))
#define TRC_END() (TRC_IS_ON_() ? trc_end() : (void)0)
/* More metadata for the innermost open span. A key that it has already gets the new value. */
#define TRC_ANNOTATE(...) ((void)TRC_EVENT_(TRC_ANNOTATE_, "", __VA_ARGS__, TRC_LAST_ARG_))
#define TRC_INSTANT(...) ((void)TRC_EVENT_(TRC_INSTANT_, __VA_ARGS__, TRC_LAST_ARG_))
#define TRC_COUNTER(name, number)                                                                  \
    ((void)TRC_EVENT_(TRC_COUNTER_, name, TRC_ARG("value", (number)*1), TRC_LAST_ARG_))
/* Metadata: an integer, a floating-point number, a bool or a string, which is copied. */
#define TRC_ARG(key, value) trc_arg_(key, TRC_IS_LITERAL_(key), TRC_VALUE_(value, #value))

enum trc_on_full {
    TRC_ON_FULL_WAIT, /* lose nothing */
    TRC_ON_FULL_DROP  /* never wait: drop whole spans, and count them */
};

/* Zero is each field's default. The variable named beside a field wins over it. */
struct trc_options {
    const char *output;       /* TRC_OUTPUT: the file, if trc_start() is given none */
    uint64_t keep;            /* TRC_KEEP: use at most this many bytes of disk, for the newest */
    enum trc_on_full on_full; /* TRC_ON_FULL: what a thread does when its buffer is full */
    uint64_t reserved_[13];
};

#ifndef TRC_DISABLE
#ifdef __cplusplus
extern "C" {
#endif

/* Starts recording to `path`, in which %p, %h and %r stand for the pid, host and rank.
 * `options` may be NULL. Returns 0 or -errno. */
TRC_API int trc_start(const char *path, const struct trc_options *options);
/* Finishes the file; exit() does so too. Returns 0, or the first error met as -errno. */
TRC_API int trc_stop(void);
/* Returns once every event recorded so far is in the .trc file: 0 or -errno. */
TRC_API int trc_flush(void);
/* Writes what has been recorded so far to a file of its own, and goes on. Returns 0 or -errno. */
TRC_API int trc_snapshot(const char *path);
/* Names the calling thread, in this recording and later ones. */
TRC_API void trc_thread_set_name(const char *name);
/* TRC_BEGIN and TRC_END as functions. The name is copied. */
TRC_API void trc_begin(const char *name);
TRC_API void trc_end(void);

#ifdef __cplusplus
}
#endif
#else
#include "trc_disabled.h"
#endif

#endif
