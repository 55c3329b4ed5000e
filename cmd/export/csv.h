/* A row of CSV for each span and activity, as trc-export(1) describes it. */
#ifndef TRC_CMD_EXPORT_CSV_H
#define TRC_CMD_EXPORT_CSV_H

#include "cmd/analysis/road.h"
#include "cmd/export/pieces.h"

/* Runs the road. The caller finishes `pieces`. */
bool trc_export_csv(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error);

#endif
