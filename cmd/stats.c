/* trc stats: where the time went. */
#include "cmd/cli/message.h"
#include "cmd/cli/reading.h"
#include "cmd/cli/stats_print.h"
#include "cmd/cli/table.h"
#include "cmd/cli/units.h"
#include "cmd/commands.h"

#include <strings.h>

enum {
    TREE,
    BY,
    SORT,
    TOP,
    JSON,
    CSV,
};

static const struct trc_flag flags[] = {
    [TREE] = {"tree", 0, NULL, "a row for each call path"},
    [BY] = {"by", 0, "WHAT", "split the rows by thread, process or arg:KEY"},
    [SORT] = {"sort", 0, "KEY",
              "self, total, count, mean, min, max, stddev, p50, p90, p99, partial or name"},
    [TOP] = {"top", 0, "N", "only the first N rows"},
    [JSON] = {"json", 0, NULL, "print JSON"},
    [CSV] = {"csv", 0, NULL, "print CSV"},
    {0},
};

/* More would push the rows that matter off the screen. */
enum {
    TOP_ON_A_TERMINAL = 50
};

static bool parse_grouping(const char *text, struct trc_tally_options *options,
                           struct trc_error *error)
{
    if (!text)
        options->grouping = TRC_BY_NAME;
    else if (strcasecmp(text, "thread") == 0)
        options->grouping = TRC_BY_THREAD;
    else if (strcasecmp(text, "process") == 0)
        options->grouping = TRC_BY_PROCESS;
    else if (strncasecmp(text, "arg:", 4) == 0 && text[4])
        *options = (struct trc_tally_options){TRC_BY_ARG, text + 4, options->as_tree};
    else
        return trc_fail(error, "--by: \"%s\" is not thread, process or arg:KEY", text);
    return true;
}

static bool parse_sort(const char *text, enum trc_figure *sort, struct trc_error *error)
{
    for (*sort = 0; *sort < TRC_FIGURES; ++*sort)
        if (strcasecmp(text, trc_figures[*sort].name) == 0 ||
            strcasecmp(text, trc_figures[*sort].key) == 0)
            return true;
    *sort = TRC_SORT_BY_NAME;
    return strcasecmp(text, "name") == 0 ||
           trc_fail(error, "--sort: \"%s\" is not %s", text, flags[SORT].help);
}

static bool parse_flags(const char *const *given, struct trc_tally_options *options,
                        enum trc_figure *sort, uint64_t *top, struct trc_error *error)
{
    options->as_tree = given[TREE];
    if (given[JSON] && given[CSV])
        return trc_fail(error, "give --json or --csv, not both");
    if (given[TOP] && !trc_parse_count(given[TOP], 1, UINT32_MAX, top, error))
        return trc_fail_within(error, "--top: ");
    return parse_grouping(given[BY], options, error) && parse_sort(given[SORT]   ? given[SORT]
                                                                   : given[TREE] ? "total"
                                                                                 : "self",
                                                                   sort, error);
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {0};
    TRC_AUTO(trc_tally_free) struct trc_tally tally = {0};
    TRC_AUTO(trc_ranking_free) struct trc_ranking ranking = {.road = &road, .tally = &tally};
    TRC_AUTO(trc_output_free) struct trc_output output = {0};
    const char *const *given = invocation->flags;
    struct trc_tally_options options = {0};
    uint64_t top = SIZE_MAX;
    if (!parse_flags(given, &options, &ranking.sort, &top, error))
        return TRC_EXIT_USAGE;
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_tally_take(&tally, &road, options, error) ||
        !trc_output_open(&output, NULL, false, error))
        return TRC_EXIT_FAILED;
    if (!given[TOP] && !given[JSON] && !given[CSV] && trc_screen_of(output.descriptor).width)
        top = TOP_ON_A_TERMINAL;
    __typeof__(trc_stats_print_table) *print = given[JSON]  ? trc_stats_print_json
                                               : given[CSV] ? trc_stats_print_csv
                                                            : trc_stats_print_table;
    if (!(trc_ranking_make(&ranking, top) || trc_out_of_memory(error)) ||
        !print(&ranking, &output, error) || !trc_output_finish(&output, error))
        return TRC_EXIT_FAILED;
    if (options.key && !tally.args.keys.count)
        trc_print_message("no event has the key \"%s\"", options.key);
    return trc_reading_finish(&road);
}

const struct trc_command trc_command_stats = {
    .name = "stats",
    .summary = "show where the time went",
    .usage = "FILE... [--tree] [--by WHAT] [--sort KEY] [--top N] [--json|--csv]",
    .example = "trc stats app.trc\n"
               "trc stats app.trc --tree --thread 'worker *'\n"
               "trc stats app.trc --by arg:path --sort p99 --top 10",
    .flags = flags,
    .run = run,
};
