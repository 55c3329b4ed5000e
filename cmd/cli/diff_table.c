/* `trc diff` for people: on a terminal, and in Markdown. */
#include "cmd/cli/diff_print.h"
#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/stats_print.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum column {
    NAME,
    BASE,
    NEW,
    CHANGE,
    INTERVAL,
    VERDICT,
    FIRST_OTHER,
};

enum {
    DEEPEST_INDENT = 24,
    /* A C++ name can take kilobytes, and a pull request's comment holds 65,536 characters. */
    LONGEST_MARKDOWN_NAME = 120,
};

constexpr int MOST_TIMES = 100000; /* a growth from 0 is infinite */

const char *const trc_verdict_names[] = {
    [TRC_VERDICT_SAME] = "same",     [TRC_VERDICT_NOISE] = "noise", [TRC_VERDICT_SLOWER] = "slower",
    [TRC_VERDICT_FASTER] = "faster", [TRC_VERDICT_CAME] = "came",   [TRC_VERDICT_WENT] = "went"};

/* The figures whose changes follow the verdict, and what a narrow screen gives up first. */
static const struct {
    enum trc_figure figure;
    unsigned drop_order;
} others[] = {
    {TRC_FIGURE_SELF, 1}, {TRC_FIGURE_TOTAL, 2}, {TRC_FIGURE_COUNT, 3}, {TRC_FIGURE_MEAN, 4},
    {TRC_FIGURE_P50, 6},  {TRC_FIGURE_P90, 7},   {TRC_FIGURE_P99, 5},
};

enum {
    COLUMNS = FIRST_OTHER + TRC_COUNT_OF(others)
};

static bool is_shown(const struct trc_comparison *comparison, size_t column)
{
    return column >= FIRST_OTHER ? others[column - FIRST_OTHER].figure != comparison->figure
                                 : column != INTERVAL || trc_comparison_has_repeats(comparison);
}

static struct trc_table_column column_at(size_t column)
{
    static const struct trc_table_column first[] = {
        [NAME] = {"span", false, true, 0},         [BASE] = {"base", true, false, 0},
        [NEW] = {"new", true, false, 0},           [CHANGE] = {"change", true, false, 0},
        [INTERVAL] = {"interval", true, false, 1}, [VERDICT] = {"verdict", false, false, 0}};
    if (column < FIRST_OTHER)
        return first[column];
    return (struct trc_table_column){trc_figures[others[column - FIRST_OTHER].figure].name, true,
                                     false, others[column - FIRST_OTHER].drop_order};
}

