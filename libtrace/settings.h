/* The recorder's settings. One table gives each its variable and its parser. */
#ifndef TRC_LIBTRACE_SETTINGS_H
#define TRC_LIBTRACE_SETTINGS_H

#include "format/error.h"

#include <trc.h>

enum {
    TRC_LEAST_KEEP = 1 << 20
};

/* Lets the environment override `options`, and fills in the defaults. An empty variable is not set,
 * and a setuid program has none. Strings point into the environment. */
bool trc_settings_from_environment(struct trc_options *options, struct trc_error *error);

/* For options that have an output. */
bool trc_settings_are_valid(const struct trc_options *options);

/* From the variables of Open MPI, MPICH, torchrun and Slurm; 0 if the process has no rank. */
uint32_t trc_rank_plus_one(void);

#endif
