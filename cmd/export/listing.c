#include "cmd/export/listing.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/spellings.h"
#include "cmd/cli/table.h"
#include "cmd/export/line_merge.h"

#include <time.h>

enum {
    NS_PER_SECOND = 1000000000,
    FULL_RUN_SIZE = 4 << 20,
    MAX_INDENTED_DEPTH = 32, /* or deep recursion would make the output quadratic */
    MAX_ALIGNED_LABEL_WIDTH = 48,
};

struct worker {
    struct trc_buffer run;
    time_t date_seconds; /* of the last wall-clock time, which the next one most often shares */
    char date[32], zone[8];
    char apart[64]; /* keeps two workers' counts out of one cache line */
};

struct listing {
    const struct trc_road *road;
    struct trc_spellings names;
    bool with_wall_clock;
    TRC_ARRAY(struct trc_buffer) labels; /* by stream: the part of a line that names the thread */
    size_t seconds_width;
    TRC_ARRAY(struct worker) workers;
    struct trc_line_merge merge;
};

struct event {
    const struct trc_block *block;
    const struct trc_span *span;
    int64_t time_ns;
    bool is_end;
};

/* By the anchor of the event's own recording, so that other inputs make no difference. */
static int64_t wall_ns_of(const struct listing *listing, struct event event)
{
    const struct trc_trace *trace = &listing->road->trace;
    const struct trc_recording *recording =
        &trace->recordings.items[trace->streams.items[event.block->stream].recording];
    return (int64_t)((uint64_t)recording->header.wall_ns +
                     (uint64_t)(event.time_ns - recording->offset_ns));
}

static void append_label(struct trc_buffer *line, const struct listing *listing, struct event event)
{
    uint32_t stream = event.block->holds_activities ? event.span->owner : event.block->stream;
    const struct trc_buffer *label = &listing->labels.items[stream];
    trc_buffer_append(line, label->items, label->count);
}

static bool shows_values(struct event event)
{
    return event.span->first_value && (!event.is_end || event.block->holds_activities);
}

static void append_json_line(struct trc_buffer *line, const struct listing *listing,
                             struct event event)
{
    static const char *const kinds[] = {
        [TRC_KIND_SPAN] = "begin", [TRC_KIND_INSTANT] = "instant", [TRC_KIND_COUNTER] = "counter"};
    const struct trc_span *span = event.span;
    trc_buffer_append_string(line, "{\"time_ns\":");
    trc_append_signed(line, event.time_ns);
    if (listing->with_wall_clock) {
        trc_buffer_append_string(line, ",\"wall_ns\":");
        trc_append_signed(line, wall_ns_of(listing, event));
    }
    append_label(line, listing, event);
    bool is_activity = event.block->holds_activities;
    trc_buffer_append_string(line, is_activity    ? "activity"
                                   : event.is_end ? "end"
                                                  : kinds[span->kind]);
    trc_buffer_append_string(line, "\",\"name\":");
    trc_append_name(line, &listing->names, span->name);
    trc_buffer_append_string(line, ",\"depth\":");
    trc_append_unsigned(line, span->depth);
    if (is_activity) {
        trc_buffer_append_string(line, ",\"begin_ns\":");
        trc_append_signed(line, span->begin_ns);
    }
    if (event.is_end && span->flags & TRC_SPAN_PARTIAL)
        trc_buffer_append_string(line, ",\"partial\":true");
    if (shows_values(event) && span->kind == TRC_KIND_COUNTER) {
        trc_buffer_append_string(line, ",\"value\":");
        trc_append_json_value(line, &event.block->values.items[span->first_value]);
    } else if (shows_values(event)) {
        trc_buffer_append_string(line, ",\"args\":");
        trc_append_metadata(line, &listing->names, event.block, span);
    }
    trc_buffer_append_string(line, "}\n");
}

static void append_seconds(struct trc_buffer *line, uint64_t ns, size_t seconds_width)
{
    uint8_t text[2 * TRC_NUMBER_ROOM];
    uint8_t *point = trc_put_unsigned(text, ns / NS_PER_SECOND);
    *point = '.';
    trc_append_spaces(line, seconds_width - TRC_MIN(seconds_width, (size_t)(point - text)));
    trc_buffer_append(line, text, (size_t)(trc_put_digits(point + 1, ns, 9) - text));
}

