/* trc-mpi: `trc stats` on the ranks of an MPI job. */
#include "cmd/cli/program.h"
#include "cmd/cli/stats_flags.h"
#include "cmd/commands.h"
#include "cmd/mpi/configs.h"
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
static enum trc_exit lead(struct trc_invocation *invocation, struct trc_error *error)
{
    struct trc_stats_choices choices;
    if (!trc_stats_choose(invocation->flags, &choices, error))
        return TRC_EXIT_USAGE;
    if (choices.view != TRC_VIEW_FRAMES && !invocation->request.filter.frames.first) {
        share_cores(&invocation->request);
        trc_sharing_lead(&invocation->request);
    }
    return trc_command_stats.run(invocation, error);
}

static enum trc_exit serve(struct trc_invocation *invocation, struct trc_error *)
{
    has_served = true;
    share_cores(&invocation->request);
    trc_sharing_serve(&invocation->request);
    return TRC_EXIT_DONE;
}

/* The launcher combines the ranks' statuses, so only the leader's is ever not 0. */
int main(int count, char **words)
{
    struct trc_command stats = trc_command_stats;
    const struct trc_program program = {
        .name = "trc-mpi",
        .summary = "shares the work of \"trc stats\" out over the ranks of an MPI job.",
        .example = "mpiexec -n 64 trc-mpi stats run/ --balance --save run.trc",
        .commands = (const struct trc_command *[]){&stats, NULL},
    };
    enum trc_exit status = TRC_EXIT_DONE;
    trc_team_join();
    stats.run = trc_team.rank ? serve : lead;
    stats.example = program.example;
    stats.read_config = trc_configs_read;
    if (!trc_team.rank) {
        status = trc_program_run(&program, words + (count > 0));
        trc_sharing_dismiss();
    } else if (trc_sharing_await_work()) {
        trc_configs_broadcast();
        trc_program_run(&program, words + (count > 0));
        if (!has_served)
            trc_sharing_serve(NULL);
    }
    trc_configs_free();
    trc_team_leave();
    return (int)status;
}
