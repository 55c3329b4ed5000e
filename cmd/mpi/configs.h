/* Only the leader reads the files of -c. A pipe can be read just once, and the same path on another
 * host may hold another filter. */
#ifndef TRC_CMD_MPI_CONFIGS_H
#define TRC_CMD_MPI_CONFIGS_H

#include "cmd/cli/yaml_file.h"

/* The leader keeps what it reads, and the others read that, in the same order. */
trc_yaml_reader trc_configs_read;

/* Every rank calls this, after the leader's reading and before the others'. */
void trc_configs_broadcast(void);

void trc_configs_free(void);

#endif
