/* trc recover: one clean file from a crashed or damaged trace. */
#include "cmd/cli/rewrite.h"
#include "cmd/commands.h"

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    return trc_rewrite(invocation, false, error);
}

const struct trc_command trc_command_recover = {
    .name = "recover",
    .summary = "fold a crashed or damaged trace into one clean file",
    .usage = "FILE -o OUT",
    .example = "trc recover app.trc -o crash.trc",
    .flags = trc_rewrite_flags,
    .takes_no_filter = true,
    .run = run,
};
