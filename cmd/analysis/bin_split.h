/* Splits a block's time between bins and timers. On a thread a moment belongs to the innermost span
 * that is not left out. An activity counts here only in the bin where it ends. */
#ifndef TRC_CMD_ANALYSIS_BIN_SPLIT_H
#define TRC_CMD_ANALYSIS_BIN_SPLIT_H

#include "cmd/analysis/time_bins.h"

struct trc_bin_share {
    uint32_t bin;
    uint32_t name;
    uint64_t ns;
    uint64_t busy_ns; /* also of the timers that have no share, since this one outweighs them */
};

struct trc_bin_shares {
    TRC_ARRAY(struct trc_bin_share) all; /* by bin */
};

/* Set the first two fields and zero the rest. One serves many blocks. */
struct trc_bin_splitter {
    const struct trc_road *road;
    struct trc_time_bins bins;
    struct trc_bin_shares shares; /* the result */

    TRC_ARRAY(uint64_t) ns_plus_one; /* in `bin`: by name, and then of no span */
    TRC_ARRAY(uint32_t) touched;
    TRC_ARRAY(uint32_t) stack;
    uint32_t bin;
    bool failed;
};

/* Other blocks can add to a block's first and last bin, so there every timer has a share. In the
 * bins between, only the one with the most time does. False without memory. */
bool trc_bin_split(struct trc_bin_splitter *splitter, const struct trc_block *block);

/* Joins the result to `open`, the shares of the last bin of the stream's blocks so far. Leaves one
 * share for each bin that is now complete in the result, and the new last bin in `open`, unless
 * this block `is_last`. False without memory. */
bool trc_bin_join(struct trc_bin_splitter *splitter, struct trc_bin_shares *open, bool is_last);

/* Whether `ns` of the timer `name` outweigh `other_ns` of `other`. Ties go by the names' text. */
bool trc_bin_outweighs(const struct trc_road *road, uint32_t name, uint64_t ns, uint32_t other,
                       uint64_t other_ns);

void trc_bin_splitter_free(struct trc_bin_splitter *splitter);

#endif
