/* `trc stats` for programs. */
#include "cmd/cli/escape.h"
#include "cmd/cli/fields.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/reading.h"
#include "cmd/cli/stats_print.h"

#include <inttypes.h>

static const char *const kind_names[] = {"span", "instant", "counter"};

static void add_group(struct trc_fields *fields, const struct trc_ranking *ranking, uint32_t group)
{
    static const struct trc_stream no_stream = {.thread.name = {"", 0}};
    const struct trc_trace *trace = &ranking->road->trace;
    enum trc_grouping grouping = ranking->tally->options.grouping;
    if (grouping == TRC_BY_ARG && group == TRC_NONE)
        trc_fields_add_nothing(fields, "arg");
    else if (grouping == TRC_BY_ARG)
        trc_fields_add_value(fields, "arg", true, trc_tally_arg(ranking->tally, group));
    else if (grouping == TRC_BY_RANK)
        trc_fields_add_rank(fields, "rank", group + 1);
    if (grouping != TRC_BY_THREAD && grouping != TRC_BY_PROCESS)
        return;
    bool is_thread = grouping == TRC_BY_THREAD && group != TRC_NONE;
    const struct trc_stream *stream = is_thread ? &trace->streams.items[group] : &no_stream;
    uint32_t recording = is_thread || group == TRC_NONE ? stream->recording : group;
    trc_fields_add_text(fields, "process",
                        trc_text_of(trace->recordings.items[recording].header.name));
    trc_fields_add_whole(fields, "pid", true, trace->recordings.items[recording].header.pid);
    if (grouping == TRC_BY_THREAD) {
        trc_fields_add_text(fields, "thread", stream->thread.name);
        trc_fields_add_whole(fields, "tid", true, stream->thread.tid);
    }
}

static void add_figures(struct trc_fields *fields, struct trc_row *row, enum trc_kind kind)
{
    static const struct trc_gauge no_gauge;
    const struct trc_gauge *gauge = row->gauge ? row->gauge : &no_gauge;
    bool is_counter = row->gauge;
    trc_fields_add_whole(fields, "count", true, trc_row_count(row));
    for (enum trc_figure figure = TRC_FIGURE_COUNT + 1; figure < TRC_FIGURES; figure++)
        trc_fields_add_whole(fields, trc_figures[figure].key, kind == TRC_KIND_SPAN,
                             trc_figure_of(&row->summary, figure));
    trc_fields_add_value(fields, "min", is_counter, gauge->min);
    trc_fields_add_value(fields, "max", is_counter, gauge->max);
    trc_fields_add_value(fields, "mean", is_counter,
                         (struct trc_value){.type = TRC_TYPE_DOUBLE,
                                            .real = is_counter ? trc_gauge_mean(gauge) : 0});
    trc_fields_add_value(fields, "last", is_counter, gauge->last);
}

static void add_meters(struct trc_fields *fields, const struct trc_meter_columns *columns,
                       const struct trc_meter_sums *sums, bool is_span)
{
    trc_fields_add_whole(fields, "metered", is_span, sums->metered);
    trc_fields_add_whole(fields, "scaled", sums->scaled, sums->scaled);
    for (size_t i = 0; i < columns->count; i++) {
        bool is_present = trc_meter_sums_have(sums, i);
        trc_fields_add_whole(fields, columns->items[i].name, is_present,
                             is_present ? sums->values.items[i] : 0);
    }
    for (size_t i = 0; i < TRC_METER_RATIOS; i++) {
        const struct trc_meter_ratio *ratio = &trc_meter_ratios[i];
        struct trc_value value = {.type = TRC_TYPE_DOUBLE};
        bool is_present = trc_meter_ratio_of(sums, columns, ratio, &value.real);
        if (trc_meter_columns_give(columns, ratio))
            trc_fields_add_value(fields, ratio->name, is_present, value);
    }
}

static void add_costs(struct trc_fields *fields, const struct trc_ranking *ranking,
                      const struct trc_line *span_line)
{
    static const struct trc_meter_sums no_readings;
    const struct trc_tally *tally = ranking->tally;
    unsigned __int128 overhead_ns =
        span_line ? trc_tally_row_overhead_ns(tally, span_line->row) : 0;
    if (ranking->overhead_ns)
        trc_fields_add_whole(fields, "overhead_ns", overhead_ns, overhead_ns);
    if (tally->meters.count)
        add_meters(fields, &tally->meters,
                   span_line ? trc_tally_meter_sums(tally, span_line->row) : &no_readings,
                   span_line);
}

