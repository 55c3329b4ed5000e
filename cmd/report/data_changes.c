/* The rows of `trc diff --figure self`. */
#include "cmd/cli/diff_print.h"
#include "cmd/report/data.h"
#include "cmd/report/json.h"

enum {
    MAX_UNLISTED = 100 /* timers that are not in the table, since they are small or gone */
};

static void add_change(struct trc_buffer *out, const char *key,
                       const struct trc_comparison *comparison, const struct trc_change *change)
{
    static const enum trc_figure figures[] = {TRC_FIGURE_SELF, TRC_FIGURE_TOTAL, TRC_FIGURE_COUNT,
                                              TRC_FIGURE_MEAN, TRC_FIGURE_P99};
    trc_page_raw(out, key, "{");
    trc_page_raw(out, "base", "{");
    for (size_t i = 0; i < TRC_COUNT_OF(figures); i++)
        trc_page_whole(out, trc_figures[figures[i]].key,
                       (__int128)trc_change_figure(comparison, change, TRC_BASE, figures[i]));
    trc_buffer_append_string(out, "}");
    trc_page_whole(out, "self_ns",
                   (__int128)trc_change_figure(comparison, change, TRC_NEW, TRC_FIGURE_SELF));
    trc_page_text(out, "verdict", trc_text_of(trc_verdict_names[change->verdict]), SIZE_MAX);
}

void trc_page_add_changes(struct trc_buffer *out, const struct trc_survey *survey,
                          const struct trc_baseline *baseline)
{
    const struct trc_comparison *comparison = &baseline->comparison;
    size_t unlisted = 0;
    trc_page_raw(out, "comparison", "{");
    trc_page_text(out, "path", trc_text_of(baseline->path), TRC_PAGE_NAME_SIZE);
    trc_page_whole(out, "runs", comparison->runs[TRC_BASE]);
    trc_page_flag(out, "is_damaged", baseline->is_damaged);
    trc_page_flag(out, "has_paths", baseline->path_ns.count);
    trc_page_add_notes(out, &baseline->notes);
    add_change(out, "whole", comparison, &comparison->whole);
    trc_buffer_append_string(out, "}");
    trc_page_raw(out, "changes", "[");
    TRC_EACH(line, &comparison->lines.shown) {
        const struct trc_change *change = &comparison->changes.items[line->row];
        uint32_t name = trc_intern_find(&survey->road->trace.names, change->name);
        uint32_t timer = name == TRC_NONE ? TRC_UNNAMED_TIMER : survey->roster.numbers.items[name];
        if (timer >= survey->roster.listed && ++unlisted > MAX_UNLISTED)
            continue;
        add_change(out, NULL, comparison, change);
        trc_page_whole(out, "timer", timer);
        if (timer == TRC_UNNAMED_TIMER)
            trc_page_text(out, "name", change->name, TRC_PAGE_NAME_SIZE);
        trc_buffer_append_string(out, "}");
    }
    trc_buffer_append_string(out, "]}");
}
