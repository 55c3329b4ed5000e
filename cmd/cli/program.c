#include "cmd/cli/program.h"

#include "cmd/cli/arguments.h"
#include "cmd/cli/help.h"
#include "cmd/cli/message.h"
#include "cmd/cli/suggestion.h"
#include "cmd/completion/completion.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static bool is_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool is_version(const char *word)
{
    return strcmp(word, "version") == 0 || strcmp(word, "--version") == 0 ||
           strcmp(word, "-V") == 0;
}

static void refuse_command(const struct trc_program *program, const char *word,
                           struct trc_error *error)
{
    const struct trc_command *usual = program->commands[0];
    struct trc_suggestion suggestion = {.typed = trc_text_of(word)};
    for (const struct trc_command *const *command = program->commands; *command; command++)
        trc_suggestion_offer(&suggestion, (*command)->name);
    trc_suggestion_offer(&suggestion, "--help");
    trc_suggestion_offer(&suggestion, "--version");
    if (usual && strpbrk(word, "./") && access(word, F_OK) == 0)
        trc_error_set(error, 0, "a command comes before the file, as in \"%s %s %.200s\"",
                      program->name, usual->name, word);
    else if (suggestion.best)
        trc_error_set(error, 0, "unknown command \"%s\"; did you mean \"%s\"?", word,
                      suggestion.best);
    else
        trc_error_set(error, 0, "%s \"%.80s\"; \"%s --help\" lists the commands",
                      *word == '-' ? "the command comes before" : "unknown command", word,
                      program->name);
}

static const struct trc_command *find_command(const struct trc_program *program, const char *name,
                                              struct trc_error *error)
{
    for (const struct trc_command *const *command = program->commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    refuse_command(program, name, error);
    return NULL;
}

static enum trc_exit run_command(const struct trc_program *program,
                                 const struct trc_command *command, char **words,
                                 struct trc_error *error)
{
    TRC_AUTO(trc_invocation_free)
    struct trc_invocation invocation = {.program_name = program->name, .command = command};
    bool wants_help;
    if (!trc_arguments_parse(words, &invocation, &wants_help, error))
        return error->number == ENOMEM ? TRC_EXIT_FAILED : TRC_EXIT_USAGE;
    if (!wants_help)
        return command->run(&invocation, error);
    trc_help_command(program, command, stdout);
    return TRC_EXIT_DONE;
}

static enum trc_exit dispatch(const struct trc_program *program, char **words,
                              struct trc_error *error)
{
    if (is_version(words[0])) {
        printf("%s " TRC_VERSION "\n", program->name);
        return TRC_EXIT_DONE;
    }
    if (strcmp(words[0], "--complete") == 0) {
        trc_complete(program->commands, words + 1);
        return TRC_EXIT_DONE;
    }
    bool wants_help = is_help(words[0]);
    if (wants_help && (!words[1] || is_help(words[1]))) {
        trc_help_overview(program, stdout);
        return TRC_EXIT_DONE;
    }
    const struct trc_command *command = find_command(program, words[wants_help], error);
    if (!command)
        return TRC_EXIT_USAGE;
    if (!wants_help)
        return run_command(program, command, words + 1, error);
    trc_help_command(program, command, stdout);
    return TRC_EXIT_DONE;
}

/* As in `trc dump | head`, where a message would only be noise. */
static bool reader_has_left(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) == 1 && output.revents & (POLLERR | POLLHUP);
}

static void print_error(const struct trc_error *error)
{
    if (error->number != EPIPE || !reader_has_left())
        trc_print_message("%s", error->message);
}

static bool finish_standard_output(struct trc_error *error)
{
    int number = fflush(stdout) == 0 ? 0 : errno;
    if (!ferror(stdout))
        return true;
    /* stdio does not keep the cause of an earlier failure. */
    if (!number && reader_has_left())
        number = EPIPE;
    return trc_fail_errno(error, number, "cannot write standard output");
}

enum trc_exit trc_program_run(const struct trc_program *program, char **words)
{
    /* A write must fail, not kill, so that the temporary file is removed and the cause is told. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (!words[0]) {
        trc_help_overview(program, stderr);
        return TRC_EXIT_USAGE;
    }
    struct trc_error error = {};
    enum trc_exit status = dispatch(program, words, &error);
    if ((status != TRC_EXIT_FAILED && status != TRC_EXIT_USAGE) || !*error.message) {
        if (finish_standard_output(&error))
            return status;
        status = TRC_EXIT_FAILED;
    }
    print_error(&error);
    return status;
}
