/* The rows of `trc stats`, with histograms and slowest calls. */
#include "cmd/report/data.h"
#include "cmd/report/json.h"

enum {
    MAX_BARS = 40,
    ALL_METADATA_SIZE = 400000,
    MAX_OTHER_ROWS = 100, /* of instants, and of counters */
};

static void add_names(struct trc_buffer *out, const struct trc_survey *survey)
{
    const struct trc_roster *roster = &survey->roster;
    trc_page_raw(out, "names", "[");
    for (size_t i = 0; i < roster->names.count; i++)
        trc_page_text(out, NULL, trc_road_name(survey->road, roster->names.items[i]),
                      TRC_PAGE_NAME_SIZE);
    trc_buffer_append_string(out, "]");
    trc_page_raw(out, "colours", "[");
    for (size_t i = 0; i < roster->names.count; i++) {
        trc_page_raw(out, NULL, "");
        trc_buffer_printf(out, "\"#%06x\"", roster->colours.items[roster->names.items[i]]);
    }
    trc_buffer_append_string(out, "]");
}

static void add_histogram(struct trc_buffer *out, struct trc_summary *summary)
{
    unsigned low = trc_bucket_of(trc_summary_min_ns(summary)),
             high = trc_bucket_of(summary->max_ns);
    unsigned step = (high - low) / MAX_BARS + 1, bucket, last = (high - low) / step;
    uint64_t counts[MAX_BARS] = {}, count;
    for (unsigned place = 0; (count = trc_histogram_next(&summary->histogram, &place, &bucket));)
        counts[(TRC_MIN(TRC_MAX(bucket, low), high) - low) / step] += count;
    trc_page_whole(out, "first_bucket", low);
    trc_page_whole(out, "bar_buckets", step);
    trc_page_raw(out, "bars", "[");
    for (unsigned bar = 0; bar <= last; bar++)
        trc_page_whole(out, NULL, counts[bar]);
    trc_buffer_append_string(out, "]");
}

static size_t metadata_size_for_each(const struct trc_survey *survey)
{
    size_t count = 1;
    for (size_t i = 0; i < survey->roster.listed; i++)
        TRC_EACH(call, &trc_slowest_of(&survey->slowest, survey->roster.names.items[i])->all)
            count += call->metadata != NULL;
    return TRC_MIN(ALL_METADATA_SIZE / count, TRC_CALL_METADATA_SIZE - 4);
}

static void add_calls(struct trc_buffer *out, const struct trc_survey *survey, uint32_t name,
                      size_t metadata_size)
{
    trc_page_raw(out, "slowest", "[");
    TRC_EACH(call, &trc_slowest_of(&survey->slowest, name)->all) {
        trc_page_raw(out, NULL, "[");
        trc_page_whole(out, NULL, call->begin_ns);
        trc_page_whole(out, NULL, call->duration_ns);
        trc_page_whole(out, NULL, survey->timeline.lanes.by_stream.items[call->stream]);
        trc_page_whole(out, NULL, call->is_partial);
        trc_page_text(out, NULL, trc_text_of(call->metadata ? call->metadata : ""), metadata_size);
        trc_buffer_append_string(out, "]");
    }
    trc_buffer_append_string(out, "]");
}

static void add_listed_timers(struct trc_buffer *out, struct trc_survey *survey)
{
    size_t metadata_size = metadata_size_for_each(survey);
    trc_page_raw(out, "timers", "[");
    for (size_t i = 0; i < survey->roster.listed; i++) {
        struct trc_row_key key = {survey->roster.names.items[i], TRC_KIND_SPAN, TRC_NONE, TRC_NONE};
        uint32_t row = trc_tally_find_row(&survey->tally, key);
        struct trc_summary *summary = &survey->tally.rows.items[row].summary;
        trc_page_raw(out, NULL, "{");
        for (enum trc_figure figure = 0; figure < TRC_FIGURES; figure++)
            trc_page_whole(out, trc_figures[figure].key, (__int128)trc_figure_of(summary, figure));
        if (trc_tally_has_large_overhead(&survey->tally, row))
            trc_page_whole(out, "large_overhead_ns",
                           (__int128)trc_tally_row_overhead_ns(&survey->tally, row));
        add_histogram(out, summary);
        add_calls(out, survey, key.name, metadata_size);
        trc_buffer_append_string(out, "}");
    }
    trc_buffer_append_string(out, "]");
}

static void add_sums(struct trc_buffer *out, const struct trc_ranking *ranking)
{
    const struct trc_lines *lines = &ranking->kinds[TRC_KIND_SPAN];
    __int128 count = 0, partial = 0;
    TRC_EACH(line, &lines->shown) {
        count += ranking->tally->rows.items[line->row].summary.count;
        partial += ranking->tally->rows.items[line->row].summary.partial;
    }
    trc_page_whole(out, "span_count", count);
    trc_page_whole(out, "partial_count", partial);
    trc_page_whole(out, "whole_ns", (__int128)ranking->whole_ns);
    trc_page_whole(out, "overhead_ns", (__int128)ranking->overhead_ns);
}

static void add_other_rows(struct trc_buffer *out, const struct trc_ranking *ranking,
                           enum trc_kind kind, const char *key)
{
    const struct trc_lines *lines = &ranking->kinds[kind];
    trc_page_raw(out, key, "{");
    trc_page_whole(out, "count", lines->shown.count);
    trc_page_raw(out, "rows", "[");
    for (size_t i = 0; i < TRC_MIN(lines->shown.count, MAX_OTHER_ROWS); i++) {
        uint32_t index = lines->shown.items[i].row;
        const struct trc_row *row = &ranking->tally->rows.items[index];
        trc_page_raw(out, NULL, "{");
        trc_page_text(out, "name",
                      trc_road_name(ranking->road, trc_tally_key(ranking->tally, index)->name),
                      TRC_PAGE_NAME_SIZE);
        trc_page_whole(out, "count", row->gauge ? row->gauge->count : row->summary.count);
        if (row->gauge) {
            trc_page_real(out, "min", trc_plot_number_of(&row->gauge->min));
            trc_page_real(out, "mean", trc_gauge_mean(row->gauge));
            trc_page_real(out, "max", trc_plot_number_of(&row->gauge->max));
            trc_page_real(out, "last", trc_plot_number_of(&row->gauge->last));
        }
        trc_buffer_append_string(out, "}");
    }
    trc_buffer_append_string(out, "]}");
}

void trc_page_add_timers(struct trc_buffer *out, struct trc_survey *survey)
{
    TRC_AUTO(trc_ranking_free)
    struct trc_ranking ranking = {
        .road = survey->road, .tally = &survey->tally, .sort = TRC_FIGURE_SELF};
    out->failed |= !trc_ranking_make(&ranking, SIZE_MAX);
    trc_page_whole(out, "timer_count", survey->roster.by_self.count);
    add_sums(out, &ranking);
    add_names(out, survey);
    add_listed_timers(out, survey);
    add_other_rows(out, &ranking, TRC_KIND_INSTANT, "instants");
    add_other_rows(out, &ranking, TRC_KIND_COUNTER, "counters");
}
