/* What each timer took in each of the last frames, over all threads.
 *
 * A frame's mark can come from any thread, and rings are drained one after another. So events wait
 * on tracks until every ring has been drained past them. The functions that return a bool return
 * false without memory. */
#ifndef TRC_LIBTRACE_HISTORY_H
#define TRC_LIBTRACE_HISTORY_H

#include "format/intern.h"

struct trc_step {
    int64_t time_ns;
    union {
        int64_t duration_ns; /* of an activity, which ends at `time_ns` */
        uint64_t number;     /* an instant's first value, if that is unsigned; or 0 */
    };
    uint32_t label;
    enum {
        TRC_STEP_BEGIN,
        TRC_STEP_RECURSE, /* a begin inside a span of the same name */
        TRC_STEP_END,
        TRC_STEP_INSTANT,
        TRC_STEP_ACTIVITY,
    } kind;
};

struct trc_steps {
    struct trc_step *items;
    size_t count;
    size_t capacity;
};

struct trc_history_cell {
    uint64_t total_ns;
    uint64_t self_ns;
    uint64_t calls;
};

struct trc_history_row {
    struct trc_history_cell *cells; /* one for each of the history's `frames` */
    uint32_t label;
    uint32_t parent; /* a row, or TRC_NONE; following these never leads in a circle */
    uint64_t calls_from_parent;
    uint32_t last_caller; /* with `last_edge`, spares a look-up */
    uint32_t last_edge;
};

struct trc_history_frame {
    uint64_t number;
    int64_t start_ns;
    int64_t end_ns;
};

/* Zeroed, it remembers nothing until trc_history_start(). */
struct trc_history {
    bool is_paused;
    TRC_ARRAY(struct trc_history_row) rows;
    TRC_ARRAY(struct trc_history_frame) frames; /* a ring, with the frame under way */
    size_t current;                             /* the place of that one */
    size_t finished;                            /* how many of the others are in use */
    size_t waiting;                             /* steps on all tracks */

    TRC_ARRAY(uint32_t) rows_by_label; /* plus one */
    struct trc_intern edges;           /* from a caller to a row */
    TRC_ARRAY(uint64_t) edge_calls;
    TRC_ARRAY(struct trc_track *) tracks;
    TRC_ARRAY(struct trc_step) marks;
};

bool trc_history_start(struct trc_history *history, size_t frame_count);

/* Empties one thread's `steps` onto its track, which starts as NULL and belongs to the history.
 * Instants with `mark_label` end frames. */
bool trc_history_take(struct trc_history *history, struct trc_track **track,
                      struct trc_steps *steps, uint32_t mark_label);

/* The track's thread has ended, so that it can go when its steps are counted. It may be NULL. */
void trc_history_release(struct trc_track *track);

/* Counts the steps up to a time, before which every thread's steps have been taken. */
bool trc_history_settle(struct trc_history *history, int64_t horizon_ns);

/* The place in `frames` and `cells` of the frame that is `age` before the one under way. */
static inline size_t trc_history_place(const struct trc_history *history, size_t age)
{
    return history->current >= age ? history->current - age
                                   : history->current + history->frames.count - age;
}

/* NULL if no span has had the label. */
const struct trc_history_row *trc_history_row(const struct trc_history *history, uint32_t label);

/* Forgets the finished frames, and how often each timer called each other. */
void trc_history_reset(struct trc_history *history);

void trc_history_free(struct trc_history *history);

#endif
