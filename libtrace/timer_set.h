/* Timers by thread, label and kind. A zeroed set is empty. */
#ifndef TRC_LIBTRACE_TIMER_SET_H
#define TRC_LIBTRACE_TIMER_SET_H

#include "format/intern.h"
#include "format/timer.h"

/* The index of the thread that stands for all those that are no longer told apart. */
constexpr uint32_t TRC_FOLDED_THREAD = 0x7fffffff;

struct trc_timer_set {
    TRC_ARRAY(struct trc_timer) timers;
    struct trc_intern keys;
};

/* The timer's place in `timers`, where it is added if it is new; TRC_NONE without memory. */
uint32_t trc_timer_set_place(struct trc_timer_set *set, uint32_t thread, uint32_t label,
                             enum trc_kind kind);

/* `thread`, or TRC_FOLDED_THREAD if the set is large and would need a new timer for it. A set that
 * takes timers of other threads asks this first, so that it stays bounded however many come. */
uint32_t trc_timer_set_admit(const struct trc_timer_set *set, uint32_t thread, uint32_t label,
                             enum trc_kind kind);

/* Adds the figures of `timer` as those of `thread`. False without memory. */
bool trc_timer_set_add(struct trc_timer_set *set, uint32_t thread, const struct trc_timer *timer);

void trc_timer_set_free(struct trc_timer_set *set);

#endif
