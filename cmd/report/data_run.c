/* What was read, and how far it can be trusted. */
#include "cmd/cli/reading.h"
#include "cmd/report/data.h"
#include "cmd/report/json.h"

enum {
    MAX_PATHS = 32,
    MAX_PATH_SIZE = 4096,
    MAX_NOTE_SIZE = 1000,
};

void trc_page_add_notes(struct trc_buffer *out, const struct trc_buffer *notes)
{
    out->failed |= notes->failed;
    trc_page_raw(out, "notes", "[");
    for (size_t at = 0; at < notes->count; at += strlen((char *)notes->items + at) + 1)
        trc_page_text(out, NULL, trc_text_of((char *)notes->items + at), MAX_NOTE_SIZE);
    trc_buffer_append_string(out, "]");
}

static void add_members(struct trc_buffer *out, const struct trc_road *road)
{
    const struct trc_trace *trace = &road->trace;
    const struct trc_header *first = NULL;
    bool has_one_name = true;
    uint32_t processes = 0, summaries = 0, threads = 0;
    for (uint32_t i = 0; i < trace->recordings.count; i++) {
        const struct trc_recording *recording = &trace->recordings.items[i];
        if (!trc_road_keeps_recording(road, i))
            continue;
        first = first ? first : &recording->header;
        has_one_name &= strcmp(first->name, recording->header.name) == 0;
        processes += recording->process == i;
        summaries += recording->header.is_summary;
    }
    for (uint32_t i = 0; i < trace->streams.count; i++)
        threads += trc_road_keeps_stream(road, i) && trace->streams.items[i].identity == i &&
                   !trace->streams.items[i].thread.holds_activities;
    trc_page_text(out, "program", trc_text_of(first && has_one_name ? first->name : ""),
                  TRC_PAGE_NAME_SIZE);
    trc_page_whole(out, "process_count", processes);
    trc_page_whole(out, "summary_count", summaries);
    trc_page_whole(out, "thread_count", threads);
}

void trc_page_add_run(struct trc_buffer *out, const struct trc_survey *survey,
                      const struct trc_request *request)
{
    const struct trc_road *road = survey->road;
    trc_page_raw(out, "paths", "[");
    for (size_t i = 0; i < TRC_MIN(request->paths.count, MAX_PATHS); i++)
        trc_page_text(out, NULL, trc_text_of(request->paths.items[i]), MAX_PATH_SIZE);
    trc_buffer_append_string(out, "]");
    trc_page_whole(out, "path_count", request->paths.count);
    add_members(out, road);
    trc_page_whole(out, "wall_ms", road->trace.wall_ns / 1000000);
    trc_page_whole(out, "start_ns", trc_road_start_ns(road));
    trc_page_whole(out, "end_ns", trc_road_end_ns(road));
    trc_page_flag(out, "is_filtered", trc_filter_selects(road->filter));
    trc_page_flag(out, "is_damaged", trc_trace_is_damaged(&road->trace));
    trc_page_flag(out, "is_tree_folded", survey->is_tree_folded);
    TRC_AUTO(trc_buffer_free) struct trc_buffer notes = {};
    trc_reading_notes(&notes, road);
    trc_page_add_notes(out, &notes);
}
