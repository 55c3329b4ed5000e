/* trc records timers with metadata into a .trc file. See trc(3).
 *
 * Every call is safe on any thread, and those that record are safe in signal handlers and leave
 * errno alone. The macros evaluate their arguments only while recording. -DTRC_DISABLE compiles
 * everything away. Names that end in an underscore serve the macros, and are not for programs. */
#ifndef TRC_H
#define TRC_H

#include "trc_macros.h"

/* A span from here to the end of the block: TRC_SCOPE("read", TRC_ARG("bytes", size)). */
#define TRC_SCOPE(...) TRC_SCOPE_AT(1, __VA_ARGS__)
/* A span named after the function, to the end of the block. */
#define TRC_FUNCTION() TRC_SCOPE_(1, TRC_RECORD_(TRC_SPAN_, 1, __func__, TRC_LAST_ARG_))
/* A span that lasts until this thread's matching TRC_END(). */
#define TRC_BEGIN(...) TRC_BEGIN_AT(1, __VA_ARGS__)
#define TRC_END() (TRC_IS_ON_() ? trc_end() : (void)0)
/* More metadata for the innermost open span. A key that it has already gets the new value. */
#define TRC_ANNOTATE(...) TRC_ANNOTATE_AT(1, __VA_ARGS__)
#define TRC_INSTANT(...) TRC_INSTANT_AT(1, __VA_ARGS__)
#define TRC_COUNTER(name, number) TRC_MARK_(1, TRC_COUNTER_, name, TRC_ARG("value", (number) * 1))
/* A span that may overlap others, and that trc_activity_end() ends on any thread. */
#define TRC_ACTIVITY_BEGIN(...) TRC_ACTIVITY_BEGIN_AT(1, __VA_ARGS__)
/* Ends a frame, and begins the next. */
#define TRC_FRAME() (TRC_IS_ON_() ? trc_frame() : (void)0)

/* Metadata: an integer, a floating-point number, a bool or a string, which is copied. */
#define TRC_ARG(key, value) trc_arg_(key, TRC_IS_LITERAL_(key), TRC_VALUE_(value, #value))
#define TRC_ARG_ENTITY(key, guid)                                                                  \
    trc_arg_(key, TRC_IS_LITERAL_(key), trc_value_(TRC_ENTITY_, guid, ""))

/* Levels count from 1. An event is kept if its level is at most TRC_LEVEL, and is not even compiled
 * if it is above TRC_MAX_LEVEL, which a program may define. */
#define TRC_LEVEL_IS_ON(level) ((level) <= TRC_MAX_LEVEL && TRC_IS_ON_() && TRC_KEEPS_(level))
#define TRC_SCOPE_AT(level, ...)                                                                   \
    TRC_SCOPE_(level, TRC_EVENT_(TRC_SPAN_, __VA_ARGS__, TRC_LAST_ARG_))
#define TRC_BEGIN_AT(level, ...) TRC_BEGIN_(level, __VA_ARGS__, TRC_LAST_ARG_)
#define TRC_ANNOTATE_AT(level, ...) TRC_MARK_(level, TRC_ANNOTATE_, "", __VA_ARGS__)
#define TRC_INSTANT_AT(level, ...) TRC_MARK_(level, TRC_INSTANT_, __VA_ARGS__)
#define TRC_ACTIVITY_BEGIN_AT(level, ...)                                                          \
    (TRC_LEVEL_IS_ON(level) ? TRC_EVENT_(TRC_ACTIVITY_, __VA_ARGS__, TRC_LAST_ARG_) : 0)

enum trc_on_full {
    TRC_ON_FULL_WAIT, /* lose nothing */
    TRC_ON_FULL_DROP  /* never wait: drop whole spans, and count them */
};

enum trc_mode {
    TRC_MODE_TRACE,  /* every event */
    TRC_MODE_SUMMARY /* only the figures of each timer */
};

/* Zero is each field's default. The variable named beside a field wins over it. */
struct trc_options {
    const char *output;       /* TRC_OUTPUT: the file, if trc_start() is given none */
    const char *include;      /* TRC_INCLUDE: keep only names that match these globs, as "a*,b" */
    const char *exclude;      /* TRC_EXCLUDE */
    const char *meters;       /* TRC_METERS: readings for each span, as "cpu,faults" */
    uint64_t keep;            /* TRC_KEEP: use at most this many bytes of disk, for the newest */
    int level;                /* TRC_LEVEL: 2 by default, and -1 for no events */
    unsigned max_depth;       /* TRC_MAX_DEPTH */
    enum trc_mode mode;       /* TRC_MODE */
    enum trc_on_full on_full; /* TRC_ON_FULL: what a thread does when its buffer is full */
    int queries;              /* not 0 to allow the calls of <trc_query.h> */
    unsigned frame_history;   /* how many frames those keep, 60 by default */
    uint64_t reserved_[8];
};

