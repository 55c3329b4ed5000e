/* Writes what the road delivers as a new trace, on which every figure is the same. */
#ifndef TRC_CMD_ANALYSIS_SLICE_H
#define TRC_CMD_ANALYSIS_SLICE_H

#include "cmd/analysis/road.h"

/* The file has only the names and metadata of what is kept. Write errors start with `output_name`.
 */
bool trc_write_slice(struct trc_road *road, int descriptor, const char *output_name,
                     struct trc_error *error);

#endif
