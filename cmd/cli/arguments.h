/* The words after a command's name. */
#ifndef TRC_CMD_CLI_ARGUMENTS_H
#define TRC_CMD_CLI_ARGUMENTS_H

#include "cmd/cli/command.h"

enum trc_shared_flag {
    TRC_FLAG_JOBS,
    TRC_FLAG_HELP,
    TRC_FLAG_CONFIG, /* only for commands that take a filter, as are the flags of settings.h */
};

extern const struct trc_flag trc_shared_flags[];

/* Fills in an invocation that is zeroed but for its command. `words` ends with NULL and must
 * outlive it. With `*wants_help`, nothing else is read. Free the invocation even after a failure.
 */
bool trc_arguments_parse(char **words, struct trc_invocation *invocation, bool *wants_help,
                         struct trc_error *error);

void trc_invocation_free(struct trc_invocation *invocation);

#endif
