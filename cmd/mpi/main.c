/* trc-mpi: `trc stats` on the ranks of an MPI job. */
#include "cmd/cli/program.h"
#include "cmd/commands.h"
#include "cmd/mpi/sharing.h"
#include "cmd/mpi/team.h"

#include <unistd.h>

static bool has_served;

/* Ranks that are not bound to cores of their own would each start a thread for every core. */
static void share_cores(struct trc_request *request)
{
    unsigned share = (unsigned)sysconf(_SC_NPROCESSORS_ONLN) / trc_team.on_this_host;
    if (!request->jobs)
        request->jobs = TRC_MAX(TRC_MIN(trc_core_count(), share), 1);
}

/* Frames are one process's, and are found in a pass of their own. */
static bool needs_frames(const struct trc_invocation *invocation)
{
    TRC_EACH(flag, &invocation->given)
        if (strcmp(invocation->command->flags[flag->place].name, "frames") == 0)
            return true;
    return invocation->request.filter.frames.first;
}

static enum trc_exit lead(struct trc_invocation *invocation, struct trc_error *error)
{
    if (!needs_frames(invocation)) {
        share_cores(&invocation->request);
        trc_sharing_lead(&invocation->request);
    }
    return trc_command_stats.run(invocation, error);
}

static enum trc_exit serve(struct trc_invocation *invocation, struct trc_error *error)
{
    (void)error;
    has_served = true;
    share_cores(&invocation->request);
    trc_sharing_serve(&invocation->request);
    return TRC_EXIT_DONE;
}

/* The launcher combines the ranks' statuses, so only the leader's is ever not 0. */
int main(int count, char **words)
{
    struct trc_command stats = trc_command_stats;
    const struct trc_command *const commands[] = {&stats, NULL};
    enum trc_exit status = TRC_EXIT_DONE;
    trc_team_join();
    stats.run = trc_team.rank ? serve : lead;
    if (!trc_team.rank) {
        status = trc_program_run(commands, words + (count > 0));
        trc_sharing_dismiss();
    } else if (trc_sharing_await_work()) {
        trc_program_run(commands, words + (count > 0));
        if (!has_served)
            trc_sharing_serve(NULL);
    }
    trc_team_leave();
    return (int)status;
}