typedef uint64_t trc_activity; /* 0 if it is not being recorded */
typedef uint64_t trc_handle;

enum trc_link {
    TRC_LINK_OWNS,
    TRC_LINK_EXECUTES_AFTER,
    TRC_LINK_CONSUMES_DATA_OF,
    TRC_LINK_IS_LABELLED
};

enum trc_thread_key {
    TRC_THREAD_INDEX,
    TRC_THREAD_TID,
    TRC_THREAD_PTHREAD,
    TRC_THREAD_CUPTI_ID
};

struct trc_thread_entry {
    uint32_t index;    /* 0, 1, 2, ... in the order of first use, and never reused */
    uint32_t tid;      /* the kernel's */
    uint64_t pthread;  /* its pthread_t */
    uint32_t cupti_id; /* what NVIDIA's CUPTI reports: the low half of `pthread` */
    char name[128];
};

#ifndef TRC_DISABLE
#ifdef __cplusplus
extern "C" {
#endif

/* Functions that return an int return 0 or -errno. */

/* In `path`, %p, %h and %r stand for the pid, host and rank. `options` may be NULL. */
TRC_API int trc_start(const char *path, const struct trc_options *options);
/* Finishes the file, as exit() does, and returns the first error met. */
TRC_API int trc_stop(void);
/* Returns once every event recorded so far is in the .trc file. */
TRC_API int trc_flush(void);
/* Writes what has been recorded so far to a file of its own, and goes on. */
TRC_API int trc_snapshot(const char *path);
/* Between these no thread begins anything. Spans that are open still end. */
TRC_API void trc_pause(void);
TRC_API void trc_resume(void);

/* The macros as functions. A name is copied, and may hold metadata: "load#file=a,n=7#". */
TRC_API void trc_begin(const char *name);
TRC_API void trc_end(void);
TRC_API void trc_frame(void);
TRC_API trc_activity trc_activity_begin(const char *name);
TRC_API int trc_activity_end(trc_activity activity);
/* Ends the innermost open span of that name, and those still open inside it as partial. */
TRC_API int trc_end_named(const char *name);
/* A handle spares the look-up of a name. It is valid for as long as the process lasts. */
TRC_API trc_handle trc_handle_of(const char *name);
TRC_API void trc_begin_handle(trc_handle handle);
TRC_API int trc_end_handle(trc_handle handle);
/* An activity that was timed elsewhere, and ends now. */
TRC_API int trc_add_span(const char *name, int64_t duration_ns);
/* An arrow from the open span of one call to that of the other, in any thread or process. */
TRC_API void trc_flow_out(uint64_t id);
TRC_API void trc_flow_in(uint64_t id);

/* Names with metadata. These write as snprintf() does, and return the length that is needed. */
TRC_API size_t trc_encode(char *out, size_t size, const char *name, const struct trc_arg *args,
                          size_t count);
TRC_API size_t trc_encode_append(char *text, size_t size, const struct trc_arg *args, size_t count);
TRC_API size_t trc_encode_op(char *out, size_t size, const char *name, const char *type);
TRC_API size_t trc_encode_op_override(char *out, size_t size, const char *name, const char *type);

/* A hash with the top bit set, the same everywhere; and 0, 1, 2, ... within a process. */
TRC_API uint64_t trc_guid_static(const char *text);
TRC_API uint64_t trc_guid_next(void);
/* Makes an entity, such as a layer, with the next GUID. It is in this recording and later ones. */
TRC_API uint64_t trc_entity(const char *name, const char *type);
/* `from` owns `to`, executes after it, ... To label with text, use trc_entity_label(). */
TRC_API int trc_entity_link(uint64_t from, enum trc_link link, uint64_t to);
TRC_API int trc_entity_label(uint64_t entity, const char *text);

/* Gives this process a rank, from 0, in place of the launcher's, in this recording and later ones.
 */
TRC_API int trc_set_rank(int rank);

/* Names the calling thread, in this recording and later ones. */
TRC_API void trc_thread_set_name(const char *name);
TRC_API struct trc_thread_entry trc_thread_self(void);
/* These two know the threads that have used the library and not ended. The second returns how many
 * there are, and fills in at most `capacity`. */
TRC_API int trc_thread_find(enum trc_thread_key key, uint64_t id, struct trc_thread_entry *entry);
TRC_API size_t trc_thread_list(struct trc_thread_entry *entries, size_t capacity);

#ifdef __cplusplus
}
#endif
#else
#include "trc_disabled.h"
#endif

#endif
