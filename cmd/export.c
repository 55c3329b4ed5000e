/* trc export: a trace in the format of another tool. */
#include "cmd/analysis/longest.h"
#include "cmd/cli/message.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/reading.h"
#include "cmd/cli/units.h"
#include "cmd/commands.h"
#include "cmd/export/chrome.h"
#include "cmd/export/csv.h"
#include "cmd/export/dot.h"
#include "cmd/export/flamegraph.h"
#include "cmd/export/folded.h"
#include "cmd/export/perfetto.h"
#include "cmd/export/pprof.h"

#include <strings.h>

/* The formats come first, so that one index serves both tables. */
enum {
    CHROME,
    PERFETTO,
    CSV,
    PPROF,
    FOLDED,
    FLAMEGRAPH,
    DOT,
    FORMAT_COUNT,
    OUTPUT = FORMAT_COUNT,
    MAX_SPANS,
};

enum {
    VIEWER_SIZE = 256 << 20 /* the weaker viewers give up at about this size */
};

static const struct trc_flag flags[] = {
    [CHROME] = {"chrome", 0, NULL, "JSON for Perfetto, chrome://tracing and speedscope"},
    [PERFETTO] = {"perfetto", 0, NULL, "Perfetto's own format, smaller than JSON"},
    [CSV] = {"csv", 0, NULL, "a row for each span, for SQLite, DuckDB or a data frame"},
    [PPROF] = {"pprof", 0, NULL, "the call tree for pprof"},
    [FOLDED] = {"folded", 0, NULL, "the call tree as folded stacks"},
    [FLAMEGRAPH] = {"flamegraph", 0, NULL, "the call tree as SVG, with zoom and search"},
    [DOT] = {"dot", 0, NULL, "the graph of entities with their times, for Graphviz"},
    [OUTPUT] = {"output", 'o', "OUT", "write to OUT, with gzip if it ends in .gz"},
    [MAX_SPANS] = {"max-spans", 0, "N", "keep only the N longest spans, so that a viewer copes"},
    {0},
};

static const struct exporter {
    bool (*write)(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error);
    const char *suffix; /* of an output that needs no flag to get this format */
    bool is_binary;
    bool is_gzip; /* whatever the output is named */
    bool lists_spans;
    bool is_timeline; /* which a viewer has to hold whole */
} exporters[FORMAT_COUNT] = {
    [CHROME] = {.write = trc_export_chrome,
                .suffix = ".json",
                .lists_spans = true,
                .is_timeline = true},
    [PERFETTO] = {.write = trc_export_perfetto,
                  .suffix = ".pftrace",
                  .is_binary = true,
                  .lists_spans = true,
                  .is_timeline = true},
    [CSV] = {.write = trc_export_csv, .suffix = ".csv", .lists_spans = true},
    [PPROF] = {.write = trc_export_pprof, .suffix = ".pb", .is_binary = true, .is_gzip = true},
    [FOLDED] = {.write = trc_export_folded, .suffix = ".folded"},
    [FLAMEGRAPH] = {.write = trc_export_flamegraph, .suffix = ".svg"},
    [DOT] = {.write = trc_export_dot, .suffix = ".dot"},
};

/* By what ends the path, or stands before its .gz. NULL if that is no format's suffix. */
static const struct exporter *exporter_for_path(const char *path)
{
    size_t end = strlen(path) - (trc_gzip_is_wanted(path) ? strlen(".gz") : 0);
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        size_t size = strlen(exporters[i].suffix);
        if (size <= end && strncasecmp(path + end - size, exporters[i].suffix, size) == 0)
            return &exporters[i];
    }
    return NULL;
}

/* NULL if several formats were given, or none and the output's name tells none. */
static const struct exporter *chosen_exporter(const struct trc_invocation *invocation)
{
    const struct exporter *chosen = NULL;
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (invocation->flags[i] && chosen)
            return NULL;
        if (invocation->flags[i])
            chosen = &exporters[i];
    }
    const char *path = invocation->flags[OUTPUT];
    return chosen || !path ? chosen : exporter_for_path(path);
}

/* Leaves `most` alone if the flag is not given. */
static bool parse_max_spans(const char *text, const struct exporter *exporter, uint64_t *most,
                            struct trc_error *error)
{
    if (text && !exporter->lists_spans)
        return trc_fail(error, "--max-spans goes with --chrome, --perfetto or --csv");
    return !text || trc_parse_count(text, 1, INT64_MAX, most, error) ||
           trc_fail_within(error, "--max-spans: ");
}

static void report_left_out(const struct trc_longest *longest, uint64_t most)
{
    if (longest->span_count > most)
        trc_print_message("kept the longest %s of %s spans; left out %s of %s or less",
                          trc_count_phrase(most).text, trc_count_phrase(longest->span_count).text,
                          trc_count_phrase(longest->span_count - most).text,
                          trc_duration_phrase(longest->least_ns).text);
}

static void hint_at_size(uint64_t size, bool has_limit)
{
    if (size > VIEWER_SIZE)
        trc_print_message("the export holds %s, which a viewer may refuse; try %s, or --from "
                          "and --to",
                          trc_size_phrase(size).text,
                          has_limit ? "a lower --max-spans, --exclude" : "--max-spans 1000000");
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    const struct exporter *exporter = chosen_exporter(invocation);
    if (!exporter) {
        trc_error_set(error, 0, "export needs one format, such as --chrome");
        return TRC_EXIT_USAGE;
    }
    uint64_t most = 0;
    if (!parse_max_spans(invocation->flags[MAX_SPANS], exporter, &most, error))
        return TRC_EXIT_USAGE;
    TRC_AUTO(trc_longest_free) struct trc_longest longest = {};
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    TRC_AUTO(trc_pieces_free) struct trc_pieces pieces = {.is_gzip = exporter->is_gzip};
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_summaries_refuse(&road, "events", error) ||
        !trc_pieces_open(&pieces, invocation->flags[OUTPUT], exporter->is_binary, road.workers,
                         error) ||
        (most && !trc_longest_find(&longest, &road, most, error)) ||
        !exporter->write(&road, &pieces, error) || !trc_pieces_finish(&pieces, error))
        return TRC_EXIT_FAILED;
    report_left_out(&longest, most);
    if (exporter->is_timeline)
        hint_at_size(pieces.plain_size, most != 0);
    if (exporter == &exporters[DOT] && !road.entities.items.count)
        trc_print_message("the trace has no entities, so the graph is empty; --flamegraph and "
                          "--pprof show calls");
    return trc_reading_finish(&road);
}

const struct trc_command trc_command_export = {
    .name = "export",
    .summary = "write a trace for a viewer",
    .usage = "[--FORMAT] FILE... [-o OUT] [--max-spans N]",
    .example = "trc export --chrome app.trc -o app.json\n"
               "trc export --chrome app.trc --from 2s --to 3s -o second.json.gz\n"
               "trc export --perfetto app.trc --max-spans 1000000 -o app.pftrace\n"
               "trc export --flamegraph app.trc -o app.svg\n"
               "trc export --dot app.trc | dot -Tsvg -o app.svg",
    .flags = flags,
    .run = run,
};
