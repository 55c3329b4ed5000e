/* The subcommands. Each is defined in the file of its name, and listed in main.c. */
#ifndef TRC_CMD_COMMANDS_H
#define TRC_CMD_COMMANDS_H

#include "cmd/cli/command.h"

extern const struct trc_command trc_command_stats;
extern const struct trc_command trc_command_diff;
extern const struct trc_command trc_command_check;
extern const struct trc_command trc_command_merge;
extern const struct trc_command trc_command_filter;
extern const struct trc_command trc_command_export;
extern const struct trc_command trc_command_report;
extern const struct trc_command trc_command_import;
extern const struct trc_command trc_command_info;
extern const struct trc_command trc_command_dump;
extern const struct trc_command trc_command_verify;
extern const struct trc_command trc_command_recover;
extern const struct trc_command trc_command_record;

#endif
