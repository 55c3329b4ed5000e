/* The lanes and the counters' plots. */
#include "cmd/report/data.h"
#include "cmd/report/json.h"

enum {
    MAX_POINTS = 8000, /* in all plots together */
    LABEL_SIZE = 64,
    DIGIT_BITS = 6,
    LAST_DIGIT = (1 << DIGIT_BITS) - 1,
};

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void add_process(struct trc_buffer *out, const struct trc_trace *trace, uint32_t recording)
{
    const struct trc_header *header = &trace->recordings.items[recording].header;
    trc_page_text(out, "process", trc_text_of(header->name), LABEL_SIZE);
    trc_page_whole(out, "pid", header->pid);
    if (header->rank_plus_one)
        trc_page_whole(out, "rank", header->rank_plus_one - 1);
}

static void add_plot(struct trc_buffer *out, const struct trc_plots *plots,
                     const struct trc_plot *plot, uint32_t step)
{
    trc_page_raw(out, NULL, "{");
    trc_page_text(out, "name", trc_road_name(plots->road, plot->name), TRC_PAGE_NAME_SIZE);
    add_process(out, &plots->road->trace, plot->process);
    trc_page_raw(out, "points", "[");
    for (uint32_t first = 0; first < plots->bins.count; first += step) {
        struct trc_plot_point point = {};
        for (uint32_t bin = first; bin < TRC_MIN(first + step, plots->bins.count); bin++)
            trc_plot_point_merge(&point, &plot->points[bin]);
        if (!point.is_set)
            continue;
        trc_page_raw(out, NULL, "[");
        trc_page_whole(out, NULL, point.last_order.time_ns);
        trc_page_real(out, NULL, point.last);
        if (point.min < point.max) {
            trc_page_real(out, NULL, point.min);
            trc_page_real(out, NULL, point.max);
        }
        trc_buffer_append_string(out, "]");
    }
    trc_buffer_append_string(out, "]}");
}

static size_t count_points(const struct trc_plots *plots, uint32_t step)
{
    size_t count = 0;
    TRC_EACH(plot, &plots->lists.items->all)
        for (uint32_t bin = 0; bin < plots->bins.count; bin++)
            if (plot->points[bin].is_set) {
                count++;
                bin |= step - 1;
            }
    return count;
}

void trc_page_add_plots(struct trc_buffer *out, const struct trc_survey *survey)
{
    const struct trc_plots *plots = &survey->plots;
    uint32_t step = 1;
    while (count_points(plots, step) > MAX_POINTS)
        step *= 2;
    trc_page_flag(out, "has_more_plots", plots->lists.items->has_more);
    trc_page_whole(out, "plot_bin_ns", (__int128)plots->bins.width_ns * step);
    trc_page_raw(out, "plots", "[");
    TRC_EACH(plot, &plots->lists.items->all)
        add_plot(out, plots, plot, step);
    trc_buffer_append_string(out, "]");
}

static void add_owner(struct trc_buffer *out, const struct trc_trace *trace, uint32_t index)
{
    if (index == TRC_NONE) {
        trc_page_raw(out, "kind", "\"shared\"");
        return;
    }
    const struct trc_stream *stream = &trace->streams.items[index];
    trc_page_raw(out, "kind", stream->thread.holds_activities ? "\"activities\"" : "\"thread\"");
    add_process(out, trace, trc_trace_process_of(trace, index));
    trc_page_raw(out, "order", "[");
    trc_page_whole(out, NULL, trace->recordings.items[stream->recording].header.sort_index);
    trc_page_whole(out, NULL, trc_trace_process_of(trace, index));
    trc_page_whole(out, NULL,
                   stream->thread.holds_activities ? INT32_MAX : stream->thread.sort_index);
    trc_buffer_append_string(out, "]");
    if (!stream->thread.holds_activities) {
        trc_page_text(out, "thread", stream->thread.name, LABEL_SIZE);
        trc_page_whole(out, "tid", stream->thread.tid);
    }
}

static uint64_t width_of(const struct trc_time_bins *bins, uint32_t bin)
{
    int64_t width_ns = trc_bin_start_ns(bins, bin + 1) - trc_bin_start_ns(bins, bin);
    return (uint64_t)TRC_MAX(width_ns, 1);
}

