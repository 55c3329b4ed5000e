/* trc report: a picture of the run, as one HTML file. */
#include "cmd/cli/output.h"
#include "cmd/cli/reading.h"
#include "cmd/commands.h"
#include "cmd/report/page.h"

enum {
    OUTPUT,
    BASE,
};

static const struct trc_flag flags[] = {
    [OUTPUT] = {"output", 'o', "OUT", "write the page to OUT; - is standard output"},
    [BASE] = {"base", 0, "OLD", "show what changed since this run, or folder of runs"},
    {0},
};

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    TRC_AUTO(trc_survey_free) struct trc_survey survey = {};
    TRC_AUTO(trc_baseline_free) struct trc_baseline baseline = {};
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    const char *base = invocation->flags[BASE];
    if (!invocation->flags[OUTPUT]) {
        trc_error_set(error, 0, "report needs a file to write, such as -o run.html");
        return TRC_EXIT_USAGE;
    }
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_output_open(&output, invocation->flags[OUTPUT], false, error) ||
        !trc_survey_take(&survey, &road, error) ||
        (base && !trc_baseline_take(&baseline, base, &survey, invocation, error)))
        return TRC_EXIT_FAILED;
    trc_append_page(&text, &(struct trc_page){&survey, &invocation->request, &baseline});
    if (!trc_output_drain(&output, &text, error) || !trc_output_finish(&output, error))
        return TRC_EXIT_FAILED;
    enum trc_exit status = trc_reading_finish(&road);
    return baseline.is_damaged ? TRC_EXIT_DAMAGED : status;
}

const struct trc_command trc_command_report = {
    .name = "report",
    .summary = "draw the run as one HTML page",
    .usage = "FILE... -o OUT.html [--base OLD]",
    .example = "trc report app.trc -o app.html\n"
               "trc report app.trc --thread 'worker *' -o workers.html\n"
               "trc report server.trc --base client.trc -o changes.html",
    .flags = flags,
    .run = run,
};
