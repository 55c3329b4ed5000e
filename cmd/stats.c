/* trc stats: where the time went. */
#include "cmd/analysis/callers.h"
#include "cmd/analysis/counting.h"
#include "cmd/analysis/thread_tallies.h"
#include "cmd/cli/message.h"
#include "cmd/cli/reading.h"
#include "cmd/cli/stats_flags.h"
#include "cmd/cli/stats_print.h"
#include "cmd/cli/table.h"
#include "cmd/commands.h"

/* More would push the rows that matter off the screen. */
enum {
    TOP_ON_A_TERMINAL = 50
};

static void report_meters(const struct trc_tally *tally, const struct trc_road *road)
{
    TRC_AUTO(trc_intern_free) struct trc_intern names = {};
    trc_list_unavailable_meters(&names, road);
    TRC_EACH(name, &names.keys)
        trc_print_message("the meter \"%s\" was unavailable on the machine that recorded",
                          name->bytes);
    for (uint32_t row = 0; tally->meters.count && row < tally->rows.count; row++)
        if (trc_tally_meter_sums(tally, row)->scaled) {
            trc_print_message("some counts are estimates: the processor shared its counters "
                              "between events, so they were scaled up");
            return;
        }
}

/* Makes the tally or the balance, and with --save the summary too. */
static bool tally_threads(struct trc_road *road, const char *path, struct trc_thread_uses uses,
                          struct trc_error *error)
{
    TRC_AUTO(trc_output_free) struct trc_output summary = {};
    if (path && !trc_output_open(&summary, path, true, error))
        return false;
    uses.summary_name = summary.name;
    uses.summary_descriptor = summary.descriptor;
    return trc_tally_threads(road, &uses, error) && (!path || trc_output_finish(&summary, error));
}

static bool only_save(struct trc_road *road, const struct trc_stats_choices *choices,
                      struct trc_output *, struct trc_error *error)
{
    return tally_threads(road, choices->save, (struct trc_thread_uses){}, error);
}

static bool show_balance(struct trc_road *road, const struct trc_stats_choices *choices,
                         struct trc_output *output, struct trc_error *error)
{
    TRC_AUTO(trc_balance_free)
    struct trc_balance balance = {.road = road, .sort = choices->balance_sort};
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    if (!tally_threads(road, choices->save, (struct trc_thread_uses){.balance = &balance}, error))
        return false;
    size_t top = TRC_MIN(choices->top, balance.spreads.count);
    if (choices->notation == TRC_AS_JSON)
        trc_append_balance_json(&text, &balance, top);
    else if (choices->notation == TRC_AS_CSV)
        trc_append_balance_csv(&text, &balance, top);
    else
        trc_append_balance_table(&text, &balance, top, trc_screen_of(output->descriptor));
    return trc_output_drain(output, &text, error) && trc_output_finish(output, error);
}

static bool show_timers(struct trc_road *road, const struct trc_stats_choices *choices,
                        struct trc_output *output, struct trc_error *error)
{
    TRC_AUTO(trc_tally_free) struct trc_tally tally = {.options = choices->options};
    TRC_AUTO(trc_ranking_free)
    struct trc_ranking ranking = {.road = road, .tally = &tally, .sort = choices->sort};
    typeof(trc_stats_print_table) *print = choices->notation == TRC_AS_JSON ? trc_stats_print_json
                                           : choices->notation == TRC_AS_CSV
                                               ? trc_stats_print_csv
                                               : trc_stats_print_table;
    bool is_taken = choices->save ? tally_threads(road, choices->save,
                                                  (struct trc_thread_uses){.tally = &tally}, error)
                                  : trc_tally_take(&tally, road, choices->options, error);
    if (!is_taken ||
        (choices->callers && !trc_tally_invert(&tally, road, choices->callers, error)) ||
        !(trc_ranking_make(&ranking, choices->top) || trc_out_of_memory(error)) ||
        !print(&ranking, output, error) || !trc_output_finish(output, error))
        return false;
    if (choices->options.key && !tally.args.keys.count)
        trc_print_message("no event has the key \"%s\"", choices->options.key);
    report_meters(&tally, road);
    return true;
}

static bool show_frames(struct trc_road *road, const struct trc_stats_choices *choices,
                        struct trc_output *output, struct trc_error *error)
{
    TRC_AUTO(trc_frames_free) struct trc_frames frames = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    if (!trc_frames_take(&frames, road, choices->frame_sort, error))
        return false;
    size_t top = TRC_MIN(choices->top, frames.timers.count);
    if (choices->notation == TRC_AS_JSON)
        trc_append_frames_json(&text, &frames, top);
    else if (choices->notation == TRC_AS_CSV)
        trc_append_frames_csv(&text, &frames, top);
    else
        trc_append_frames_table(&text, &frames, top, trc_screen_of(output->descriptor));
    return trc_output_drain(output, &text, error) && trc_output_finish(output, error);
}

static typeof(show_timers) *const views[] = {
    [TRC_VIEW_TIMERS] = show_timers,
    [TRC_VIEW_FRAMES] = show_frames,
    [TRC_VIEW_BALANCE] = show_balance,
    [TRC_VIEW_NONE] = only_save,
};

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    struct trc_stats_choices choices;
    if (!trc_stats_choose(invocation->flags, &choices, error))
        return TRC_EXIT_USAGE;
    if (!trc_reading_start(&road, invocation, error) ||
        !trc_output_open(&output, NULL, false, error))
        return TRC_EXIT_FAILED;
    if (choices.top == SIZE_MAX && choices.notation == TRC_AS_TABLE &&
        trc_screen_of(output.descriptor).width)
        choices.top = TOP_ON_A_TERMINAL;
    if (!views[choices.view](&road, &choices, &output, error))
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
    .flags = trc_stats_flags,
    .run = run,
};
