/* `trc stats` for people. */
#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/stats_print.h"
#include "cmd/cli/table.h"

#include <inttypes.h>
#include <math.h>

enum {
    DEEPEST_INDENT = 24,
    METER_WIDTH = 20, /* with its part of the room that the names take */
    MOST_METERS_IN_A_TABLE = 12,
};

/* What follows the share, and what a narrow screen gives up first. */
static const struct {
    enum trc_figure figure;
    unsigned drop_order;
} figure_columns[] = {
    {TRC_FIGURE_COUNT, 0}, {TRC_FIGURE_MEAN, 2}, {TRC_FIGURE_STDDEV, 9},
    {TRC_FIGURE_MIN, 8},   {TRC_FIGURE_P50, 6},  {TRC_FIGURE_P90, 7},
    {TRC_FIGURE_P99, 4},   {TRC_FIGURE_MAX, 3},  {TRC_FIGURE_PARTIAL, 1},
};

struct printer {
    const struct trc_ranking *ranking;
    struct trc_table_column columns[TRC_MAX_TABLE_COLUMNS];
    struct trc_screen screen;
    struct trc_table table;
    struct trc_buffer cell;
    struct trc_buffer text;
    struct trc_output *output;
    struct trc_error *error;
    bool has_marks; /* of a large overhead */
};

static void printer_free(struct printer *printer)
{
    trc_table_free(&printer->table);
    trc_buffer_free(&printer->cell);
    trc_buffer_free(&printer->text);
}

static void add_column(struct printer *printer, const char *title, bool is_text,
                       unsigned drop_order)
{
    printer->columns[printer->table.column_count++] =
        (struct trc_table_column){title, !is_text, is_text && *title, drop_order};
}

static void start_table(struct printer *printer, const char *title)
{
    const struct trc_tally_options *options = &printer->ranking->tally->options;
    const char *group_titles[] = {NULL, "thread", "process", options->key, "rank"};
    trc_table_free(&printer->table);
    printer->table = (struct trc_table){.columns = printer->columns};
    add_column(printer, title, true, 0);
    if (options->grouping != TRC_BY_NAME)
        add_column(printer, group_titles[options->grouping], true, 0);
}

static void add_cell(struct printer *printer, size_t indent)
{
    printer->text.failed |= printer->cell.failed;
    trc_table_add_indented(&printer->table, indent,
                           (struct trc_text){(char *)printer->cell.items, printer->cell.count});
    printer->cell.count = 0;
}

static void append_id(struct trc_buffer *cell, uint32_t id)
{
    trc_buffer_append_string(cell, " (");
    trc_append_unsigned(cell, id);
    trc_buffer_append_string(cell, ")");
}

static void append_group(struct trc_buffer *cell, const struct trc_ranking *ranking, uint32_t group)
{
    const struct trc_trace *trace = &ranking->road->trace;
    enum trc_grouping grouping = ranking->tally->options.grouping;
    if (grouping == TRC_BY_THREAD) {
        const struct trc_thread *thread = &trace->streams.items[group].thread;
        trc_buffer_append(cell, thread->name.bytes, thread->name.size);
        append_id(cell, thread->tid);
    } else if (grouping == TRC_BY_PROCESS) {
        const struct trc_header *header = &trace->recordings.items[group].header;
        trc_buffer_append_string(cell, header->name);
        append_id(cell, header->pid);
    } else if (group == TRC_NONE) {
        trc_buffer_append_string(cell, "-");
    } else if (grouping == TRC_BY_RANK) {
        trc_append_unsigned(cell, group);
    } else {
        struct trc_value value = trc_tally_arg(ranking->tally, group);
        trc_append_terminal_value(cell, &value);
    }
}

