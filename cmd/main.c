#include "cmd/cli/program.h"
#include "cmd/commands.h"

/* In the order of the help. */
static const struct trc_command *const commands[] = {
    &trc_command_stats,  &trc_command_report,
    &trc_command_diff,   &trc_command_check,
    &trc_command_info,   &trc_command_dump,
    &trc_command_filter, &trc_command_merge,
    &trc_command_export, &trc_command_import,
    &trc_command_verify, &trc_command_recover,
    &trc_command_record, NULL,
};

static const struct trc_program program = {
    .name = "trc",
    .summary = "reads the traces that programs record with libtrc.",
    .example = "TRC_OUTPUT=app.trc ./app\n"
               "trc stats app.trc",
    .commands = commands,
};

int main(int count, char **words)
{
    return (int)trc_program_run(&program, words + (count > 0));
}
