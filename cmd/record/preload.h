/* Gets the hooks of -finstrument-functions into the programs that this process runs. */
#ifndef TRC_CMD_RECORD_PRELOAD_H
#define TRC_CMD_RECORD_PRELOAD_H

#include "format/error.h"

/* Changes this process's environment. After a failure, programs that use libtrc still record. */
bool trc_preload_hooks(struct trc_error *error);

#endif