static struct trc_row *start_row(struct printer *printer, const struct trc_line *line)
{
    const struct trc_ranking *ranking = printer->ranking;
    const struct trc_row_key *key = trc_tally_key(ranking->tally, line->row);
    struct trc_text name = trc_road_name(ranking->road, key->name);
    if (line->depth > DEEPEST_INDENT)
        trc_buffer_printf(&printer->cell, "[%" PRIu32 "] ", line->depth + 1);
    trc_buffer_append(&printer->cell, name.bytes, name.size);
    add_cell(printer, (size_t)2 * TRC_MIN(line->depth, DEEPEST_INDENT));
    if (ranking->tally->options.grouping != TRC_BY_NAME) {
        append_group(&printer->cell, ranking, key->group);
        add_cell(printer, 0);
    }
    return &ranking->tally->rows.items[line->row];
}

static void add_figure(struct printer *printer, struct trc_row *row, enum trc_figure figure)
{
    unsigned __int128 value = trc_figure_of(&row->summary, figure);
    if (trc_figures[figure].is_time)
        trc_table_add_duration(&printer->table, (__int128)value);
    else if (value || figure != TRC_FIGURE_PARTIAL)
        trc_table_add_count(&printer->table, (uint64_t)value);
    else
        trc_table_add_string(&printer->table, "");
}

static uint64_t calls_of_roots(const struct trc_tally *tally)
{
    uint64_t calls = 0;
    for (uint32_t row = 0; row < tally->rows.count; row++)
        if (trc_tally_key(tally, row)->parent == TRC_NONE)
            calls += tally->rows.items[row].summary.count;
    return calls;
}

static void fill_spans(struct printer *printer, const struct trc_lines *lines)
{
    const struct trc_ranking *ranking = printer->ranking;
    bool as_tree = ranking->tally->options.as_tree, has_partial = false;
    enum trc_figure main = as_tree ? TRC_FIGURE_TOTAL : TRC_FIGURE_SELF;
    enum trc_figure other = as_tree ? TRC_FIGURE_SELF : TRC_FIGURE_TOTAL;
    TRC_EACH(line, &lines->shown) {
        trc_ranking_prefetch(ranking, lines, line);
        has_partial |= ranking->tally->rows.items[line->row].summary.partial != 0;
        printer->has_marks |= trc_tally_has_large_overhead(ranking->tally, line->row);
    }
    uint64_t calls = ranking->tally->is_inverted ? calls_of_roots(ranking->tally) : 0;
    size_t figure_count = TRC_COUNT_OF(figure_columns) - !has_partial;
    add_column(printer, trc_figures[main].name, false, 0);
    add_column(printer, "share", false, 0);
    add_column(printer, "", true, 3);
    if (calls)
        add_column(printer, "of calls", false, 0);
    add_column(printer, trc_figures[other].name, false, 0);
    for (size_t i = 0; i < figure_count; i++)
        add_column(printer, trc_figures[figure_columns[i].figure].name, false,
                   figure_columns[i].figure == ranking->sort ? 0 : figure_columns[i].drop_order);
    if (printer->has_marks)
        add_column(printer, "", false, 0);
    TRC_EACH(line, &lines->shown) {
        trc_ranking_prefetch(ranking, lines, line);
        struct trc_row *row = start_row(printer, line);
        double share = ranking->whole_ns
                           ? (double)trc_figure_of(&row->summary, main) / (double)ranking->whole_ns
                           : 0;
        add_figure(printer, row, main);
        trc_table_add_percent(&printer->table, share);
        trc_table_add_bar(&printer->table, share);
        if (calls)
            trc_table_add_percent(&printer->table, (double)row->summary.count / (double)calls);
        add_figure(printer, row, other);
        for (size_t i = 0; i < figure_count; i++)
            add_figure(printer, row, figure_columns[i].figure);
        if (printer->has_marks)
            trc_table_add_string(&printer->table,
                                 trc_tally_has_large_overhead(ranking->tally, line->row) ? "*"
                                                                                         : "");
    }
}

/* A meter, or else a ratio of two. */
struct meter_cell {
    size_t column;
    const struct trc_meter_ratio *ratio;
};

