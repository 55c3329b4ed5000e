/* Keeps the spans of the highest levels, out of any number. A level is kept whole or not at all, so
 * what is left does not depend on the order of adding, or on how the work was shared out. */
#ifndef TRC_CMD_ANALYSIS_SIEVE_H
#define TRC_CMD_ANALYSIS_SIEVE_H

#include "format/array.h"

#include <stdint.h>

struct trc_sifted_span {
    int64_t begin_ns;
    int64_t end_ns;
    uint64_t place; /* whatever tells its user where it belongs */
    uint32_t name;
    uint32_t level; /* a small number */
};

/* Set `most` and zero the rest. The functions that add return false without memory. */
struct trc_sieve {
    size_t most;
    uint32_t least_level; /* that is still kept */
    size_t kept;
    TRC_ARRAY(size_t) counts;                /* by level */
    TRC_ARRAY(struct trc_sifted_span) spans; /* has lower levels too, until it is shaken */
};

bool trc_sieve_add(struct trc_sieve *sieve, struct trc_sifted_span span);

/* Frees `from`. */
bool trc_sieve_merge(struct trc_sieve *into, struct trc_sieve *from);

/* Leaves only the kept spans, at most `most` of them, in the order that they had. */
void trc_sieve_shake(struct trc_sieve *sieve, size_t most);

void trc_sieve_free(struct trc_sieve *sieve);

#endif
