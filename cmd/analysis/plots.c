#include "cmd/analysis/plots.h"

#include <math.h>

enum {
    MAX_BINS = 2048
};

bool trc_plots_start(struct trc_plots *plots, const struct trc_road *road)
{
    plots->road = road;
    plots->bins = trc_time_bins_of(road, MAX_BINS);
    return trc_array_resize(&plots->lists, road->workers);
}

void trc_plot_point_merge(struct trc_plot_point *into, const struct trc_plot_point *from)
{
    if (!from->is_set)
        return;
    struct trc_plot_point other = into->is_set ? *into : *from;
    int order = TRC_COMPARE(from->last_order.time_ns, other.last_order.time_ns);
    if (order ? order > 0 : from->last_order.place >= other.last_order.place)
        *into = *from;
    into->min = TRC_MIN(from->min, other.min);
    into->max = TRC_MAX(from->max, other.max);
}

static bool comes_before(const struct trc_road *road, struct trc_plot a, struct trc_plot b)
{
    if (a.name == b.name)
        return a.process < b.process;
    return trc_text_compare(trc_road_name(road, a.name), trc_road_name(road, b.name)) < 0;
}

/* Sets the plot's `points`, unless it is not among the first. One that has been pushed out can
 * never come back, so those that stay have all their values. */
static bool find_points(const struct trc_plots *plots, struct trc_plot_list *list,
                        struct trc_plot *plot)
{
    plot->points = NULL;
    TRC_EACH(known, &list->all)
        if (known->name == plot->name && known->process == plot->process) {
            *plot = *known;
            return true;
        }
    if (list->all.count == TRC_MAX_PLOTS) {
        list->has_more = true;
        if (!comes_before(plots->road, *plot, *trc_array_last(&list->all)))
            return true;
        free(list->all.items[--list->all.count].points);
    }
    if (!trc_array_reserve(&list->all, list->all.count + 1) ||
        !(plot->points = calloc(MAX_BINS, sizeof *plot->points)))
        return false;
    struct trc_plot *place = &list->all.items[list->all.count++];
    for (; place > list->all.items && comes_before(plots->road, *plot, place[-1]); place--)
        *place = place[-1];
    *place = *plot;
    return true;
}

/* Adding 0 makes -0 a 0, so that the extremes do not depend on which of the two came first. */
double trc_plot_number_of(const struct trc_value *value)
{
    if (value->type == TRC_TYPE_DOUBLE)
        return value->real + 0.0;
    return value->type == TRC_TYPE_SIGNED ? (double)value->integer : (double)value->bits;
}

bool trc_plots_take(struct trc_plots *plots, const struct trc_block *block,
                    const struct trc_job *job)
{
    const struct trc_trace *trace = &plots->road->trace;
    uint64_t chunk = plots->road->plan.items[job->number];
    if (!trace->chunks.items[chunk].chunk.counters)
        return true;
    struct trc_plot plot = {TRC_NONE, trc_trace_process_of(trace, block->stream), NULL};
    for (size_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        if (span->kind != TRC_KIND_COUNTER || span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        bool is_another = span->name != plot.name;
        plot.name = span->name;
        if (is_another && !find_points(plots, &plots->lists.items[job->worker], &plot))
            return false;
        double number = trc_plot_number_of(&block->values.items[span->first_value]);
        struct trc_plot_point point = {number,
                                       number,
                                       number,
                                       {span->begin_ns, chunk << 32 | i, block->stream},
                                       isfinite(number)};
        if (plot.points)
            trc_plot_point_merge(&plot.points[trc_bin_at(&plots->bins, span->begin_ns)], &point);
    }
    return true;
}

bool trc_plots_finish(struct trc_plots *plots)
{
    struct trc_plot_list *first = plots->lists.items;
    for (const struct trc_plot_list *list = first + 1; list < first + plots->lists.count; list++) {
        first->has_more |= list->has_more;
        TRC_EACH(from, &list->all) {
            struct trc_plot into = *from;
            if (!find_points(plots, first, &into))
                return false;
            for (uint32_t bin = 0; into.points && bin < plots->bins.count; bin++)
                trc_plot_point_merge(&into.points[bin], &from->points[bin]);
        }
    }
    return true;
}

void trc_plots_free(struct trc_plots *plots)
{
    TRC_EACH(list, &plots->lists) {
        TRC_EACH(plot, &list->all)
            free(plot->points);
        trc_array_free(&list->all);
    }
    trc_array_free(&plots->lists);
}
