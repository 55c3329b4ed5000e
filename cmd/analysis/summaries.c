/* What a summary, which has each timer's figures and no events, cannot answer. */
#include "cmd/analysis/road.h"

bool trc_summaries_refuse(const struct trc_road *road, const char *lacking, struct trc_error *error)
{
    for (uint32_t i = 0; i < road->trace.recordings.count; i++) {
        const struct trc_recording *recording = &road->trace.recordings.items[i];
        if (recording->header.is_summary && trc_road_keeps_recording(road, i))
            return trc_fail(error, "%s: a summary has no %s; that needs the full trace",
                            road->trace.files.items[recording->file].path, lacking);
    }
    return true;
}

bool trc_summaries_check_filter(const struct trc_road *road, struct trc_error *error)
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
    };
    for (size_t i = 0; i < TRC_COUNT_OF(needs); i++)
        if (needs[i].is_asked)
            return trc_summaries_refuse(road, needs[i].lacking, error);
    return true;
}
