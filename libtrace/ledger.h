/* The figures of a whole recording, for summary mode and for queries. They last until the next
 * recording starts. The functions that return a bool return false without memory. */
#ifndef TRC_LIBTRACE_LEDGER_H
#define TRC_LIBTRACE_LEDGER_H

#include "libtrace/aggregator.h"
#include "libtrace/session.h"

/* For a forked child, which in a new PID namespace can have its parent's pid. */
void trc_ledger_disown(void);

/* For the writers. */

void trc_ledger_start(const struct trc_header *header);
bool trc_ledger_is_summary(void);
/* If not, call only trc_ledger_wants_all_lanes() of the rest. */
bool trc_ledger_is_kept(void);

/* Sums a backlog of `thread`. `*account` is the lane's, and is NULL between threads. */
bool trc_ledger_sum(struct trc_account **account, const struct trc_thread *thread,
                    const struct trc_drain *drain, struct trc_backlog *backlog);

/* Whether the frame history holds so much that every lane should be drained now. */
bool trc_ledger_wants_all_lanes(void);

/* Says that every lane has been drained since `horizon_ns`. */
bool trc_ledger_settle(int64_t horizon_ns);

/* Ends the spans that are still open. */
bool trc_ledger_stop(int64_t end_ns);

/* Gives a started writer the labels, threads and timers, with open spans as partial. */
bool trc_ledger_write(struct trc_writer *writer, int64_t end_ns, struct trc_error *error);

/* For queries. All but the first two need the ledger's lock. */

bool trc_ledger_has_queries(void);

/* Takes the lock, unless this process has had no recording with queries. */
bool trc_ledger_lock(void);
void trc_ledger_unlock(void);

/* The labels by index, as far as the ledger has met them. Their texts last as the process does. */
const struct trc_intern *trc_ledger_labels(void);
struct trc_history *trc_ledger_history(void);

/* Adds the ended spans of one thread and label to `set`, as one timer for each label. Either may be
 * TRC_NONE for all. */
bool trc_ledger_collect(uint32_t thread, uint32_t label, struct trc_timer_set *set);

/* How many events all threads have dropped in this recording. */
uint64_t trc_ledger_dropped(void);

void trc_ledger_reset(void);

#endif
