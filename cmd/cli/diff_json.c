/* `trc diff` for programs. */
#include "cmd/cli/diff_print.h"
#include "cmd/cli/escape.h"
#include "cmd/cli/fields.h"

#include <inttypes.h>
#include <math.h>

static void append_side(struct trc_buffer *text, const struct trc_comparison *comparison,
                        const struct trc_change *change, enum trc_side side)
{
    struct trc_fields fields = {.count = 0};
    trc_buffer_append_string(text, side == TRC_BASE ? ", \"base\": " : ", \"new\": ");
    trc_fields_add_whole(&fields, "runs", true, change->sides[side].runs);
    for (enum trc_figure figure = 0; figure < TRC_FIGURES; figure++)
        trc_fields_add_whole(&fields, trc_figures[figure].key,
                             change != &comparison->whole || figure <= TRC_FIGURE_SELF,
                             trc_change_figure(comparison, change, side, figure));
    if (change->sides[side].runs)
        trc_append_json_object(text, &fields);
    else
        trc_buffer_append_string(text, "null");
}

static void append_fraction(struct trc_buffer *text, const char *key, bool is_known,
                            double fraction)
{
    trc_buffer_printf(text, ", \"%s\": ", key);
    if (is_known && isfinite(fraction))
        trc_append_json_double(text, fraction);
    else
        trc_buffer_append_string(text, "null");
}

/* All of an object but its opening brace and its name. */
static void append_change(struct trc_buffer *text, const struct trc_comparison *comparison,
                          const struct trc_change *change)
{
    trc_buffer_printf(text, "\"verdict\": \"%s\", \"matters\": %s, \"fails\": %s",
                      trc_verdict_names[change->verdict], change->matters ? "true" : "false",
                      change->fails ? "true" : "false");
    append_fraction(text, "change", change->verdict < TRC_VERDICT_CAME, change->fraction);
    append_fraction(text, "low", change->has_interval, change->low);
    append_fraction(text, "high", change->has_interval, change->high);
    for (enum trc_side side = 0; side < TRC_SIDES; side++)
        append_side(text, comparison, change, side);
    trc_buffer_append_string(text, "}");
}

static void append_line(struct trc_buffer *text, const struct trc_comparison *comparison,
                        const struct trc_line *line)
{
    size_t id = (size_t)(line - comparison->lines.shown.items);
    trc_buffer_append_string(text, id ? ",\n  {\"name\": " : "\n  {\"name\": ");
    trc_append_json_string(text, comparison->changes.items[line->row].name);
    if (comparison->as_tree) {
        trc_buffer_printf(text, ", \"id\": %zu, \"depth\": %" PRIu32, id, line->depth);
        if (line->parent == TRC_NONE)
            trc_buffer_append_string(text, ", \"parent\": null");
        else
            trc_buffer_printf(text, ", \"parent\": %" PRIu32, line->parent);
    }
    trc_buffer_append_string(text, ", ");
    append_change(text, comparison, &comparison->changes.items[line->row]);
}

void trc_append_diff_json(struct trc_buffer *text, const struct trc_comparison *comparison,
                          const struct trc_shortfall shortfalls[TRC_SIDES])
{
    trc_buffer_append_string(text, "{\"spans\": [");
    TRC_EACH(line, &comparison->lines.shown)
        append_line(text, comparison, line);
    trc_buffer_append_string(text, "],\n");
    if (comparison->whole.matters) {
        trc_buffer_append_string(text, " \"whole\": {");
        append_change(text, comparison, &comparison->whole);
        trc_buffer_append_string(text, ",\n");
    }
    trc_buffer_printf(text,
                      " \"figure\": \"%s\", \"base_runs\": %" PRIu32 ", \"new_runs\": %" PRIu32
                      ", \"failures\": %zu, \"undecided\": %zu,\n",
                      trc_figures[comparison->figure].key, comparison->runs[TRC_BASE],
                      comparison->runs[TRC_NEW], comparison->failures, comparison->undecided);
    const struct trc_shortfall *base = &shortfalls[TRC_BASE], *new = &shortfalls[TRC_NEW];
    trc_buffer_printf(
        text, " \"incomplete\": %s, \"base_unfinished\": %s, \"new_unfinished\": %s}\n",
        base->is_incomplete || new->is_incomplete ? "true" : "false",
        base->is_unfinished ? "true" : "false", new->is_unfinished ? "true" : "false");
}
