/* Numbered jobs on several threads, which can take turns to put their results in order. */
#ifndef TRC_CMD_ANALYSIS_WORKERS_H
#define TRC_CMD_ANALYSIS_WORKERS_H

#include "format/error.h"

#include <stddef.h>

struct trc_job {
    size_t number;
    unsigned worker;
    struct trc_crew *crew;
    bool has_turn;
};

typedef bool trc_job_function(void *context, struct trc_job *job, struct trc_error *error);

/* Runs jobs 0 to `count` - 1 on at most `workers` threads, the caller's among them. The first
 * failure stops the rest, and is the error. With `take_turns`, jobs may call trc_job_wait_turn().
 */
bool trc_run_jobs(size_t count, unsigned workers, bool take_turns, trc_job_function *function,
                  void *context, struct trc_error *error);

/* Waits until every earlier job has returned. The job then runs alone among those that wait, until
 * it returns. False if another job failed; just return false too, with no error set. */
bool trc_job_wait_turn(struct trc_job *job);

/* Lets jobs do one short step in their order, long before their turns. A zeroed one is ready. */
struct trc_relay {
    size_t next_job;
};

/* Waits until every earlier job has passed the relay on, which each must do unless it fails. False
 * as for trc_job_wait_turn(). */
bool trc_job_wait_relay(struct trc_job *job, const struct trc_relay *relay);
void trc_job_pass_relay(struct trc_job *job, struct trc_relay *relay);

/* How many cores this process may use. */
unsigned trc_core_count(void);

#endif
