/* Catalogs a file's recordings from its end: by their indexes where it can, and else by scanning.
 */
#ifndef TRC_FORMAT_INDEX_H
#define TRC_FORMAT_INDEX_H

#include "format/scan.h"

/* Catalogs what lies from `start` to the file's end. `result` is about that end. */
bool trc_read_recordings(struct trc_loader *loader, uint64_t start, bool distrust_index,
                         struct trc_scan_result *result, struct trc_error *error);

/* Catalogs the first frame alone, and tells whether it is a trace's. */
bool trc_starts_with_header(struct trc_loader *loader);

#endif
