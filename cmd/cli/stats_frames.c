/* `trc stats --frames`, for people and for programs. */
#include "cmd/analysis/figures.h"
#include "cmd/cli/escape.h"
#include "cmd/cli/fields.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/stats_print.h"

#include <inttypes.h>
#include <stdio.h>

static const enum trc_figure frame_figures[] = {TRC_FIGURE_MEAN, TRC_FIGURE_MIN, TRC_FIGURE_P50,
                                                TRC_FIGURE_P90,  TRC_FIGURE_P99, TRC_FIGURE_MAX};

static double mean_calls(const struct trc_frames *frames, const struct trc_frame_timer *timer)
{
    return (double)timer->sums[TRC_FRAME_CALLS] / (double)frames->durations.count;
}

static void append_frame_times(struct trc_buffer *text, struct trc_frames *frames,
                               struct trc_screen screen)
{
    struct trc_table_column columns[1 + TRC_COUNT_OF(frame_figures)] = {{"frames", true, false, 0}};
    TRC_AUTO(trc_table_free)
    struct trc_table table = {.columns = columns, .column_count = TRC_COUNT_OF(columns)};
    trc_table_add_count(&table, frames->durations.count);
    for (size_t i = 0; i < TRC_COUNT_OF(frame_figures); i++) {
        columns[i + 1] =
            (struct trc_table_column){trc_figures[frame_figures[i]].name, true, false, 0};
        trc_table_add_duration(&table,
                               (__int128)trc_figure_of(&frames->durations, frame_figures[i]));
    }
    trc_table_render(&table, screen, text);
}

static void append_timers(struct trc_buffer *text, const struct trc_frames *frames, size_t top,
                          struct trc_screen screen)
{
    static const struct trc_table_column columns[] = {
        {"span, per frame", false, true, 0}, {"self", true, false, 0},  {"worst", true, false, 0},
        {"in frame", true, false, 2},        {"total", true, false, 0}, {"worst", true, false, 1},
        {"calls", true, false, 0},           {"worst", true, false, 3},
    };
    TRC_AUTO(trc_table_free)
    struct trc_table table = {.columns = columns, .column_count = TRC_COUNT_OF(columns)};
    for (size_t i = 0; i < top; i++) {
        const struct trc_frame_timer *timer = &frames->timers.items[i];
        struct trc_phrase number;
        trc_table_add_text(&table, trc_road_name(frames->road, timer->name));
        trc_table_add_duration(&table, trc_frames_mean(frames, timer->sums[TRC_FRAME_SELF]));
        trc_table_add_duration(&table, timer->worst[TRC_FRAME_SELF]);
        snprintf(number.text, sizeof number.text, "%" PRIu64, timer->worst_frame);
        trc_table_add_string(&table, number.text);
        trc_table_add_duration(&table, trc_frames_mean(frames, timer->sums[TRC_FRAME_TOTAL]));
        trc_table_add_duration(&table, timer->worst[TRC_FRAME_TOTAL]);
        snprintf(number.text, sizeof number.text, "%.2f", mean_calls(frames, timer));
        trc_table_add_string(&table, number.text);
        trc_table_add_count(&table, timer->worst[TRC_FRAME_CALLS]);
    }
    trc_table_render(&table, screen, text);
    trc_stats_finish_table(text, top, frames->timers.count - top);
}

static void append_slowest(struct trc_buffer *text, const struct trc_frames *frames,
                           struct trc_screen screen)
{
    static const struct trc_table_column columns[] = {
        {"slow frame", true, false, 0},    {"time", true, false, 0},
        {"what grew", false, true, 0},     {"self", true, false, 0},
        {"over its mean", true, false, 0},
    };
    TRC_AUTO(trc_table_free)
    struct trc_table table = {.columns = columns, .column_count = TRC_COUNT_OF(columns)};
    TRC_EACH(frame, &frames->slowest) {
        struct trc_phrase number;
        snprintf(number.text, sizeof number.text, "%" PRIu64, frame->number);
        trc_table_add_string(&table, number.text);
        trc_table_add_duration(&table, frame->duration_ns);
        TRC_EACH(growth, &frame->grown) {
            while (table.next_column < 2)
                trc_table_add_string(&table, "");
            trc_table_add_text(&table, trc_road_name(frames->road, growth->name));
            trc_table_add_duration(&table, growth->self_ns);
            trc_table_add_duration(&table, growth->self_ns - growth->mean_ns);
        }
        for (size_t column = 2; !frame->grown.count && column < table.column_count; column++)
            trc_table_add_string(&table, "-");
    }
    trc_table_render(&table, screen, text);
}

void trc_append_frames_table(struct trc_buffer *text, struct trc_frames *frames, size_t top,
                             struct trc_screen screen)
{
    append_frame_times(text, frames, screen);
    if (top) {
        trc_buffer_append_string(text, "\n");
        append_timers(text, frames, top, screen);
    }
    trc_buffer_append_string(text, "\n");
    append_slowest(text, frames, screen);
}