/* How busy a bin was is rounded up, so that no work looks like none. */
static void add_bins(struct trc_buffer *out, const struct trc_survey *survey, size_t lane)
{
    const struct trc_time_bins *bins = &survey->timeline.bins;
    const struct trc_timeline_cell *cells = &survey->timeline.cells.items[lane * bins->count];
    uint32_t first = 0, end = 0;
    uint64_t peak = 1;
    for (uint32_t bin = 0; bin < bins->count; bin++)
        if (cells[bin].busy_ns) {
            first = end ? first : bin;
            end = bin + 1;
            peak = TRC_MAX(peak, (cells[bin].busy_ns - 1) / width_of(bins, bin) + 1);
        }
    trc_page_whole(out, "peak", peak);
    trc_page_whole(out, "first_bin", first);
    trc_page_raw(out, "bins", "\"");
    for (uint32_t bin = first; bin < end; bin++) {
        const struct trc_timeline_cell *cell = &cells[bin];
        uint32_t timer = cell->top_ns ? survey->roster.numbers.items[cell->name] : 0;
        unsigned __int128 full_ns = (unsigned __int128)peak * width_of(bins, bin);
        size_t height =
            (size_t)(((unsigned __int128)cell->busy_ns * LAST_DIGIT + full_ns - 1) / full_ns);
        char code[] = {digits[timer >> DIGIT_BITS], digits[timer & LAST_DIGIT], digits[height]};
        trc_buffer_append(out, code, sizeof code);
    }
    trc_buffer_append_string(out, "\"");
}

static void add_lanes(struct trc_buffer *out, const struct trc_survey *survey)
{
    const struct trc_lanes *lanes = &survey->timeline.lanes;
    trc_page_whole(out, "bin_ns", survey->timeline.bins.width_ns);
    trc_page_whole(out, "sharing", lanes->sharing);
    trc_page_raw(out, "lanes", "[");
    for (size_t lane = 0; lane < lanes->all.count; lane++) {
        trc_page_raw(out, NULL, "{");
        add_owner(out, &survey->road->trace, lanes->all.items[lane].stream);
        add_bins(out, survey, lane);
        trc_buffer_append_string(out, "}");
    }
    trc_buffer_append_string(out, "]");
}

static void add_spans(struct trc_buffer *out, const struct trc_survey *survey)
{
    const struct trc_sieve *longest = &survey->timeline.longest;
    int64_t least_ns = INT64_MAX;
    size_t next = 0;
    trc_page_raw(out, "spans", "[");
    for (uint32_t lane = 0; lane < survey->timeline.lanes.all.count; lane++) {
        trc_page_raw(out, NULL, "[");
        for (int64_t last_ns = 0; next < longest->spans.count; next++) {
            const struct trc_sifted_span *span = &longest->spans.items[next];
            if (trc_timeline_lane_of(span) != lane)
                break;
            trc_page_whole(out, NULL, span->begin_ns - last_ns);
            trc_page_whole(out, NULL, span->end_ns - span->begin_ns);
            trc_page_whole(out, NULL, trc_timeline_depth_of(span));
            trc_page_whole(out, NULL, survey->roster.numbers.items[span->name]);
            last_ns = span->begin_ns;
            least_ns = TRC_MIN(least_ns, span->end_ns - span->begin_ns);
        }
        trc_buffer_append_string(out, "]");
    }
    trc_buffer_append_string(out, "]");
    trc_page_flag(out, "has_every_span", !longest->least_level);
    trc_page_whole(out, "least_ns", next ? least_ns : 0);
}

void trc_page_add_timeline(struct trc_buffer *out, struct trc_survey *survey, size_t most_size)
{
    struct trc_sieve *longest = &survey->timeline.longest;
    add_lanes(out, survey);
    size_t size = out->count;
    for (add_spans(out, survey); out->count > most_size && longest->kept; add_spans(out, survey)) {
        out->count = size;
        trc_sieve_shake(longest, longest->kept * 3 / 4);
    }
}
