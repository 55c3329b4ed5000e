/* What merge, filter and recover share: traces in, one trace out. */
#ifndef TRC_CMD_CLI_REWRITE_H
#define TRC_CMD_CLI_REWRITE_H

#include "cmd/cli/command.h"

/* The first flag of each such command. */
#define TRC_REWRITE_OUTPUT_FLAG                                                                    \
    {"output", 'o', "OUT", "write to OUT, which may be an input; - is standard output"}

/* The flags of a command that runs trc_rewrite(). */
extern const struct trc_flag trc_rewrite_flags[];

/* Copies the chunks as they are, unless the filter changes something. For `mark_damage`, see
 * trc_copy_trace(). */
enum trc_exit trc_rewrite(const struct trc_invocation *invocation, bool mark_damage,
                          struct trc_error *error);

/* Its steps before and after trc_reading_start(). The first fails on bad usage. */
bool trc_rewrite_check(const struct trc_invocation *invocation, struct trc_error *error);
bool trc_rewrite_write(struct trc_road *road, const struct trc_invocation *invocation,
                       bool mark_damage, struct trc_error *error);

#endif
