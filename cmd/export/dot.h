/* The graph of entities in Graphviz's language, as trc-export(1) describes it. */
#ifndef TRC_CMD_EXPORT_DOT_H
#define TRC_CMD_EXPORT_DOT_H

#include "cmd/analysis/road.h"
#include "cmd/export/pieces.h"

/* Runs the road. The caller finishes `pieces`. */
bool trc_export_dot(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error);

#endif
