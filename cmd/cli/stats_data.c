/* `trc stats` for programs. A row is a list of named fields, which JSON and CSV both print. */
#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/stats_print.h"

#include <inttypes.h>

struct field {
    const char *key;
    enum {
        ABSENT, /* not for this kind of row: no key in JSON, and an empty cell in CSV */
        NOTHING,
        WHOLE,
        VALUE,
    } form;
    unsigned __int128 whole;
    struct trc_value value;
};

struct fields {
    struct field items[32];
    size_t count;
};

static const char *const kind_names[] = {"span", "instant", "counter"};

static void add_whole(struct fields *fields, const char *key, bool is_present,
                      unsigned __int128 whole)
{
    fields->items[fields->count++] = (struct field){key, is_present ? WHOLE : ABSENT, whole, {0}};
}

static void add_value(struct fields *fields, const char *key, bool is_present,
                      struct trc_value value)
{
    fields->items[fields->count++] = (struct field){key, is_present ? VALUE : ABSENT, 0, value};
}

static void add_text(struct fields *fields, const char *key, struct trc_text text)
{
    add_value(fields, key, true,
              (struct trc_value){
                  .type = TRC_TYPE_STRING, .text = text.bytes, .size = (uint32_t)text.size});
}

static void add_nothing(struct fields *fields, const char *key)
{
    fields->items[fields->count++] = (struct field){.key = key, .form = NOTHING};
}

static void add_group(struct fields *fields, const struct trc_ranking *ranking, uint32_t group)
{
    static const struct trc_stream no_stream = {.thread.name = {"", 0}};
    const struct trc_trace *trace = &ranking->road->trace;
    enum trc_grouping grouping = ranking->tally->options.grouping;
    if (grouping == TRC_BY_ARG && group == TRC_NONE)
        add_nothing(fields, "arg");
    else if (grouping == TRC_BY_ARG)
        add_value(fields, "arg", true, trc_tally_arg(ranking->tally, group));
    if (grouping != TRC_BY_THREAD && grouping != TRC_BY_PROCESS)
        return;
    bool is_thread = grouping == TRC_BY_THREAD && group != TRC_NONE;
    const struct trc_stream *stream = is_thread ? &trace->streams.items[group] : &no_stream;
    uint32_t recording = is_thread || group == TRC_NONE ? stream->recording : group;
    add_text(fields, "process", trc_text_of(trace->recordings.items[recording].header.name));
    add_whole(fields, "pid", true, trace->recordings.items[recording].header.pid);
    if (grouping == TRC_BY_THREAD) {
        add_text(fields, "thread", stream->thread.name);
        add_whole(fields, "tid", true, stream->thread.tid);
    }
}

static void add_figures(struct fields *fields, struct trc_row *row, enum trc_kind kind)
{
    static const struct trc_gauge no_gauge;
    const struct trc_gauge *gauge = row->gauge ? row->gauge : &no_gauge;
    bool is_counter = row->gauge;
    add_whole(fields, "count", true, is_counter ? gauge->count : row->summary.count);
    for (enum trc_figure figure = TRC_FIGURE_COUNT + 1; figure < TRC_FIGURES; figure++)
        add_whole(fields, trc_figures[figure].key, kind == TRC_KIND_SPAN,
                  trc_figure_of(&row->summary, figure));
    add_value(fields, "min", is_counter, gauge->min);
    add_value(fields, "max", is_counter, gauge->max);
    add_value(fields, "mean", is_counter,
              (struct trc_value){.type = TRC_TYPE_DOUBLE,
                                 .real = is_counter ? trc_gauge_mean(gauge) : 0});
    add_value(fields, "last", is_counter, gauge->last);
}

/* With no line, it lists the keys alone. */
static void list_fields(struct fields *fields, const struct trc_ranking *ranking,
                        enum trc_kind kind, const struct trc_line *line)
{
    const struct trc_row_key *key = line ? trc_tally_key(ranking->tally, line->row) : NULL;
    fields->count = 0;
    add_text(fields, "name", key ? trc_road_name(ranking->road, key->name) : trc_text_of(""));
    add_group(fields, ranking, key ? key->group : TRC_NONE);
    if (ranking->tally->options.as_tree) {
        bool is_node = line && kind == TRC_KIND_SPAN;
        add_whole(fields, "id", is_node,
                  is_node ? (size_t)(line - ranking->kinds[kind].shown.items) : 0);
        if (is_node && line->parent == TRC_NONE)
            add_nothing(fields, "parent");
        else
            add_whole(fields, "parent", is_node, is_node ? line->parent : 0);
        add_whole(fields, "depth", is_node, is_node ? line->depth : 0);
    }
    add_figures(fields, line ? &ranking->tally->rows.items[line->row] : &(struct trc_row){0}, kind);
}

