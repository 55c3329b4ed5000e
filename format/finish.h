/* Makes a catalog ready to read: one timeline, a fixed order, and each stream's chunks in a row. */
#ifndef TRC_FORMAT_FINISH_H
#define TRC_FORMAT_FINISH_H

#include "format/trace.h"

/* Call it once, after the last file is added. */
bool trc_trace_finish(struct trc_trace *trace, struct trc_error *error);

#endif
