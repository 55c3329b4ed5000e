/* Sums the meters' readings into timers, by the rules of `trc stats`. A span's readings come in an
 * annotation, and wait for its end, since a partial span has none. The functions that return a bool
 * return false without memory. */
#ifndef TRC_LIBTRACE_READINGS_H
#define TRC_LIBTRACE_READINGS_H

#include "format/array.h"
#include "format/cursor.h"
#include "format/live.h"
#include "format/timer.h"

/* Of one thread's open spans, the innermost last. Zeroed, there are none. */
struct trc_waiting_readings {
    TRC_ARRAY(struct trc_waiting_reading) all;
};

/* Keeps the values of an annotation of the span at `depth`, if they are readings. */
bool trc_readings_note(struct trc_waiting_readings *waiting, size_t depth,
                       const struct trc_log_entry *site, struct trc_cursor values);

/* For the end of the span at `depth`: one of these for a whole span, and the other for a partial.
 */
bool trc_readings_count(struct trc_waiting_readings *waiting, size_t depth, bool is_outermost,
                        struct trc_timer *timer);
void trc_readings_forget(struct trc_waiting_readings *waiting, size_t depth);

/* Adds the readings of `from`, if it has any. */
bool trc_readings_merge(struct trc_timer *into, const struct trc_timer *from);

#endif
