/* Between a timer and its Summary message. Neither knows its thread, and labels pass unchanged. */
#ifndef TRC_FORMAT_TIMER_MESSAGE_H
#define TRC_FORMAT_TIMER_MESSAGE_H

#include "format/arena.h"
#include "format/error.h"
#include "format/timer.h"
#include "schemas/trc.pb-c.h"

/* With no more events than this in all the summaries of a trace, no sum can overflow. */
constexpr uint64_t TRC_MAX_SUMMED_EVENTS = (uint64_t)1 << 60;

/* The message is in the arena, and outlives the timer. NULL without memory. */
Trc__Summary *trc_timer_message(struct trc_timer *timer, struct trc_arena *arena);

/* Fills a zeroed timer, and refuses figures that contradict each other. Free the timer even after a
 * failure. */
bool trc_timer_read(const Trc__Summary *message, struct trc_timer *timer, struct trc_error *error);

#endif
