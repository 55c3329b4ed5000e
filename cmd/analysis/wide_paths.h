/* Finds the call paths that take most of the time, in bounded memory, for a trace that has too many
 * to count them all. A second pass can then count those exactly, and fold the rest.
 *
 * It samples the stacks at every multiple of a power of two nanoseconds, the smallest that it has
 * room for. A span's level is the largest power that has a multiple in it, so a caller's level is
 * never below its callee's. */
#ifndef TRC_CMD_ANALYSIS_WIDE_PATHS_H
#define TRC_CMD_ANALYSIS_WIDE_PATHS_H

#include "cmd/analysis/road.h"
#include "cmd/analysis/sieve.h"

/* Stands for the callees that were folded. No program's name starts with a NUL. */
#define TRC_FOLDED_NAME ((struct trc_text){"\0more", 5})

struct trc_wide_paths {
    const struct trc_road *road;
    struct trc_intern chosen; /* the hashes of paths */
    uint32_t folded_name;
    TRC_ARRAY(uint64_t) name_hashes;
    TRC_ARRAY(struct trc_path_worker) workers;
};

/* The hash of a path, which depends only on its names' text. The caller of a root is 0. */
uint64_t trc_path_hash(uint64_t caller, struct trc_text name);

/* Start a zeroed one, which adds TRC_FOLDED_NAME to the road's names. Then give it every block and
 * let it choose, or fill in `chosen` yourself. These are false without memory. */
bool trc_wide_paths_start(struct trc_wide_paths *paths, struct trc_road *road);
bool trc_wide_paths_sample(struct trc_wide_paths *paths, const struct trc_block *block,
                           const struct trc_job *job);
bool trc_wide_paths_choose(struct trc_wide_paths *paths);

/* Makes `folded` a block for a tally's tree, valid until the worker's next call: it has the spans
 * on chosen paths, and their other callees under the folded name. False without memory. */
bool trc_wide_paths_fold(struct trc_wide_paths *paths, const struct trc_block *block,
                         const struct trc_job *job, struct trc_block *folded);

void trc_wide_paths_free(struct trc_wide_paths *paths);

#endif
