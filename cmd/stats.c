/* trc stats: where the time went. */
#include "cmd/analysis/callers.h"
#include "cmd/analysis/thread_tallies.h"
#include "cmd/cli/message.h"
#include "cmd/cli/reading.h"
#include "cmd/cli/stats_print.h"
#include "cmd/cli/table.h"
#include "cmd/cli/units.h"
#include "cmd/commands.h"

#include <strings.h>

enum {
    TREE,
    CALLERS,
    FRAMES,
    BALANCE,
    BY,
    SORT,
    TOP,
    JSON,
    CSV,
    SAVE,
};

static const struct trc_flag flags[] = {
    [TREE] = {"tree", 0, NULL, "a row for each call path"},
    [CALLERS] = {"callers", 0, "NAME", "who calls this timer: the tree upside down"},
    [FRAMES] = {"frames", 0, NULL, "time for each frame, and the slowest frames"},
    [BALANCE] = {"balance", 0, NULL, "how evenly ranks, or threads, share each timer"},
    [BY] = {"by", 0, "WHAT", "split the rows by thread, process, rank or arg:KEY"},
    [SORT] = {"sort", 0, "KEY",
              "self, total, count, mean, min, max, stddev, p50, p90, p99, partial or name"},
    [TOP] = {"top", 0, "N", "only the first N rows"},
    [JSON] = {"json", 0, NULL, "print JSON"},
    [CSV] = {"csv", 0, NULL, "print CSV"},
    [SAVE] = {"save", 0, "OUT", "also write the figures as a summary, a small trace"},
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
    else if (strcasecmp(text, "rank") == 0)
        options->grouping = TRC_BY_RANK;
    else if (strncasecmp(text, "arg:", 4) == 0 && text[4])
        *options = (struct trc_tally_options){TRC_BY_ARG, text + 4, .as_tree = options->as_tree};
    else
        return trc_fail(error, "--by: \"%s\" is not thread, process, rank or arg:KEY", text);
    return true;
}

static bool parse_sort(const char *text, enum trc_figure *sort, struct trc_error *error)
{
    *sort = trc_figure_named(text);
    return *sort != TRC_SORT_BY_NAME || strcasecmp(text, "name") == 0 ||
           trc_fail(error, "--sort: \"%s\" is not %s", text, flags[SORT].help);
}

struct choices {
    struct trc_tally_options options;
    enum trc_figure sort;
    enum trc_frame_figure frame_sort;
    enum trc_spread_figure balance_sort;
    uint64_t top;
};

static bool choose_frame_sort(struct choices *choices, struct trc_error *error)
{
    static const enum trc_figure sorts[] = {[TRC_FRAME_SELF] = TRC_FIGURE_SELF,
                                            [TRC_FRAME_TOTAL] = TRC_FIGURE_TOTAL,
                                            [TRC_FRAME_CALLS] = TRC_FIGURE_COUNT,
                                            [TRC_FRAME_FIGURES] = TRC_SORT_BY_NAME};
    for (choices->frame_sort = 0; choices->frame_sort < TRC_COUNT_OF(sorts); choices->frame_sort++)
        if (sorts[choices->frame_sort] == choices->sort)
            return true;
    return trc_fail(error, "--sort: with --frames, give self, total, count or name");
}

static bool parse_balance_sort(const char *text, struct choices *choices, struct trc_error *error)
{
    static const char *const names[] = {
        [TRC_SPREAD_LOST] = "lost", [TRC_SPREAD_MEAN] = "mean", [TRC_SPREAD_STDDEV] = "stddev",
        [TRC_SPREAD_MIN] = "min",   [TRC_SPREAD_MAX] = "max",   [TRC_SPREAD_CALLS] = "count",
        [TRC_SPREAD_NAME] = "name"};
    for (choices->balance_sort = 0; choices->balance_sort < TRC_COUNT_OF(names);
         choices->balance_sort++)
        if (!text || strcasecmp(text, names[choices->balance_sort]) == 0)
            return true;
    return trc_fail(error,
                    "--sort: with --balance, give lost, mean, stddev, min, max, count or name");
}

static bool parse_flags(const char *const *given, struct choices *choices, struct trc_error *error)
{
    static const int rivals[][2] = {{JSON, CSV},        {TREE, CALLERS},   {TREE, FRAMES},
                                    {CALLERS, FRAMES},  {BY, FRAMES},      {BALANCE, TREE},
                                    {BALANCE, CALLERS}, {BALANCE, FRAMES}, {BALANCE, BY},
                                    {SAVE, TREE},       {SAVE, CALLERS},   {SAVE, FRAMES}};
    for (size_t i = 0; i < TRC_COUNT_OF(rivals); i++)
        if (given[rivals[i][0]] && given[rivals[i][1]])
            return trc_fail(error, "give --%s or --%s, not both", flags[rivals[i][0]].name,
                            flags[rivals[i][1]].name);
    if (given[TOP] && !trc_parse_count(given[TOP], 1, UINT32_MAX, &choices->top, error))
        return trc_fail_within(error, "--top: ");
    if (given[BALANCE])
        return parse_balance_sort(given[SORT], choices, error);
    choices->options.as_tree = given[TREE] || given[CALLERS];
    const char *usual_sort = choices->options.as_tree ? "total" : "self";
    return parse_grouping(given[BY], &choices->options, error) &&
           (!given[SAVE] || !choices->options.key ||
            trc_fail(error, "give --save or --by arg, not both")) &&
           parse_sort(given[SORT] ? given[SORT] : usual_sort, &choices->sort, error) &&
           (!given[FRAMES] || choose_frame_sort(choices, error));
}

