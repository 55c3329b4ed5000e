/* When the processes of supposed runs lived. Those that lived at one time on one machine, and have
 * different timers, are most likely a program and its children or its server, and so one run. */
#ifndef TRC_CMD_ANALYSIS_LIFETIMES_H
#define TRC_CMD_ANALYSIS_LIFETIMES_H

#include "cmd/analysis/tally.h"

struct trc_lifetimes {
    TRC_ARRAY(struct trc_lifetime) all;
    struct trc_arena paths;
};

/* Adds a run, with its tally. False without memory. */
bool trc_lifetimes_add(struct trc_lifetimes *lifetimes, const struct trc_road *road,
                       const struct trc_tally *tally);

/* Fails, with the names of two files, if any runs seem to be one. */
bool trc_lifetimes_check(struct trc_lifetimes *lifetimes, struct trc_error *error);

void trc_lifetimes_free(struct trc_lifetimes *lifetimes);

#endif
