/* Which rank reads what. */
#ifndef TRC_CMD_MPI_SHARES_H
#define TRC_CMD_MPI_SHARES_H

#include "cmd/analysis/inputs.h"
#include "cmd/analysis/road.h"

/* In place of a rank: all catalog the file, and then share out its chunks. */
constexpr uint32_t TRC_EVERY_RANK = TRC_NONE;

/* Appends each file's rank as a varint, and then its packed path. If one file is every rank's, all
 * are. False if only the leader can read some input, such as a pipe. */
bool trc_share_files(const struct trc_inputs *inputs, unsigned ranks, struct trc_buffer *bytes);

/* Leaves one rank's share in the plan of a road that is the same on all. */
void trc_share_chunks(struct trc_road *road, unsigned rank, unsigned ranks);

/* Equal on ranks whose roads have the same plan. */
uint64_t trc_plan_fingerprint(const struct trc_road *road);

#endif