static bool drain_if_large(struct trc_output *output, struct trc_buffer *text,
                           struct trc_error *error)
{
    return text->count < 256 << 10 || trc_output_drain(output, text, error);
}

static void append_json_object(struct trc_buffer *text, const struct fields *fields)
{
    for (const struct field *field = fields->items; field < fields->items + fields->count;
         field++) {
        if (field->form == ABSENT)
            continue;
        trc_buffer_append_string(text, field == fields->items ? "{\"" : ", \"");
        trc_buffer_append_string(text, field->key);
        trc_buffer_append_string(text, "\": ");
        if (field->form == WHOLE)
            trc_append_wide(text, field->whole);
        else if (field->form == VALUE)
            trc_append_json_value(text, &field->value);
        else
            trc_buffer_append_string(text, "null");
    }
    trc_buffer_append_string(text, "}");
}

bool trc_stats_print_json(const struct trc_ranking *ranking, struct trc_output *output,
                          struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {0};
    struct fields fields;
    for (enum trc_kind kind = TRC_KIND_SPAN; kind <= TRC_KIND_COUNTER; kind++) {
        trc_buffer_printf(&text, "%s\"%ss\": [", kind == TRC_KIND_SPAN ? "{" : " ",
                          kind_names[kind]);
        TRC_EACH(line, &ranking->kinds[kind].shown) {
            trc_buffer_append_string(&text,
                                     line == ranking->kinds[kind].shown.items ? "\n  " : ",\n  ");
            list_fields(&fields, ranking, kind, line);
            append_json_object(&text, &fields);
            if (!drain_if_large(output, &text, error))
                return false;
        }
        trc_buffer_append_string(&text, "],\n");
    }
    const struct trc_road *road = ranking->road;
    struct trc_losses losses = trc_road_losses(road);
    trc_buffer_printf(&text,
                      " \"duration_ns\": %" PRId64 ", \"lost\": %" PRIu64
                      ", \"unmatched_ends\": %" PRIu64 ", \"shortened\": %" PRIu64
                      ", \"damaged\": %s}\n",
                      trc_road_end_ns(road) - trc_road_start_ns(road),
                      losses.dropped + losses.missing_events, losses.unmatched_ends,
                      losses.shortened, trc_trace_is_damaged(&road->trace) ? "true" : "false");
    return trc_output_drain(output, &text, error);
}

static void append_csv_cell(struct trc_buffer *text, const struct field *field)
{
    trc_buffer_append_string(text, ",");
    if (field->form == WHOLE)
        trc_append_wide(text, field->whole);
    else if (field->form == VALUE && field->value.type == TRC_TYPE_STRING)
        trc_append_csv_field(text, trc_value_text(&field->value));
    else if (field->form == VALUE)
        trc_append_terminal_value(text, &field->value);
}

bool trc_stats_print_csv(const struct trc_ranking *ranking, struct trc_output *output,
                         struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {0};
    struct fields fields;
    list_fields(&fields, ranking, TRC_KIND_SPAN, NULL);
    trc_buffer_append_string(&text, "kind");
    for (size_t i = 0; i < fields.count; i++)
        trc_buffer_printf(&text, ",%s", fields.items[i].key);
    trc_buffer_append_string(&text, "\n");
    for (enum trc_kind kind = TRC_KIND_SPAN; kind <= TRC_KIND_COUNTER; kind++)
        TRC_EACH(line, &ranking->kinds[kind].shown) {
            list_fields(&fields, ranking, kind, line);
            trc_buffer_append_string(&text, kind_names[kind]);
            for (size_t i = 0; i < fields.count; i++)
                append_csv_cell(&text, &fields.items[i]);
            trc_buffer_append_string(&text, "\n");
            if (!drain_if_large(output, &text, error))
                return false;
        }
    return trc_output_drain(output, &text, error);
}
