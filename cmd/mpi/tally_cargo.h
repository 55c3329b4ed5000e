/* A tally, as ranks pass it to each other. */
#ifndef TRC_CMD_MPI_TALLY_CARGO_H
#define TRC_CMD_MPI_TALLY_CARGO_H

#include "cmd/analysis/tally.h"
#include "cmd/mpi/team.h"

/* The ranks' roads have the same streams and meters, and their tallies the same options. */
struct trc_counted {
    struct trc_road *road;
    struct trc_tally *tally;
};

struct trc_cargo trc_tally_cargo(struct trc_counted *counted);

#endif
