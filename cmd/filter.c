/* trc filter: a smaller trace with the same figures. */
#include "cmd/cli/rewrite.h"
#include "cmd/commands.h"

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    return trc_rewrite(invocation, true, error);
}

const struct trc_command trc_command_filter = {
    .name = "filter",
    .summary = "write the part of a trace that a filter keeps",
    .usage = "FILE... -o OUT",
    .example = "trc filter app.trc --under request --min-duration 10us -o small.trc\n"
               "trc filter app.trc -c trc.yaml -o shareable.trc",
    .flags = trc_rewrite_flags,
    .run = run,
};