static void append_date(struct trc_buffer *line, struct worker *worker, int64_t wall_ns)
{
    int64_t fraction_ns = (wall_ns % NS_PER_SECOND + NS_PER_SECOND) % NS_PER_SECOND;
    time_t seconds = wall_ns / NS_PER_SECOND - (wall_ns % NS_PER_SECOND < 0);
    struct tm local;
    if ((!*worker->date || seconds != worker->date_seconds) && localtime_r(&seconds, &local)) {
        worker->date_seconds = seconds;
        strftime(worker->date, sizeof worker->date, "%F %T.", &local);
        strftime(worker->zone, sizeof worker->zone, " %z", &local);
    }
    uint8_t digits[TRC_NUMBER_ROOM];
    trc_buffer_append_string(line, worker->date);
    trc_buffer_append(line, digits,
                      (size_t)(trc_put_digits(digits, (uint64_t)fraction_ns, 9) - digits));
    trc_buffer_append_string(line, worker->zone);
}

static void append_indentation(struct trc_buffer *line, uint32_t depth)
{
    trc_append_spaces(line, 2 * (size_t)TRC_MIN(depth, MAX_INDENTED_DEPTH));
    if (depth > MAX_INDENTED_DEPTH) {
        trc_buffer_append_string(line, "[");
        trc_append_unsigned(line, depth);
        trc_buffer_append_string(line, "] ");
    }
}

static void append_readable_line(struct worker *worker, const struct listing *listing,
                                 struct event event)
{
    static const char *const marks[] = {
        [TRC_KIND_SPAN] = "> ", [TRC_KIND_INSTANT] = "* ", [TRC_KIND_COUNTER] = "# "};
    const struct trc_span *span = event.span;
    struct trc_buffer *line = &worker->run;
    if (listing->with_wall_clock)
        append_date(line, worker, wall_ns_of(listing, event));
    else
        append_seconds(line, (uint64_t)event.time_ns, listing->seconds_width);
    append_label(line, listing, event);
    append_indentation(line, span->depth);
    const char *end_mark = event.block->holds_activities ? "~ " : "< ";
    trc_buffer_append(line, event.is_end ? end_mark : marks[span->kind], 2);
    trc_append_name(line, &listing->names, span->name);
    if (event.is_end) {
        trc_buffer_append_string(line, " ");
        trc_buffer_append_string(line, trc_duration_phrase(span->end_ns - span->begin_ns).text);
        if (span->flags & TRC_SPAN_PARTIAL)
            trc_buffer_append_string(line, " (partial)");
    }
    if (shows_values(event) && span->kind == TRC_KIND_COUNTER) {
        trc_buffer_append_string(line, " = ");
        trc_append_terminal_value(line, &event.block->values.items[span->first_value]);
    } else if (shows_values(event)) {
        trc_append_metadata(line, &listing->names, event.block, span);
    }
    trc_buffer_append_string(line, "\n");
}

/* The job has no more lines before `rest_ns`. */
static bool hand_in(struct listing *listing, uint32_t stream, int64_t rest_ns, struct trc_job *job,
                    struct trc_error *error)
{
    int64_t next_job_ns = trc_road_job_start_ns(listing->road, job->number + 1);
    struct trc_buffer *run = &listing->workers.items[job->worker].run;
    return (job->has_turn || trc_job_wait_turn(job)) &&
           trc_line_merge_add(&listing->merge, stream, run, error) &&
           trc_line_merge_write_before(&listing->merge, TRC_MIN(rest_ns, next_job_ns), error);
}

