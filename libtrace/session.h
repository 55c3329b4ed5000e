/* The state of the recording under way, which the program's threads and the writers share.
 * The lock guards whatever is not marked otherwise. */
#ifndef TRC_LIBTRACE_SESSION_H
#define TRC_LIBTRACE_SESSION_H

#include "format/stack.h"
#include "libtrace/clock.h"
#include "libtrace/live_file.h"
#include "libtrace/lock.h"

#include <trc.h>

enum {
    TRC_MAX_LANES = 1 << 16,
    TRC_MOST_WRITERS = 16,
    TRC_MOST_ENDED = 64, /* new threads wait on `ended_count` while it is this high */
};

/* A slot, and what the writers know of it. It serves one thread after another. */
struct trc_lane {
    struct trc_unit unit;
    struct trc_lane *next_free;
    bool has_thread; /* which may be writing to the unit */

    pthread_mutex_t mutex; /* held by the writer that drains it, and guards the rest */
    struct trc_stack stack;
    struct trc_account *account;  /* its thread's in the ledger, or NULL */
    uint64_t written_thread_hash; /* of its entry in the thread table, or 0 */
};

typedef void trc_pending_start(void);

struct trc_session {
    /* Atomic. A forked child calls it for its first event, so one that only calls exec() leaves no
     * file. Otherwise it is NULL. */
    trc_pending_start *pending_start;
    /* As `trc_generation_`, but it lasts until the writers are done and the lanes are gone. */
    uint32_t generation;
    int error_number;     /* atomic */
    bool drops;           /* atomic */
    uint64_t keep;        /* atomic */
    uint64_t frame_count; /* atomic */
    uint32_t wakeups;     /* atomic; counts the calls for a writer */
    uint32_t services;    /* atomic; counts the times that a writer has drained a lane */
    uint32_t writer_tids[TRC_MOST_WRITERS]; /* atomic; or 0 */

    struct trc_held_file trace; /* the writers' while they run */
    struct trc_live_file live;
    struct trc_calibration calibration;

    struct trc_lane *lanes; /* TRC_MAX_LANES of them, which never move */
    uint32_t lane_count;    /* atomic */
    struct trc_lane *free_lanes;
    uint32_t ended_count; /* atomic; lanes whose threads have ended and that are not yet free */
    uint32_t thread_count;
    struct trc_options options; /* with the defaults filled in */
};

extern __attribute__((visibility("hidden"))) struct trc_session trc_session;

/* Makes the live file and the lanes. Returns 0 or an errno. */
int trc_session_open(const struct trc_header *header);

/* Gives all back, once no writer runs. */
void trc_session_close(enum trc_live_ending ending);

/* Stops the recording, and keeps what was recorded. Callers hold the lock. */
void trc_session_fail(int error_number);

/* These four need no lock. */
void trc_session_call_writer(void);

static inline trc_pending_start *trc_session_pending_start(void)
{
    return __atomic_load_n(&trc_session.pending_start, __ATOMIC_ACQUIRE);
}

static inline int trc_session_error(void)
{
    return __atomic_load_n(&trc_session.error_number, __ATOMIC_RELAXED);
}

static inline bool trc_session_drops(void)
{
    return __atomic_load_n(&trc_session.drops, __ATOMIC_RELAXED);
}

/* Returns a lane whose slot is empty and not yet in use, or NULL without memory. */
struct trc_lane *trc_session_take_lane(void);
void trc_session_free_lane(struct trc_lane *lane);

#endif
