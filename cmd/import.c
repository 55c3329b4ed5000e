/* trc import: Chrome JSON as a .trc file. The reading itself is on the road that all commands take.
 */
#include "cmd/cli/rewrite.h"
#include "cmd/commands.h"

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    invocation->request.copies_chunks = true;
    return trc_rewrite(invocation, true, error);
}

const struct trc_command trc_command_import = {
    .name = "import",
    .summary = "convert Chrome JSON, so that it is read only once",
    .usage = "FILE... -o OUT",
    .example = "trc import app.json -o imported.trc",
    .flags = trc_rewrite_flags,
    .run = run,
};