static bool take_block(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error)
{
    struct listing *listing = context;
    struct trc_buffer *run = &listing->workers.items[job->worker].run;
    for (size_t i = 0; i < block->events.count; i++) {
        uint32_t code = block->events.items[i];
        struct event event = {block, &block->spans.items[trc_event_span(code)],
                              block->times_ns.items[i], trc_event_is_end(code)};
        if (event.span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        size_t mark = trc_line_start(run);
        if (listing->names.is_json)
            append_json_line(run, listing, event);
        else
            append_readable_line(&listing->workers.items[job->worker], listing, event);
        trc_line_end(run, mark, event.time_ns);
        if (run->count >= FULL_RUN_SIZE &&
            !hand_in(listing, block->stream, event.time_ns, job, error))
            return false;
    }
    return hand_in(listing, block->stream, INT64_MAX, job, error);
}

static void make_json_label(struct trc_buffer *label, const struct trc_header *process,
                            const struct trc_thread *thread)
{
    if (process->rank_plus_one)
        trc_buffer_printf(label, ",\"rank\":%u", process->rank_plus_one - 1);
    trc_buffer_printf(label, ",\"pid\":%u,\"tid\":%u,\"thread\":", process->pid, thread->tid);
    trc_append_json_string(label, thread->name);
    trc_buffer_append_string(label, ",\"event\":\"");
}

static void make_readable_label(struct trc_buffer *label, const struct trc_header *process,
                                const struct trc_thread *thread)
{
    trc_buffer_append_string(label, "  ");
    if (process->rank_plus_one)
        trc_buffer_printf(label, "rank %u ", process->rank_plus_one - 1);
    trc_append_terminal_text(label, trc_text_of(process->name));
    trc_buffer_printf(label, "[%u]/", process->pid);
    trc_append_terminal_text(label, thread->name);
    trc_buffer_printf(label, "[%u]  ", thread->tid);
}

static size_t label_width(const struct trc_buffer *label)
{
    return trc_display_width((struct trc_text){(const char *)label->items, label->count});
}

static void align_labels(struct listing *listing)
{
    size_t widest = 0;
    for (size_t i = 0; i < listing->labels.count; i++)
        if (!listing->road->trace.streams.items[i].thread.holds_activities)
            widest = TRC_MAX(widest, label_width(&listing->labels.items[i]));
    widest = TRC_MIN(widest, MAX_ALIGNED_LABEL_WIDTH);
    TRC_EACH(label, &listing->labels)
        trc_append_spaces(label, widest - TRC_MIN(widest, label_width(label)));
}

static bool make_labels(struct listing *listing)
{
    const struct trc_trace *trace = &listing->road->trace;
    if (!trc_array_resize(&listing->labels, trace->streams.count))
        return false;
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        const struct trc_stream *stream = &trace->streams.items[i];
        if (trc_road_keeps_stream(listing->road, i))
            (listing->names.is_json ? make_json_label : make_readable_label)(
                &listing->labels.items[i], &trace->recordings.items[stream->recording].header,
                &stream->thread);
    }
    if (!listing->names.is_json)
        align_labels(listing);
    TRC_EACH(label, &listing->labels)
        if (label->failed)
            return false;
    return true;
}

static void free_listing(struct listing *listing)
{
    trc_spellings_free(&listing->names);
    TRC_EACH(label, &listing->labels)
        trc_buffer_free(label);
    trc_array_free(&listing->labels);
    TRC_EACH(worker, &listing->workers)
        trc_buffer_free(&worker->run);
    trc_array_free(&listing->workers);
    trc_line_merge_free(&listing->merge);
}

bool trc_list_events(struct trc_road *road, struct trc_listing_style style,
                     struct trc_output *output, struct trc_error *error)
{
    TRC_AUTO(free_listing)
    struct listing listing = {
        .road = road, .with_wall_clock = style.with_wall_clock, .merge.output = output};
    if (!trc_spellings_prepare(&listing.names, &road->trace.names, style.as_json) ||
        !make_labels(&listing) || !trc_array_resize(&listing.workers, road->workers))
        return trc_out_of_memory(error);
    for (int64_t seconds = trc_road_end_ns(road) / NS_PER_SECOND; seconds; seconds /= 10)
        listing.seconds_width++;
    struct trc_sink sink = {
        .context = &listing, .take = take_block, .wants_all_metadata = true, .in_time_order = true};
    return trc_road_run(road, &sink, error) &&
           trc_line_merge_write_before(&listing.merge, INT64_MAX, error);
}