static void add_meter_cell(struct printer *printer, const struct trc_meter_sums *sums,
                           struct meter_cell cell)
{
    const struct trc_meter_columns *columns = &printer->ranking->tally->meters;
    double quotient = 0;
    if (cell.ratio ? !trc_meter_ratio_of(sums, columns, cell.ratio, &quotient)
                   : !trc_meter_sums_have(sums, cell.column)) {
        trc_table_add_string(&printer->table, "-");
    } else if (cell.ratio) {
        trc_buffer_printf(&printer->cell, cell.ratio->is_share ? "%.2f%%" : "%.2f",
                          cell.ratio->is_share ? 100 * quotient : quotient);
        add_cell(printer, 0);
    } else {
        const struct trc_meter_column *column = &columns->items[cell.column];
        unsigned __int128 sum = sums->values.items[cell.column];
        uint64_t narrow = (uint64_t)TRC_MIN(sum, UINT64_MAX);
        struct trc_phrase phrase = column->is_time    ? trc_duration_phrase((__int128)sum)
                                   : column->is_level ? trc_size_phrase(narrow)
                                                      : trc_count_phrase(narrow);
        trc_table_add_string(&printer->table, phrase.text);
    }
}

/* The last row stays in `text`, which so shows that a table came before. */
static bool render(struct printer *printer)
{
    if (printer->text.count)
        trc_buffer_append_string(&printer->text, "\n");
    return trc_table_print(&printer->table, printer->screen, &printer->text, printer->output,
                           printer->error);
}

static const char *title_of(const struct trc_meter_columns *columns, struct meter_cell cell)
{
    return cell.ratio ? cell.ratio->name : columns->items[cell.column].name;
}

static bool render_meter_table(struct printer *printer, const struct meter_cell *cells,
                               size_t count)
{
    const struct trc_tally *tally = printer->ranking->tally;
    start_table(printer, "span");
    add_column(printer, "metered", false, 0);
    for (size_t i = 0; i < count; i++)
        add_column(printer, title_of(&tally->meters, cells[i]), false, 0);
    TRC_EACH(line, &printer->ranking->kinds[TRC_KIND_SPAN].shown) {
        const struct trc_meter_sums *sums = trc_tally_meter_sums(tally, line->row);
        start_row(printer, line);
        trc_table_add_count(&printer->table, sums->metered);
        for (size_t i = 0; i < count; i++)
            add_meter_cell(printer, sums, cells[i]);
    }
    return render(printer);
}

/* In tables of their own, a few to each, so that a narrow screen drops none of them. */
static bool render_meters(struct printer *printer)
{
    const struct trc_meter_columns *columns = &printer->ranking->tally->meters;
    struct meter_cell cells[TRC_MOST_METER_COLUMNS + TRC_METER_RATIOS];
    size_t count = 0;
    for (size_t column = 0; column < columns->count; column++)
        cells[count++] = (struct meter_cell){column, NULL};
    for (size_t i = 0; i < TRC_METER_RATIOS; i++)
        if (trc_meter_columns_give(columns, &trc_meter_ratios[i]))
            cells[count++] = (struct meter_cell){0, &trc_meter_ratios[i]};
    size_t fitting =
        printer->screen.width ? printer->screen.width / METER_WIDTH : MOST_METERS_IN_A_TABLE;
    fitting = TRC_MIN(TRC_MAX(fitting, 1), MOST_METERS_IN_A_TABLE);
    for (size_t first = 0; first < count; first += fitting)
        if (!render_meter_table(printer, cells + first, TRC_MIN(fitting, count - first)))
            return false;
    return true;
}

static void append_overhead(struct printer *printer)
{
    trc_buffer_printf(&printer->text, "recording took about %s, not subtracted",
                      trc_duration_phrase((__int128)printer->ranking->overhead_ns).text);
    if (printer->has_marks)
        trc_buffer_printf(&printer->text, "; * over %d%% of the row's time",
                          TRC_LARGE_OVERHEAD_PERCENT);
    trc_buffer_append_string(&printer->text, "\n");
}

