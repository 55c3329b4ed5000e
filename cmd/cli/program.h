/* From a command line to an exit status: the choice of command, help, and the last word on errors.
 */
#ifndef TRC_CMD_CLI_PROGRAM_H
#define TRC_CMD_CLI_PROGRAM_H

#include "cmd/cli/command.h"

/* `words` is the command line after the program's name, and ends with NULL. Prints any error, and
 * fails if standard output could not be written. */
enum trc_exit trc_program_run(const struct trc_program *program, char **words);

#endif
