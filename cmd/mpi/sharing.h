/* The leader runs `trc stats` itself. Where that loads files or counts, it orders the other ranks
 * to do their shares. */
#ifndef TRC_CMD_MPI_SHARING_H
#define TRC_CMD_MPI_SHARING_H

#include "cmd/analysis/road.h"

/* For the leader. It may give no order at all before it dismisses the others, as it must. */
void trc_sharing_lead(struct trc_request *request);
void trc_sharing_dismiss(void);

/* For the others: whether there is work. If so, each joins trc_configs_broadcast(), and then
 * serves until it is dismissed, with the same request as the leader's, or with NULL if it could not
 * make that. */
bool trc_sharing_await_work(void);
void trc_sharing_serve(const struct trc_request *request);

#endif
