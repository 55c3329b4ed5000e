/* trc merge: many traces on one timeline. */
#include "cmd/cli/rewrite.h"
#include "cmd/commands.h"

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    return trc_rewrite(invocation, true, error);
}

const struct trc_command trc_command_merge = {
    .name = "merge",
    .summary = "put traces on one timeline, in one file",
    .usage = "FILE... -o OUT",
    .example = "trc merge client.trc server.trc -o both.trc",
    .flags = trc_rewrite_flags,
    .run = run,
};
