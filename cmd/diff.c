/* trc diff: what changed between two runs, or two sets of them. */
#include "cmd/cli/diff_print.h"
#include "cmd/cli/message.h"
#include "cmd/cli/output.h"
#include "cmd/cli/runs.h"
#include "cmd/cli/units.h"
#include "cmd/commands.h"

enum {
    TREE,
    FIGURE,
    FAIL_ABOVE,
    MIN_SHARE,
    TOP,
    JSON,
    MARKDOWN,
};

static const struct trc_flag flags[] = {
    [TREE] = {"tree", 0, NULL, "a row for each call path"},
    [FIGURE] = {"figure", 0, "KEY",
                "judge total (the default), self, mean, p50, p90, p99, stddev, min or max"},
    [FAIL_ABOVE] = {"fail-above", 0, "PERCENT", "exit 4 if a timer is slower by more, such as 5%"},
    [MIN_SHARE] = {"min-share", 0, "PERCENT", "timers with less of the whole never fail; 0.1%"},
    [TOP] = {"top", 0, "N", "only the first N rows, and those that fail"},
    [JSON] = {"json", 0, NULL, "print JSON"},
    [MARKDOWN] = {"markdown", 0, NULL, "print a table for a pull request"},
    {0},
};

enum {
    TOP_FOR_READERS = 50
};

static bool parse_figure(const char *text, enum trc_figure *figure, struct trc_error *error)
{
    *figure = trc_figure_named(text);
    return (*figure < TRC_FIGURES && trc_figures[*figure].is_time) ||
           trc_fail(
               error,
               "--figure: \"%.80s\" is not total, self, mean, p50, p90, p99, stddev, min or max",
               text);
}

static bool parse_flags(const struct trc_invocation *invocation, struct trc_comparison *comparison,
                        uint64_t *top, struct trc_error *error)
{
    const char *const *given = invocation->flags;
    if (invocation->request.paths.count != TRC_SIDES)
        return trc_fail(error, "diff takes BASE and NEW; put repeated runs, or ranks, in a folder");
    if (given[JSON] && given[MARKDOWN])
        return trc_fail(error, "give --json or --markdown, not both");
    if (given[TOP] && !trc_parse_count(given[TOP], 1, UINT32_MAX, top, error))
        return trc_fail_within(error, "--top: ");
    if (given[FAIL_ABOVE] && !trc_parse_percent(given[FAIL_ABOVE], &comparison->limit, error))
        return trc_fail_within(error, "--fail-above: ");
    if (given[MIN_SHARE] && !trc_parse_percent(given[MIN_SHARE], &comparison->least_share, error))
        return trc_fail_within(error, "--min-share: ");
    comparison->as_tree = given[TREE];
    return !given[FIGURE] || parse_figure(given[FIGURE], &comparison->figure, error);
}

static bool print(const struct trc_comparison *comparison, const char *const *given,
                  const struct trc_shortfall shortfalls[TRC_SIDES], struct trc_output *output,
                  struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    if (given[JSON])
        trc_append_diff_json(&text, comparison, shortfalls);
    else if (given[MARKDOWN])
        trc_append_diff_markdown(&text, comparison, shortfalls);
    else
        trc_append_diff_table(&text, comparison, shortfalls, trc_screen_of(output->descriptor));
    return trc_output_drain(output, &text, error) && trc_output_finish(output, error);
}

static void report_failures(const struct trc_comparison *comparison, const char *limit)
{
    size_t timers = comparison->failures - comparison->whole.fails;
    if (timers)
        trc_print_message("timers that are slower by more than %s: %zu", limit, timers);
    else
        trc_print_message("all timers together are slower by more than %s", limit);
}

static enum trc_exit conclude(const struct trc_comparison *comparison, const char *limit,
                              const struct trc_shortfall shortfalls[TRC_SIDES],
                              struct trc_error *error)
{
    if (limit && !comparison->shared) {
        trc_error_set(error, 0,
                      "the two sides have no timer in common, so --fail-above tested nothing");
        return TRC_EXIT_FAILED;
    }
    if (comparison->failures) {
        report_failures(comparison, limit);
        return TRC_EXIT_EXCEEDED;
    }
    return shortfalls[TRC_BASE].is_incomplete || shortfalls[TRC_NEW].is_incomplete
               ? TRC_EXIT_DAMAGED
               : TRC_EXIT_DONE;
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_comparison_free)
    struct trc_comparison comparison = TRC_USUAL_COMPARISON;
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    const char *const *given = invocation->flags;
    uint64_t top = SIZE_MAX;
    struct trc_shortfall shortfalls[TRC_SIDES] = {};
    if (!parse_flags(invocation, &comparison, &top, error))
        return TRC_EXIT_USAGE;
    for (enum trc_side side = 0; side < TRC_SIDES; side++)
        if (!trc_runs_compare(&comparison, side, invocation->request.paths.items[side], invocation,
                              NULL, &shortfalls[side], error))
            return TRC_EXIT_FAILED;
    if (!trc_output_open(&output, NULL, false, error))
        return TRC_EXIT_FAILED;
    if (!given[TOP] && !given[JSON] && (given[MARKDOWN] || trc_screen_of(output.descriptor).width))
        top = TOP_FOR_READERS;
    if (!(trc_comparison_judge(&comparison, top) || trc_out_of_memory(error)) ||
        !print(&comparison, given, shortfalls, &output, error))
        return TRC_EXIT_FAILED;
    return conclude(&comparison, given[FAIL_ABOVE], shortfalls, error);
}

const struct trc_command trc_command_diff = {
    .name = "diff",
    .summary = "show what changed between runs, and fail on a regression",
    .usage = "BASE NEW [--tree] [--fail-above PERCENT] [--json|--markdown]",
    .example = "trc diff client.trc server.trc\n"
               "trc diff client.trc server.trc --fail-above 5% --markdown",
    .flags = flags,
    .run = run,
};
