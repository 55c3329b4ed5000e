#include "cmd/report/page.h"

#include "cmd/export/flamegraph.h"
#include "cmd/report/data.h"
#include "cmd/report/json.h"

enum {
    MAX_SIZE = 5000000,
    MAX_FLAME_PATHS = 1200,
    MAX_FLAME_NAME_SIZE = 150,
};

static const char html[] = {
#embed "page.html" suffix(, )
    0};

static const char styles[] = {
#embed "../export/flamegraph.css" suffix(, )
#embed "page.css" suffix(, )
    0};

/* They share one scope, and main.js starts the rest. */
static const char scripts[] = {
#embed "../export/flamegraph.js" suffix(, )
#embed "data.js" suffix(, )
#embed "words.js" suffix(, )
#embed "elements.js" suffix(, )
#embed "answer.js" suffix(, )
#embed "changes.js" suffix(, )
#embed "lanes.js" suffix(, )
#embed "painter.js" suffix(, )
#embed "timeline.js" suffix(, )
#embed "timers.js" suffix(, )
#embed "frames.js" suffix(, )
#embed "ranks.js" suffix(, )
#embed "main.js" suffix(, )
    0};

static void append_styles(struct trc_buffer *out, const struct trc_page *)
{
    trc_buffer_append_string(out, styles);
}

static void append_scripts(struct trc_buffer *out, const struct trc_page *)
{
    trc_buffer_append_string(out, scripts);
}

static void append_flame_graph(struct trc_buffer *out, const struct trc_page *page)
{
    const struct trc_survey *survey = page->survey;
    struct trc_flame_graph graph = {survey->road,
                                    &survey->tree,
                                    MAX_FLAME_PATHS,
                                    MAX_FLAME_NAME_SIZE,
                                    .colours = survey->roster.colours.items,
                                    .base_ns = page->baseline->path_ns.items};
    trc_append_flame_boxes(out, &graph);
}

/* Every other part has a limit of its own, so the timeline gets the room that they leave. */
static void append_data(struct trc_buffer *out, const struct trc_page *page)
{
    trc_buffer_append_string(out, "{");
    trc_page_add_run(out, page->survey, page->request);
    trc_page_add_timers(out, page->survey);
    if (page->baseline->path)
        trc_page_add_changes(out, page->survey, page->baseline);
    trc_page_add_frames(out, page->survey);
    trc_page_add_ranks(out, page->survey);
    trc_page_add_plots(out, page->survey);
    trc_page_add_timeline(out, page->survey, MAX_SIZE - sizeof scripts - sizeof html);
    trc_buffer_append_string(out, "}");
}

/* In the order that page.html has them. */
static const struct blank {
    const char *mark;
    void (*fill)(struct trc_buffer *out, const struct trc_page *page);
} blanks[] = {
    {"/* styles */", append_styles},
    {"<!-- flame graph -->", append_flame_graph},
    {"/* data */", append_data},
    {"/* scripts */", append_scripts},
};

void trc_append_page(struct trc_buffer *out, const struct trc_page *page)
{
    const char *rest = html;
    for (const struct blank *blank = blanks; blank < blanks + TRC_COUNT_OF(blanks); blank++) {
        const char *mark = strstr(rest, blank->mark);
        trc_buffer_append(out, rest, (size_t)(mark - rest));
        blank->fill(out, page);
        rest = mark + strlen(blank->mark);
    }
    trc_buffer_append_string(out, rest);
}
