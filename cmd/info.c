/* trc info: what a trace holds, and where each thread stood at its end. */
#include "cmd/cli/census_print.h"
#include "cmd/cli/output.h"
#include "cmd/cli/reading.h"
#include "cmd/commands.h"

enum {
    JSON
};

static const struct trc_flag flags[] = {
    [JSON] = {"json", 0, NULL, "print JSON"},
    {0},
};

static bool print(const struct trc_census *census, const struct trc_road *road, bool as_json,
                  struct trc_error *error)
{
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    TRC_AUTO(trc_spellings_free) struct trc_spellings names = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    if (!trc_spellings_prepare(&names, &road->trace.names, as_json))
        return trc_out_of_memory(error);
    if (!trc_output_open(&output, NULL, false, error))
        return false;
    if (as_json)
        trc_census_append_json(&text, census, &names);
    else
        trc_census_append_text(&text, census, &names, trc_screen_of(output.descriptor));
    return trc_output_drain(&output, &text, error) && trc_output_finish(&output, error);
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    TRC_AUTO(trc_census_free) struct trc_census census = {};
    if (!trc_reading_start(&road, invocation, error) || !trc_census_take(&census, &road, error) ||
        !print(&census, &road, invocation->flags[JSON], error))
        return TRC_EXIT_FAILED;
    return trc_reading_finish(&road);
}

const struct trc_command trc_command_info = {
    .name = "info",
    .summary = "list processes, threads, counts and spans still open",
    .usage = "FILE... [--json]",
    .example = "trc info app.trc",
    .flags = flags,
    .run = run,
};
