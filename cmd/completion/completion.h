/* What a shell may put at its cursor, from the tables of commands, flags and settings. trc.bash and
 * trc.zsh ask through `trc --complete`, and know no command or flag themselves. */
#ifndef TRC_CMD_COMPLETION_COMPLETION_H
#define TRC_CMD_COMPLETION_COMPLETION_H

#include "cmd/cli/command.h"

/* `words` follow the program's name up to the one being typed; they and `commands` end with NULL.
 * The first line printed is one of:
 *
 *   words       each further line is a candidate, then perhaps a tab and its description
 *   files
 *   program N   another program's command line starts at words[N]
 *
 * After `--flag=`, words and files stand for the value alone. */
void trc_complete(const struct trc_command *const *commands, char **words);

#endif
