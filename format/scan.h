/* Reads a file frame by frame, for when it has no index or that can't be trusted. */
#ifndef TRC_FORMAT_SCAN_H
#define TRC_FORMAT_SCAN_H

#include "format/catalog.h"

struct trc_scan_result {
    uint64_t good_end; /* of the last frame or footer; the caller accounts for what follows */
    bool expects_more; /* what was read last is an End, or a footer that promises a recording */
};

/* Catalogs the frames from `start` to `end`, with a finding for each damaged stretch between them.
 */
bool trc_scan(struct trc_loader *loader, uint64_t start, uint64_t end,
              struct trc_scan_result *result, struct trc_error *error);

#endif
