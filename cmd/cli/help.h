/* Help, made from the tables of commands, flags and settings. */
#ifndef TRC_CMD_CLI_HELP_H
#define TRC_CMD_CLI_HELP_H

#include "cmd/cli/command.h"

#include <stdio.h>

void trc_help_overview(const struct trc_program *program, FILE *stream);
void trc_help_command(const struct trc_program *program, const struct trc_command *command,
                      FILE *stream);

#endif
