/* The words after a command's name. */
#ifndef TRC_CMD_CLI_ARGUMENTS_H
#define TRC_CMD_CLI_ARGUMENTS_H

#include "cmd/cli/settings.h"

enum trc_shared_flag {
    TRC_FLAG_JOBS,
    TRC_FLAG_HELP,
    TRC_FLAG_CONFIG, /* only for commands that take a filter, as are the flags of settings.h */
    TRC_SHARED_FLAG_COUNT
};

enum {
    TRC_MAX_OPTIONS = TRC_MAX_FLAGS + TRC_SHARED_FLAG_COUNT + TRC_SETTING_COUNT
};

extern const struct trc_flag trc_shared_flags[TRC_SHARED_FLAG_COUNT];

/* Fills in an invocation that is zeroed but for its program and command. `words` ends with NULL and
 * must outlive it. With `*wants_help`, nothing else is read. Free the invocation even after a
 * failure.
 */
bool trc_arguments_parse(char **words, struct trc_invocation *invocation, bool *wants_help,
                         struct trc_error *error);

/* Every flag that the command accepts, shared ones too. Returns how many. */
size_t trc_arguments_list_flags(const struct trc_command *command,
                                const struct trc_flag *flags[TRC_MAX_OPTIONS]);

/* `word` starts with a dash and has more. Returns its flag or NULL, and sets `*attached` to the
 * value within the word or NULL. */
const struct trc_flag *trc_arguments_find_flag(const struct trc_command *command, const char *word,
                                               const char **attached);

void trc_invocation_free(struct trc_invocation *invocation);

#endif
