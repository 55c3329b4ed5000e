/* Help, made from the tables of commands, flags and settings. */
#ifndef TRC_CMD_CLI_HELP_H
#define TRC_CMD_CLI_HELP_H

#include "cmd/cli/command.h"

#include <stdio.h>

/* `commands` ends with NULL. */
void trc_help_overview(const struct trc_command *const *commands, FILE *stream);
void trc_help_command(const struct trc_command *command, FILE *stream);

#endif
