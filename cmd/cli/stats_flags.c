#include "cmd/cli/stats_flags.h"

#include "cmd/cli/units.h"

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

const struct trc_flag trc_stats_flags[] = {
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
           trc_fail(error, "--sort: \"%s\" is not %s", text, trc_stats_flags[SORT].help);
}

static bool choose_frame_sort(struct trc_stats_choices *choices, struct trc_error *error)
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

static bool parse_balance_sort(const char *text, struct trc_stats_choices *choices,
                               struct trc_error *error)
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

static struct trc_stats_choices plain_choices(const char *const *given)
{
    return (struct trc_stats_choices){
        .view = given[SAVE] && strcmp(given[SAVE], "-") == 0 ? TRC_VIEW_NONE
                : given[FRAMES]                              ? TRC_VIEW_FRAMES
                : given[BALANCE]                             ? TRC_VIEW_BALANCE
                                                             : TRC_VIEW_TIMERS,
        .notation = given[JSON]  ? TRC_AS_JSON
                    : given[CSV] ? TRC_AS_CSV
                                 : TRC_AS_TABLE,
        .callers = given[CALLERS],
        .save = given[SAVE],
        .top = SIZE_MAX,
    };
}

bool trc_stats_choose(const char *const *given, struct trc_stats_choices *choices,
                      struct trc_error *error)
{
    static const int rivals[][2] = {{JSON, CSV},        {TREE, CALLERS},   {TREE, FRAMES},
                                    {CALLERS, FRAMES},  {BY, FRAMES},      {BALANCE, TREE},
                                    {BALANCE, CALLERS}, {BALANCE, FRAMES}, {BALANCE, BY},
                                    {SAVE, TREE},       {SAVE, CALLERS},   {SAVE, FRAMES}};
    *choices = plain_choices(given);
    for (size_t i = 0; i < TRC_COUNT_OF(rivals); i++)
        if (given[rivals[i][0]] && given[rivals[i][1]])
            return trc_fail(error, "give --%s or --%s, not both",
                            trc_stats_flags[rivals[i][0]].name, trc_stats_flags[rivals[i][1]].name);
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