static __attribute__((format(printf, 1, 2))) struct trc_phrase phrase_of(const char *format, ...)
{
    struct trc_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

static struct trc_phrase percent_phrase(double fraction)
{
    if (fraction == 0)
        return phrase_of("0");
    if (fraction < 9)
        return phrase_of("%+.1f%%", 100 * fraction);
    return fraction + 1 < MOST_TIMES ? phrase_of("%.0fx", fraction + 1)
                                     : phrase_of(">%dx", MOST_TIMES);
}

static struct trc_phrase other_phrase(const struct trc_comparison *comparison,
                                      const struct trc_change *change, enum trc_figure figure)
{
    __int128 base = (__int128)trc_change_figure(comparison, change, TRC_BASE, figure);
    __int128 growth = (__int128)trc_change_figure(comparison, change, TRC_NEW, figure) - base;
    __int128 size = TRC_MAX(growth, -growth);
    if (trc_figure_adds_up(figure) && growth)
        return phrase_of("%c%s", growth < 0 ? '-' : '+',
                         (trc_figures[figure].is_time ? trc_duration_phrase(size)
                                                      : trc_count_phrase((uint64_t)size))
                             .text);
    if (change->verdict >= TRC_VERDICT_CAME || change == &comparison->whole || (!base && growth))
        return phrase_of("%s", trc_figure_adds_up(figure) ? "0" : "-");
    return percent_phrase(growth ? (double)growth / (double)base : 0);
}

static struct trc_phrase cell_of(const struct trc_comparison *comparison,
                                 const struct trc_change *change, size_t column)
{
    enum trc_side side = column == BASE ? TRC_BASE : TRC_NEW;
    switch (column) {
    case BASE:
    case NEW:
        return change->sides[side].runs ? trc_duration_phrase((__int128)trc_change_figure(
                                              comparison, change, side, comparison->figure))
                                        : phrase_of("-");
    case CHANGE:
        return change->verdict >= TRC_VERDICT_CAME ? phrase_of("-")
                                                   : percent_phrase(change->fraction);
    case INTERVAL:
        return change->has_interval ? phrase_of("%s..%s", percent_phrase(change->low).text,
                                                percent_phrase(change->high).text)
                                    : phrase_of("-");
    case VERDICT:
        return phrase_of("%s", change->fails ? "FAILS" : trc_verdict_names[change->verdict]);
    default:
        return other_phrase(comparison, change, others[column - FIRST_OTHER].figure);
    }
}

static void append_summary(struct trc_buffer *text, const struct trc_comparison *comparison)
{
    const struct trc_change *whole = &comparison->whole;
    const uint32_t *runs = comparison->runs;
    trc_buffer_printf(text, "%s time, %" PRIu32 " run%s against %" PRIu32,
                      trc_figures[comparison->figure].name, runs[TRC_BASE],
                      runs[TRC_BASE] == 1 ? "" : "s", runs[TRC_NEW]);
    if (whole->matters)
        trc_buffer_printf(
            text, "; all timers: %s to %s, %s, %s", cell_of(comparison, whole, BASE).text,
            cell_of(comparison, whole, NEW).text, cell_of(comparison, whole, CHANGE).text,
            cell_of(comparison, whole, VERDICT).text);
    trc_buffer_append_string(text, "\n");
    if (!trc_comparison_has_repeats(comparison))
        trc_buffer_append_string(text, "single runs cannot tell a change from noise; give folders "
                                       "of repeated runs\n");
    if (comparison->undecided)
        trc_buffer_printf(
            text, "changes past the limit, but within their noise: %zu; more runs would tell\n",
            comparison->undecided);
}

/* Each sentence stands between `before` and `after`. */
static void append_shortfalls(struct trc_buffer *text,
                              const struct trc_shortfall shortfalls[TRC_SIDES], const char *before,
                              const char *after)
{
    for (enum trc_side side = 0; side < TRC_SIDES; side++) {
        const char *title = column_at(side == TRC_BASE ? BASE : NEW).title;
        if (shortfalls[side].is_incomplete)
            trc_buffer_printf(text, "%sA %s run lacks events, so its figures are too low.%s\n",
                              before, title, after);
        if (shortfalls[side].is_unfinished)
            trc_buffer_printf(text,
                              "%sA %s run did not finish, so it may look faster than it is.%s\n",
                              before, title, after);
    }
}

void trc_append_diff_table(struct trc_buffer *text, const struct trc_comparison *comparison,
                           const struct trc_shortfall shortfalls[TRC_SIDES],
                           struct trc_screen screen)
{
    struct trc_table_column columns[COLUMNS];
    TRC_AUTO(trc_table_free) struct trc_table table = {.columns = columns};
    for (size_t column = 0; column < COLUMNS; column++)
        if (is_shown(comparison, column))
            columns[table.column_count++] = column_at(column);
    TRC_EACH(line, &comparison->lines.shown) {
        const struct trc_change *change = &comparison->changes.items[line->row];
        trc_table_add_indented(&table, (size_t)2 * TRC_MIN(line->depth, DEEPEST_INDENT),
                               change->name);
        for (size_t column = BASE; column < COLUMNS; column++)
            if (is_shown(comparison, column))
                trc_table_add_string(&table, cell_of(comparison, change, column).text);
    }
    trc_table_render(&table, screen, text);
    trc_stats_finish_table(text, comparison->lines.shown.count, comparison->lines.left_out);
    append_summary(text, comparison);
    append_shortfalls(text, shortfalls, "", "");
}

static void append_markdown_row(struct trc_buffer *text, const struct trc_comparison *comparison,
                                const struct trc_line *line)
{
    const struct trc_change *change = &comparison->changes.items[line->row];
    trc_buffer_append_string(text, "| ");
    for (uint32_t depth = 0; depth < TRC_MIN(line->depth, DEEPEST_INDENT); depth++)
        trc_buffer_append_string(text, "&emsp;");
    trc_append_cut_text(text, change->name, LONGEST_MARKDOWN_NAME, trc_append_markdown_code);
    for (size_t column = BASE; column < COLUMNS; column++)
        if (is_shown(comparison, column))
            trc_buffer_printf(text, change->fails && column <= VERDICT ? " | **%s**" : " | %s",
                              cell_of(comparison, change, column).text);
    trc_buffer_append_string(text, " |\n");
}

void trc_append_diff_markdown(struct trc_buffer *text, const struct trc_comparison *comparison,
                              const struct trc_shortfall shortfalls[TRC_SIDES])
{
    for (size_t column = 0; column < COLUMNS; column++)
        if (is_shown(comparison, column))
            trc_buffer_printf(text, "| %s ", column_at(column).title);
    trc_buffer_append_string(text, "|\n");
    for (size_t column = 0; column < COLUMNS; column++)
        if (is_shown(comparison, column))
            trc_buffer_append_string(text, column_at(column).aligns_right ? "| ---: " : "| --- ");
    trc_buffer_append_string(text, "|\n");
    TRC_EACH(line, &comparison->lines.shown)
        append_markdown_row(text, comparison, line);
    trc_buffer_append_string(text, "\n");
    trc_stats_finish_table(text, comparison->lines.shown.count, comparison->lines.left_out);
    append_summary(text, comparison);
    append_shortfalls(text, shortfalls, "\n**", "**");
}
