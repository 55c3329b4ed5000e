/* What the calls of <trc_query.h> have in common. */
#ifndef TRC_LIBTRACE_QUERY_H
#define TRC_LIBTRACE_QUERY_H

#include "libtrace/ledger.h"

struct trc_inquiry {
    int failure; /* 0 or -errno; with 0, the ledger is up to date and locked */
    bool was_muted;
    struct trc_shield shield;
};

struct trc_inquiry trc_inquiry_begin(void);
void trc_inquiry_end(const struct trc_inquiry *inquiry);

#define TRC_INQUIRE_TO_END_OF_BLOCK                                                                \
    TRC_AUTO(trc_inquiry_end) const struct trc_inquiry inquiry = trc_inquiry_begin()

#endif
