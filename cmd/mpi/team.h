/* The ranks of the job. Every rank makes each of these calls, in the same order. A rank that fails
 * goes on to the next trc_team_agree(), so none is ever left waiting. */
#ifndef TRC_CMD_MPI_TEAM_H
#define TRC_CMD_MPI_TEAM_H

#include "format/buffer.h"
#include "format/cursor.h"
#include "format/error.h"

extern struct trc_team {
    unsigned rank; /* 0 leads, and prints */
    unsigned size;
    unsigned on_this_host;
} trc_team;

void trc_team_join(void);
void trc_team_leave(void);

/* True if all are well. Otherwise all get the error of the lowest rank that is not. */
bool trc_team_agree(bool is_well, struct trc_error *error);

bool trc_team_has_one_value(uint64_t value);

/* Gives all the leader's bytes. They wait for them without using a core. */
void trc_team_broadcast(struct trc_buffer *bytes);

/* What can be sent to another rank, and added to its own there. Both fail only without memory. */
struct trc_cargo {
    void *context;
    void (*pack)(void *context, struct trc_buffer *bytes);
    bool (*add)(void *context, struct trc_cursor *bytes);
};

/* Adds everybody's to the leader's, up a binary tree. */
bool trc_team_reduce(const struct trc_cargo *cargo, struct trc_error *error);

/* Adds the leader's to everybody else's. */
bool trc_team_spread(const struct trc_cargo *cargo, struct trc_error *error);

#endif
