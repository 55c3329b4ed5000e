/* How far to move each process, so that the k-th end of one span or instant is simultaneous in all.
 */
#ifndef TRC_CMD_ANALYSIS_ALIGNMENT_H
#define TRC_CMD_ANALYSIS_ALIGNMENT_H

#include "cmd/analysis/road.h"

/* A process, and those that must move with it: the others of its rank or of its imported file. */
struct trc_party_shift {
    uint32_t process; /* whose marks count */
    size_t marks;
    int64_t shift_ns;
    int64_t median_error_ns; /* between the marks of a pair, after the shift */
    int64_t max_error_ns;
};

struct trc_alignment {
    TRC_ARRAY(struct trc_party_shift) parties; /* by rank; the first is the reference */
};

/* Fills a zeroed alignment, and adds to `shifts_ns`, which has an entry for each recording. Of the
 * filter only --process and the renaming apply. */
bool trc_alignment_find(struct trc_alignment *alignment, struct trc_road *road, const char *name,
                        int64_t *shifts_ns, struct trc_error *error);

void trc_alignment_free(struct trc_alignment *alignment);

#endif