static void report_meters(const struct trc_tally *tally, const struct trc_road *road)
{
    TRC_AUTO(trc_intern_free) struct trc_intern names = {0};
    trc_list_unavailable_meters(&names, road);
    TRC_EACH(name, &names.keys)
        trc_print_message("the meter \"%s\" was unavailable on the machine that recorded",
                          name->bytes);
    TRC_EACH(sums, &tally->meter_sums)
        if (sums->scaled) {
            trc_print_message("some counts are estimates: the processor shared its counters "
                              "between events, so they were scaled up");
            return;
        }
}

/* Makes the tally or the balance, and with --save the summary too. */
static bool tally_threads(struct trc_road *road, const char *path, struct trc_thread_uses uses,
                          struct trc_error *error)
{
    TRC_AUTO(trc_output_free) struct trc_output summary = {0};
    if (path && !trc_output_open(&summary, path, true, error))
        return false;
    uses.summary_name = summary.name;
    uses.summary_descriptor = summary.descriptor;
    return trc_tally_threads(road, &uses, error) && (!path || trc_output_finish(&summary, error));
}

static bool only_save(struct trc_road *road, const char *const *given,
                      const struct choices *choices, struct trc_output *output,
                      struct trc_error *error)
{
    (void)choices, (void)output;
    return tally_threads(road, given[SAVE], (struct trc_thread_uses){0}, error);
}

static bool show_balance(struct trc_road *road, const char *const *given,
                         const struct choices *choices, struct trc_output *output,
                         struct trc_error *error)
{
    TRC_AUTO(trc_balance_free)
    struct trc_balance balance = {.road = road, .sort = choices->balance_sort};
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {0};
    if (!tally_threads(road, given[SAVE], (struct trc_thread_uses){.balance = &balance}, error))
        return false;
    size_t top = TRC_MIN(choices->top, balance.spreads.count);
    if (given[JSON])
        trc_append_balance_json(&text, &balance, top);
    else if (given[CSV])
        trc_append_balance_csv(&text, &balance, top);
    else
        trc_append_balance_table(&text, &balance, top, trc_screen_of(output->descriptor));
    return trc_output_drain(output, &text, error) && trc_output_finish(output, error);
}

static bool show_timers(struct trc_road *road, const char *const *given,
                        const struct choices *choices, struct trc_output *output,
                        struct trc_error *error)
{
    TRC_AUTO(trc_tally_free) struct trc_tally tally = {.options = choices->options};
    TRC_AUTO(trc_ranking_free)
    struct trc_ranking ranking = {.road = road, .tally = &tally, .sort = choices->sort};
    __typeof__(trc_stats_print_table) *print = given[JSON]  ? trc_stats_print_json
                                               : given[CSV] ? trc_stats_print_csv
                                                            : trc_stats_print_table;
    bool is_taken = given[SAVE] ? tally_threads(road, given[SAVE],
                                                (struct trc_thread_uses){.tally = &tally}, error)
                                : trc_tally_take(&tally, road, choices->options, error);
    if (!is_taken || (given[CALLERS] && !trc_tally_invert(&tally, road, given[CALLERS], error)) ||
        !(trc_ranking_make(&ranking, choices->top) || trc_out_of_memory(error)) ||
        !print(&ranking, output, error) || !trc_output_finish(output, error))
        return false;
    if (choices->options.key && !tally.args.keys.count)
        trc_print_message("no event has the key \"%s\"", choices->options.key);
    report_meters(&tally, road);
    return true;
}

static bool show_frames(struct trc_road *road, const char *const *given,
                        const struct choices *choices, struct trc_output *output,
                        struct trc_error *error)
{
    TRC_AUTO(trc_frames_free) struct trc_frames frames = {0};
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {0};
    if (!trc_frames_take(&frames, road, choices->frame_sort, error))
        return false;
    size_t top = TRC_MIN(choices->top, frames.timers.count);
    if (given[JSON])
        trc_append_frames_json(&text, &frames, top);
    else if (given[CSV])
        trc_append_frames_csv(&text, &frames, top);
    else
        trc_append_frames_table(&text, &frames, top, trc_screen_of(output->descriptor));
    return trc_output_drain(output, &text, error) && trc_output_finish(output, error);
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {0};
    TRC_AUTO(trc_output_free) struct trc_output output = {0};
    const char *const *given = invocation->flags;
    struct choices choices = {.top = SIZE_MAX};
    if (!parse_flags(given, &choices, error))
        return TRC_EXIT_USAGE;
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_output_open(&output, NULL, false, error))
        return TRC_EXIT_FAILED;
    if (!given[TOP] && !given[JSON] && !given[CSV] && trc_screen_of(output.descriptor).width)
        choices.top = TOP_ON_A_TERMINAL;
    __typeof__(show_timers) *show = given[SAVE] && strcmp(given[SAVE], "-") == 0 ? only_save
                                    : given[FRAMES]                              ? show_frames
                                    : given[BALANCE]                             ? show_balance
                                                                                 : show_timers;
    if (!show(&road, given, &choices, &output, error))
        return TRC_EXIT_FAILED;
    return trc_reading_finish(&road);
}

const struct trc_command trc_command_stats = {
    .name = "stats",
    .summary = "show where the time went",
    .usage = "FILE... [--tree|--callers NAME|--frames|--balance] [--by WHAT] [--json|--csv]",
    .example = "trc stats app.trc\n"
               "trc stats app.trc --tree --thread 'worker *'\n"
               "trc stats app.trc --by arg:path --sort p99 --top 10\n"
               "trc stats client.trc server.trc --balance --save both.trc",
    .flags = flags,
    .run = run,
};
