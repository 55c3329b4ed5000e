/* Gives all but a few timers one name, so that a tally of them stays small and its sums stay whole.
 */
#ifndef TRC_CMD_ANALYSIS_SHORTLIST_H
#define TRC_CMD_ANALYSIS_SHORTLIST_H

#include "cmd/analysis/road.h"

/* Set the first two fields and zero the rest. */
struct trc_shortlist {
    uint32_t folded_name;
    bool has_only_spans; /* it leaves out instants and counters, which otherwise keep their names */
    TRC_ARRAY(bool) is_listed;               /* by name; the caller sets them after starting */
    TRC_ARRAY(struct trc_block_copy) copies; /* by worker */
};

/* These are false without memory. `folded` is valid until the worker's next call. */
bool trc_shortlist_start(struct trc_shortlist *list, const struct trc_road *road);
bool trc_shortlist_fold(struct trc_shortlist *list, const struct trc_block *block,
                        const struct trc_job *job, struct trc_block *folded);

void trc_shortlist_free(struct trc_shortlist *list);

#endif
