/* trc export: a trace in the format of another tool. */
#include "cmd/cli/reading.h"
#include "cmd/commands.h"
#include "cmd/export/chrome.h"
#include "cmd/export/dot.h"

/* The formats come first, so that one index serves both tables. */
enum {
    CHROME,
    DOT,
    FORMAT_COUNT,
    OUTPUT = FORMAT_COUNT,
};

static const struct trc_flag flags[] = {
    [CHROME] = {"chrome", 0, NULL, "JSON for Perfetto, chrome://tracing and speedscope"},
    [DOT] = {"dot", 0, NULL, "the graph of entities with their times, for Graphviz"},
    [OUTPUT] = {"output", 'o', "OUT", "write to OUT, with gzip if it ends in .gz"},
    {0},
};

static const struct exporter {
    bool (*write)(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error);
    bool is_binary;
    bool is_gzip; /* whatever the output is named */
} exporters[FORMAT_COUNT] = {
    [CHROME] = {.write = trc_export_chrome},
    [DOT] = {.write = trc_export_dot},
};

/* NULL unless exactly one format was given. */
static const struct exporter *chosen_exporter(const struct trc_invocation *invocation)
{
    const struct exporter *chosen = NULL;
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (invocation->flags[i] && chosen)
            return NULL;
        if (invocation->flags[i])
            chosen = &exporters[i];
    }
    return chosen;
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    const struct exporter *exporter = chosen_exporter(invocation);
    if (!exporter) {
        trc_error_set(error, 0, "export needs one format, such as --chrome");
        return TRC_EXIT_USAGE;
    }
    TRC_AUTO(trc_road_free) struct trc_road road = {0};
    TRC_AUTO(trc_pieces_free) struct trc_pieces pieces = {.is_gzip = exporter->is_gzip};
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_pieces_open(&pieces, invocation->flags[OUTPUT], exporter->is_binary, road.workers,
                         error) ||
        !exporter->write(&road, &pieces, error) || !trc_pieces_finish(&pieces, error))
        return TRC_EXIT_FAILED;
    return trc_reading_finish(&road);
}

const struct trc_command trc_command_export = {
    .name = "export",
    .summary = "write a trace for a viewer",
    .usage = "--FORMAT FILE... [-o OUT]",
    .example = "trc export --chrome app.trc -o app.json\n"
               "trc export --chrome app.trc --from 2s --to 3s -o second.json.gz\n"
               "trc export --dot app.trc | dot -Tsvg -o app.svg",
    .flags = flags,
    .run = run,
};
