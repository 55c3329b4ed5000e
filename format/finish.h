/* Makes a catalog ready to read: one timeline, a fixed order, and each stream's chunks in a row. */
#ifndef TRC_FORMAT_FINISH_H
#define TRC_FORMAT_FINISH_H

#include "format/trace.h"

/* Call it once, after the last file is added. */
bool trc_trace_finish(struct trc_trace *trace, struct trc_error *error);

/* Moves each recording of a finished trace along the timeline, by the amount at its index. The
 * recordings keep their order. */
bool trc_trace_shift(struct trc_trace *trace, const int64_t *shifts_ns, struct trc_error *error);

#endif
