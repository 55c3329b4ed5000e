#include "cmd/analysis/summaries.h"

#include "format/summary_table.h"

bool trc_summaries_refuse(const struct trc_road *road, const char *lacking, struct trc_error *error)
{
    for (uint32_t i = 0; i < road->trace.recordings.count; i++) {
        const struct trc_recording *recording = &road->trace.recordings.items[i];
        if (recording->header.is_summary && trc_road_keeps_recording(road, i))
            return trc_fail(error, "%s: a summary has no %s; record without TRC_MODE=summary",
                            road->trace.files.items[recording->file].path, lacking);
    }
    return true;
}

bool trc_summaries_check(const struct trc_road *road, struct trc_tally_options options,
                         struct trc_error *error)
{
    const struct trc_filter *filter = road->filter;
    const struct {
        bool is_asked;
        const char *lacking;
    } needs[] = {
        {filter->from.given || filter->to.given, "times of events for --from or --to"},
        {filter->under.patterns.count, "call paths for --under"},
        {filter->where.count, "metadata for --where"},
        {filter->min_duration_ns, "single spans for --min-duration"},
        {filter->max_depth, "call paths for --max-depth"},
        {options.as_tree, "call paths for --tree or --callers"},
        {options.grouping == TRC_BY_ARG, "metadata for --by arg"},
    };
    for (size_t i = 0; i < TRC_COUNT_OF(needs); i++)
        if (needs[i].is_asked)
            return trc_summaries_refuse(road, needs[i].lacking, error);
    return true;
}

static bool add_timer(struct trc_tally *tally, struct trc_road *road, const struct trc_timer *timer)
{
    const struct trc_trace *trace = &road->trace;
    const uint32_t *renames = road->selection.renames.items;
    uint32_t name = renames ? renames[timer->name] : timer->name;
    if (!trc_road_keeps_stream(road, timer->stream) ||
        !trc_filter_keeps_name(road->filter, trc_road_name(road, name)))
        return true;
    uint32_t row = trc_tally_add_row(
        tally, (struct trc_row_key){name, timer->kind, TRC_NONE,
                                    trc_tally_group_of(tally, trace, timer->stream)});
    if (row == TRC_NONE)
        return false;
    road->kept_anything = true;
    if (timer->gauge)
        trc_gauge_merge(tally->rows.items[row].gauge, timer->gauge);
    if (timer->kind == TRC_KIND_SPAN) {
        uint32_t recording = trace->streams.items[timer->stream].recording;
        tally->rows.items[row].overhead_ps +=
            (unsigned __int128)timer->summary.count *
            trace->recordings.items[recording].header.span_cost_ps;
        road->kept_span = true;
    }
    return trc_summary_merge(&tally->rows.items[row].summary, &timer->summary);
}

bool trc_summaries_add(struct trc_tally *tally, struct trc_road *road, struct trc_error *error)
{
    TRC_AUTO(trc_summary_table_free) struct trc_summary_table table = {0};
    if (!trc_summary_table_read(&table, &road->trace, error))
        return false;
    TRC_EACH(timer, &table.timers)
        if (!add_timer(tally, road, timer))
            return trc_out_of_memory(error);
    return true;
}
