/* trc check: holds a run to its budgets. */
#include "cmd/analysis/counting.h"
#include "cmd/cli/fields.h"
#include "cmd/cli/message.h"
#include "cmd/cli/reading.h"
#include "cmd/cli/stats_print.h"
#include "cmd/commands.h"

enum {
    JSON
};

static const struct trc_flag flags[] = {
    [JSON] = {"json", 0, NULL, "print JSON"},
    {0},
};

static const char *verdict_of(const struct trc_budget_result *result)
{
    if (trc_budget_is_kept(result))
        return "kept";
    return result->name == TRC_NONE ? "unmatched" : "exceeded";
}

static struct trc_text name_of(const struct trc_road *road, const struct trc_budget_result *result)
{
    return result->name == TRC_NONE ? trc_text_of(result->budget->pattern)
                                    : trc_road_name(road, result->name);
}

static void add_amount(struct trc_table *table, const struct trc_budget *budget,
                       unsigned __int128 amount)
{
    if (trc_figures[budget->key->figure].is_time)
        trc_table_add_duration(table, (__int128)amount);
    else
        trc_table_add_count(table, (uint64_t)amount);
}

static void append_table(struct trc_buffer *text, const struct trc_budgets *budgets,
                         const struct trc_road *road, struct trc_screen screen)
{
    static const struct trc_table_column columns[] = {
        {"span", false, true, 0},   {"figure", false, false, 0}, {"measured", true, false, 0},
        {"budget", true, false, 0}, {"used", true, false, 1},    {"verdict", false, false, 0},
        {"set in", false, true, 2}};
    TRC_AUTO(trc_table_free)
    struct trc_table table = {.columns = columns, .column_count = TRC_COUNT_OF(columns)};
    TRC_EACH(result, &budgets->results) {
        const struct trc_budget *budget = result->budget;
        trc_table_add_text(&table, name_of(road, result));
        trc_table_add_string(&table, budget->key->name);
        if (result->name == TRC_NONE)
            trc_table_add_string(&table, "-");
        else
            add_amount(&table, budget, result->measured);
        add_amount(&table, budget, budget->limit);
        if (result->name == TRC_NONE || !budget->limit)
            trc_table_add_string(&table, "-");
        else
            trc_table_add_percent(&table, (double)result->measured / (double)budget->limit);
        trc_table_add_string(&table, verdict_of(result));
        trc_table_add_string(&table, budget->source);
    }
    trc_table_render(&table, screen, text);
    if (trc_reading_shortfall(road).is_unfinished)
        trc_buffer_append_string(
            text,
            "The run did not finish, so a whole one may exceed a budget that is kept here.\n");
}

static void append_json(struct trc_buffer *text, const struct trc_budgets *budgets,
                        const struct trc_road *road)
{
    trc_buffer_append_string(text, "{\"budgets\": [");
    TRC_EACH(result, &budgets->results) {
        struct trc_fields fields = {.count = 0};
        trc_fields_add_text(&fields, "name", name_of(road, result));
        trc_fields_add_text(&fields, "figure", trc_text_of(result->budget->key->name));
        trc_fields_add_whole(&fields, "measured", result->name != TRC_NONE, result->measured);
        trc_fields_add_whole(&fields, "budget", true, result->budget->limit);
        trc_fields_add_text(&fields, "verdict", trc_text_of(verdict_of(result)));
        trc_fields_add_text(&fields, "source", trc_text_of(result->budget->source));
        trc_buffer_append_string(text, result == budgets->results.items ? "\n  " : ",\n  ");
        trc_append_json_object(text, &fields);
    }
    trc_buffer_append_string(text, "],\n");
    trc_stats_finish_json(text, road);
}

static bool measure_and_print(struct trc_road *road, struct trc_invocation *invocation,
                              struct trc_error *error)
{
    TRC_AUTO(trc_tally_free) struct trc_tally tally = {};
    TRC_AUTO(trc_ranking_free)
    struct trc_ranking ranking = {.road = road, .tally = &tally, .sort = TRC_SORT_BY_NAME};
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    if (!trc_tally_take(&tally, road, (struct trc_tally_options){}, error) ||
        !trc_output_open(&output, NULL, false, error))
        return false;
    if (!trc_ranking_make(&ranking, SIZE_MAX) ||
        !trc_budgets_measure(&invocation->budgets, &ranking))
        return trc_out_of_memory(error);
    if (invocation->flags[JSON])
        append_json(&text, &invocation->budgets, road);
    else
        append_table(&text, &invocation->budgets, road, trc_screen_of(output.descriptor));
    return trc_output_drain(&output, &text, error) && trc_output_finish(&output, error);
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    if (!invocation->budgets.all.count) {
        trc_error_set(error, 0,
                      "there is no budget; give -c with a YAML file that has \"budgets:\"");
        return TRC_EXIT_USAGE;
    }
    if (!trc_reading_start(&road, invocation, error) ||
        !measure_and_print(&road, invocation, error))
        return TRC_EXIT_FAILED;
    trc_reading_finish(&road);
    size_t exceeded = 0, unmatched = 0;
    TRC_EACH(result, &invocation->budgets.results)
        *(result->name == TRC_NONE ? &unmatched : &exceeded) += !trc_budget_is_kept(result);
    if (exceeded)
        trc_print_message("budgets that are exceeded: %zu", exceeded);
    if (unmatched)
        trc_print_message("budgets that match no timer: %zu", unmatched);
    if (exceeded || unmatched)
        return TRC_EXIT_EXCEEDED;
    if (!trc_reading_shortfall(&road).is_incomplete)
        return TRC_EXIT_DONE;
    trc_print_message("events are missing, so the budgets may have been exceeded");
    return TRC_EXIT_DAMAGED;
}

const struct trc_command trc_command_check = {
    .name = "check",
    .summary = "hold a run to the budgets in a YAML file",
    .usage = "-c YAML FILE... [--json]",
    .example = "trc check -c trc.yaml app.trc",
    .flags = flags,
    .run = run,
};
