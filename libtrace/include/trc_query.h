/* Reads the figures of a program's own timers while it runs. See trc-query(3).
 *
 * These need a recording started with `queries` in its options, and otherwise return -ENOTSUP. They
 * are safe on any thread, but not in signal handlers. A negative result is -errno. */
#ifndef TRC_QUERY_H
#define TRC_QUERY_H

#include "trc.h"

#include <errno.h>
#include <stdio.h>

/* In place of the `index` of a struct trc_thread_entry. */
#define TRC_ALL_THREADS UINT32_MAX

/* The spans and activities of one name that have ended, as `trc stats` gives them. */
struct trc_timer_figures {
    const char *name; /* valid for as long as the process lasts */
    uint64_t count, partial;
    uint64_t total_ns, self_ns;
    uint64_t min_ns, max_ns, mean_ns, stddev_ns;
    uint64_t p50_ns, p90_ns, p99_ns;
};

/* One timer in one frame, over all threads. */
struct trc_frame_figures {
    uint64_t frame; /* its number, counted from 1 */
    uint64_t frame_ns;
    uint64_t total_ns, self_ns, calls;
};

/* One timer over the frames that are remembered. */
struct trc_frame_timer {
    const char *name;
    const char *parent; /* the timer that called it most often, or NULL */
    unsigned depth;
    struct trc_frame_figures last;
    double mean_total_ns, mean_self_ns, mean_calls;
};

#ifndef TRC_DISABLE
#ifdef __cplusplus
extern "C" {
#endif

/* -ENOENT if no span of that name has ended. */
TRC_API int trc_query(const char *name, uint32_t thread, struct trc_timer_figures *figures);
TRC_API int trc_query_print(FILE *stream, uint32_t thread);
TRC_API int trc_query_reset(void);

/* These three return how many there are, and fill in at most `capacity`: timers with the greatest
 * total first, frames with the newest first, and the tree with each timer before its children. */
TRC_API int trc_query_list(uint32_t thread, struct trc_timer_figures *timers, size_t capacity);
TRC_API int trc_query_frames(const char *name, struct trc_frame_figures *frames, size_t capacity);
TRC_API int trc_query_frame_tree(struct trc_frame_timer *timers, size_t capacity);

/* While `paused` is not 0, frames that end are not remembered. */
TRC_API int trc_query_frames_pause(int paused);
TRC_API int trc_query_frames_reset(void);

#ifdef __cplusplus
}
#endif
#else

TRC_INLINE_ int trc_query(const char *name, uint32_t thread, struct trc_timer_figures *figures)
{
    return (void)name, (void)thread, (void)figures, -ENOTSUP;
}

TRC_INLINE_ int trc_query_print(FILE *stream, uint32_t thread)
{
    return (void)stream, (void)thread, -ENOTSUP;
}

TRC_INLINE_ int trc_query_reset(void)
{
    return -ENOTSUP;
}

TRC_INLINE_ int trc_query_list(uint32_t thread, struct trc_timer_figures *timers, size_t capacity)
{
    return (void)thread, (void)timers, (void)capacity, -ENOTSUP;
}

TRC_INLINE_ int trc_query_frames(const char *name, struct trc_frame_figures *frames,
                                 size_t capacity)
{
    return (void)name, (void)frames, (void)capacity, -ENOTSUP;
}

TRC_INLINE_ int trc_query_frame_tree(struct trc_frame_timer *timers, size_t capacity)
{
    return (void)timers, (void)capacity, -ENOTSUP;
}

TRC_INLINE_ int trc_query_frames_pause(int paused)
{
    return (void)paused, -ENOTSUP;
}

TRC_INLINE_ int trc_query_frames_reset(void)
{
    return -ENOTSUP;
}

#endif
#endif
