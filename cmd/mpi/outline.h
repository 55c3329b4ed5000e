/* A catalog without its chunks, as ranks pass it to each other. Ranks that have added all outlines
 * agree on the timeline, and number recordings and streams alike. */
#ifndef TRC_CMD_MPI_OUTLINE_H
#define TRC_CMD_MPI_OUTLINE_H

#include "cmd/mpi/team.h"
#include "format/trace.h"

struct trc_outline {
    struct trc_trace *trace; /* not yet finished */
    bool has_repeats;        /* some recording came from two ranks */
};

struct trc_cargo trc_outline_cargo(struct trc_outline *outline);

/* What reading has found wrong with a finished trace. */
struct trc_cargo trc_findings_cargo(struct trc_trace *trace);

#endif
