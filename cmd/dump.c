/* trc dump: every event, in time order. */
#include "cmd/cli/reading.h"
#include "cmd/commands.h"
#include "cmd/export/listing.h"

enum {
    JSON,
    WALL,
};

static const struct trc_flag flags[] = {
    [JSON] = {"json", 0, NULL, "print a JSON object on each line"},
    [WALL] = {"wall", 0, NULL, "show wall-clock times"},
    {0},
};

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    struct trc_listing_style style = {.as_json = invocation->flags[JSON],
                                      .with_wall_clock = invocation->flags[WALL]};
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_output_open(&output, NULL, false, error) ||
        !trc_list_events(&road, style, &output, error) || !trc_output_finish(&output, error))
        return TRC_EXIT_FAILED;
    return trc_reading_finish(&road);
}

const struct trc_command trc_command_dump = {
    .name = "dump",
    .summary = "print every event, in time order",
    .usage = "FILE... [--json] [--wall]",
    .example = "trc dump app.trc | less\n"
               "trc dump app.trc --from -10ms --thread 'worker *'",
    .flags = flags,
    .streams_text = true,
    .run = run,
};
