/* A subcommand: its row in the command table, and what the command line gives it. */
#ifndef TRC_CMD_CLI_COMMAND_H
#define TRC_CMD_CLI_COMMAND_H

#include "cmd/analysis/budgets.h"
#include "cmd/analysis/road.h"
#include "cmd/cli/yaml_file.h"

enum trc_exit {
    TRC_EXIT_DONE = 0,
    TRC_EXIT_FAILED = 1,
    TRC_EXIT_USAGE = 2,
    TRC_EXIT_DAMAGED = 3,
    TRC_EXIT_EXCEEDED = 4,
};

/* One of a command's own flags. The flags for reading and filtering are shared, and not listed. */
struct trc_flag {
    const char *name;  /* without dashes; NULL ends a table */
    char letter;       /* or 0 */
    const char *value; /* what help calls its value; NULL if it takes none */
    const char *help;
};

enum {
    TRC_MAX_FLAGS = 16
};

struct trc_given_flag {
    size_t place; /* in the command's table */
    const char *value;
};

struct trc_invocation {
    const char *program_name;
    const struct trc_command *command;
    struct trc_request request;
    struct trc_budgets budgets; /* from the YAML files */
    /* By the flag's place in the command's table: its last value, "" if it takes none, or NULL. */
    const char *flags[TRC_MAX_FLAGS];
    TRC_ARRAY(struct trc_given_flag) given; /* every use of those flags, in order */
};

struct trc_command {
    const char *name;
    const char *summary; /* one line, for the list of commands */
    const char *usage;   /* what follows its name */
    const char *example; /* whole command lines, separated by newlines */
    const struct trc_flag *flags;
    bool takes_no_filter;
    bool runs_program; /* its paths are a program and its arguments, so the first ends the flags */
    bool streams_text; /* to standard output, while it reads */
    trc_yaml_reader *read_config; /* for the files of -c; NULL is trc_yaml_read_bytes() */
    /* With TRC_EXIT_FAILED or TRC_EXIT_USAGE it fills in `error`, which main() prints. One that
     * runs a program may return any status, with no message. */
    enum trc_exit (*run)(struct trc_invocation *invocation, struct trc_error *error);
};

/* An executable, as its help presents it. */
struct trc_program {
    const char *name;
    const char *summary;                       /* a sentence, less the name that it starts with */
    const char *example;                       /* as a command's */
    const struct trc_command *const *commands; /* ends with NULL */
};

#endif