/* These two add their keys even with nothing to show, since CSV has them all on every line. */
static void add_frame_times(struct trc_fields *fields, struct trc_frames *frames, bool is_present)
{
    trc_fields_add_whole(fields, "count", is_present, frames->durations.count);
    trc_fields_add_whole(fields, "first", is_present, frames->first);
    trc_fields_add_whole(fields, "last", is_present, frames->last);
    for (size_t i = 0; i < TRC_COUNT_OF(frame_figures); i++)
        trc_fields_add_whole(fields, trc_figures[frame_figures[i]].key, is_present,
                             trc_figure_of(&frames->durations, frame_figures[i]));
}

static void add_timer(struct trc_fields *fields, const struct trc_frames *frames,
                      const struct trc_frame_timer *shown)
{
    static const struct trc_frame_timer none;
    const struct trc_frame_timer *timer = shown ? shown : &none;
    trc_fields_add_text(fields, "name",
                        shown ? trc_road_name(frames->road, timer->name) : trc_text_of(""));
    trc_fields_add_whole(fields, "self_mean_ns", shown,
                         trc_frames_mean(frames, timer->sums[TRC_FRAME_SELF]));
    trc_fields_add_whole(fields, "self_worst_ns", shown, timer->worst[TRC_FRAME_SELF]);
    trc_fields_add_whole(fields, "worst_frame", shown, timer->worst_frame);
    trc_fields_add_whole(fields, "total_mean_ns", shown,
                         trc_frames_mean(frames, timer->sums[TRC_FRAME_TOTAL]));
    trc_fields_add_whole(fields, "total_worst_ns", shown, timer->worst[TRC_FRAME_TOTAL]);
    trc_fields_add_value(
        fields, "calls_mean", shown,
        (struct trc_value){.type = TRC_TYPE_DOUBLE, .real = mean_calls(frames, timer)});
    trc_fields_add_whole(fields, "calls_worst", shown, timer->worst[TRC_FRAME_CALLS]);
}

static void append_slow_frame_json(struct trc_buffer *text, const struct trc_road *road,
                                   const struct trc_slow_frame *frame)
{
    trc_buffer_printf(text,
                      "{\"frame\": %" PRIu64 ", \"start_ns\": %" PRId64
                      ", \"duration_ns\": %" PRId64 ", \"grew\": [",
                      frame->number, frame->start_ns, frame->duration_ns);
    TRC_EACH(growth, &frame->grown) {
        trc_buffer_append_string(text,
                                 growth == frame->grown.items ? "{\"name\": " : ", {\"name\": ");
        trc_append_json_string(text, trc_road_name(road, growth->name));
        trc_buffer_printf(text, ", \"self_ns\": %" PRIu64 ", \"self_mean_ns\": %" PRIu64 "}",
                          growth->self_ns, growth->mean_ns);
    }
    trc_buffer_append_string(text, "]}");
}

void trc_append_frames_json(struct trc_buffer *text, struct trc_frames *frames, size_t top)
{
    struct trc_fields fields = {};
    add_frame_times(&fields, frames, true);
    trc_buffer_append_string(text, "{\"frames\": ");
    trc_append_json_object(text, &fields);
    trc_buffer_append_string(text, ",\n \"spans\": [");
    for (size_t i = 0; i < top; i++) {
        fields.count = 0;
        add_timer(&fields, frames, &frames->timers.items[i]);
        trc_buffer_append_string(text, i ? ",\n  " : "\n  ");
        trc_append_json_object(text, &fields);
    }
    trc_buffer_append_string(text, "],\n \"slowest\": [");
    TRC_EACH(frame, &frames->slowest) {
        trc_buffer_append_string(text, frame == frames->slowest.items ? "\n  " : ",\n  ");
        append_slow_frame_json(text, frames->road, frame);
    }
    trc_buffer_append_string(text, "],\n");
    trc_stats_finish_json(text, frames->road);
}

/* With no timer, it is the line about the frames themselves. */
static void list_csv_fields(struct trc_fields *fields, struct trc_frames *frames,
                            const struct trc_frame_timer *timer)
{
    fields->count = 0;
    add_timer(fields, frames, timer);
    add_frame_times(fields, frames, !timer);
}

void trc_append_frames_csv(struct trc_buffer *text, struct trc_frames *frames, size_t top)
{
    struct trc_fields fields;
    list_csv_fields(&fields, frames, NULL);
    trc_append_csv_header(text, &fields);
    trc_append_csv_row(text, "frames", &fields);
    for (size_t i = 0; i < top; i++) {
        list_csv_fields(&fields, frames, &frames->timers.items[i]);
        trc_append_csv_row(text, "span", &fields);
    }
}