/* With no line, it lists the keys alone. */
static void list_fields(struct trc_fields *fields, const struct trc_ranking *ranking,
                        enum trc_kind kind, const struct trc_line *line)
{
    const struct trc_row_key *key = line ? trc_tally_key(ranking->tally, line->row) : NULL;
    if (line)
        trc_ranking_prefetch(ranking, &ranking->kinds[kind], line);
    fields->count = 0;
    trc_fields_add_text(fields, "name",
                        key ? trc_road_name(ranking->road, key->name) : trc_text_of(""));
    add_group(fields, ranking, key ? key->group : TRC_NONE);
    if (ranking->tally->options.as_tree) {
        bool is_node = line && kind == TRC_KIND_SPAN;
        trc_fields_add_whole(fields, "id", is_node,
                             is_node ? (size_t)(line - ranking->kinds[kind].shown.items) : 0);
        if (is_node && line->parent == TRC_NONE)
            trc_fields_add_nothing(fields, "parent");
        else
            trc_fields_add_whole(fields, "parent", is_node, is_node ? line->parent : 0);
        trc_fields_add_whole(fields, "depth", is_node, is_node ? line->depth : 0);
    }
    add_figures(fields, line ? &ranking->tally->rows.items[line->row] : &(struct trc_row){}, kind);
    add_costs(fields, ranking, kind == TRC_KIND_SPAN ? line : NULL);
}

static void append_unavailable_meters(struct trc_buffer *text, const struct trc_road *road)
{
    TRC_AUTO(trc_intern_free) struct trc_intern names = {};
    text->failed |= !trc_list_unavailable_meters(&names, road);
    TRC_EACH(name, &names.keys) {
        trc_buffer_append_string(text,
                                 name == names.keys.items ? " \"unavailable_meters\": [" : ", ");
        trc_append_json_string(text, *name);
    }
    if (names.keys.count)
        trc_buffer_append_string(text, "],");
}

void trc_stats_finish_json(struct trc_buffer *text, const struct trc_road *road)
{
    struct trc_losses losses = trc_road_losses(road);
    struct trc_shortfall shortfall = trc_reading_shortfall(road);
    trc_buffer_printf(
        text,
        " \"duration_ns\": %" PRId64 ", \"lost\": %" PRIu64 ", \"unmatched_ends\": %" PRIu64
        ", \"shortened\": %" PRIu64 ", \"misuses\": %" PRIu64 ",\n",
        trc_road_end_ns(road) - trc_road_start_ns(road), losses.dropped + losses.missing_events,
        losses.unmatched_ends, losses.shortened, losses.misuses);
    trc_buffer_printf(text, " \"damaged\": %s, \"incomplete\": %s, \"unfinished\": %s}\n",
                      trc_trace_is_damaged(&road->trace) ? "true" : "false",
                      shortfall.is_incomplete ? "true" : "false",
                      shortfall.is_unfinished ? "true" : "false");
}

bool trc_stats_print_json(const struct trc_ranking *ranking, struct trc_output *output,
                          struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    struct trc_fields fields;
    for (enum trc_kind kind = TRC_KIND_SPAN; kind <= TRC_KIND_COUNTER; kind++) {
        trc_buffer_printf(&text, "%s\"%ss\": [", kind == TRC_KIND_SPAN ? "{" : " ",
                          kind_names[kind]);
        TRC_EACH(line, &ranking->kinds[kind].shown) {
            trc_buffer_append_string(&text,
                                     line == ranking->kinds[kind].shown.items ? "\n  " : ",\n  ");
            list_fields(&fields, ranking, kind, line);
            trc_append_json_object(&text, &fields);
            if (!trc_output_drain_if_large(output, &text, error))
                return false;
        }
        trc_buffer_append_string(&text, "],\n");
    }
    if (ranking->overhead_ns) {
        trc_buffer_append_string(&text, " \"overhead_ns\": ");
        trc_append_wide(&text, ranking->overhead_ns);
        trc_buffer_append_string(&text, ",");
    }
    append_unavailable_meters(&text, ranking->road);
    trc_stats_finish_json(&text, ranking->road);
    return trc_output_drain(output, &text, error);
}

bool trc_stats_print_csv(const struct trc_ranking *ranking, struct trc_output *output,
                         struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    struct trc_fields fields;
    list_fields(&fields, ranking, TRC_KIND_SPAN, NULL);
    trc_append_csv_header(&text, &fields);
    for (enum trc_kind kind = TRC_KIND_SPAN; kind <= TRC_KIND_COUNTER; kind++)
        TRC_EACH(line, &ranking->kinds[kind].shown) {
            list_fields(&fields, ranking, kind, line);
            trc_append_csv_row(&text, kind_names[kind], &fields);
            if (!trc_output_drain_if_large(output, &text, error))
                return false;
        }
    return trc_output_drain(output, &text, error);
}