static void explain_waits(struct printer *printer, const struct trc_lines *lines)
{
    const struct trc_ranking *ranking = printer->ranking;
    uint32_t wait = trc_intern_find(&ranking->road->trace.names, trc_text_of(TRC_WAIT_NAME));
    TRC_EACH(line, &lines->shown)
        if (wait != TRC_NONE && trc_tally_key(ranking->tally, line->row)->name == wait) {
            trc_buffer_append_string(&printer->text, TRC_WAIT_NAME
                                     " is time that threads waited for the recorder to catch up\n");
            return;
        }
}

static void fill_instants(struct printer *printer, const struct trc_lines *lines)
{
    add_column(printer, "count", false, 0);
    TRC_EACH(line, &lines->shown)
        trc_table_add_count(&printer->table, start_row(printer, line)->summary.count);
}

static void add_number(struct printer *printer, struct trc_value value)
{
    bool is_negative = value.type == TRC_TYPE_SIGNED && value.integer < 0;
    if (value.type != TRC_TYPE_DOUBLE)
        trc_buffer_printf(&printer->cell, "%s%s", is_negative ? "-" : "",
                          trc_count_phrase(is_negative ? -value.bits : value.bits).text);
    else if (fabs(value.real) >= 1000 && fabs(value.real) < 1e15)
        trc_buffer_printf(&printer->cell, "%s%s", value.real < 0 ? "-" : "",
                          trc_count_phrase((uint64_t)round(fabs(value.real))).text);
    else
        trc_buffer_printf(&printer->cell, "%.4g", value.real);
    add_cell(printer, 0);
}

static void fill_counters(struct printer *printer, const struct trc_lines *lines)
{
    static const char *const titles[] = {"count", "min", "mean", "max", "last"};
    for (size_t i = 0; i < TRC_COUNT_OF(titles); i++)
        add_column(printer, titles[i], false, i == 0);
    TRC_EACH(line, &lines->shown) {
        const struct trc_gauge *gauge = start_row(printer, line)->gauge;
        trc_table_add_count(&printer->table, gauge->count);
        add_number(printer, gauge->min);
        add_number(printer,
                   (struct trc_value){.type = TRC_TYPE_DOUBLE, .real = trc_gauge_mean(gauge)});
        add_number(printer, gauge->max);
        add_number(printer, gauge->last);
    }
}

static const struct {
    const char *title;
    void (*fill)(struct printer *printer, const struct trc_lines *lines);
} sections[] = {
    [TRC_KIND_SPAN] = {"span", fill_spans},
    [TRC_KIND_INSTANT] = {"instant", fill_instants},
    [TRC_KIND_COUNTER] = {"counter", fill_counters},
};

void trc_stats_finish_table(struct trc_buffer *text, size_t shown, size_t left_out)
{
    if (left_out)
        trc_buffer_printf(text, "and %s more; --top %zu shows all\n",
                          trc_count_phrase(left_out).text, shown + left_out);
}

bool trc_stats_print_table(const struct trc_ranking *ranking, struct trc_output *output,
                           struct trc_error *error)
{
    TRC_AUTO(printer_free)
    struct printer printer = {.ranking = ranking,
                              .screen = trc_screen_of(output->descriptor),
                              .output = output,
                              .error = error};
    for (size_t kind = 0; kind < TRC_COUNT_OF(sections); kind++) {
        const struct trc_lines *lines = &ranking->kinds[kind];
        if (!lines->shown.count)
            continue;
        start_table(&printer, sections[kind].title);
        sections[kind].fill(&printer, lines);
        if (!render(&printer))
            return false;
        trc_stats_finish_table(&printer.text, lines->shown.count, lines->left_out);
        if (kind != TRC_KIND_SPAN)
            continue;
        if (ranking->overhead_ns)
            append_overhead(&printer);
        explain_waits(&printer, lines);
        if (!render_meters(&printer))
            return false;
    }
    if (!printer.text.count)
        trc_buffer_append_string(&printer.text, "no events\n");
    return trc_output_drain(output, &printer.text, error);
}
