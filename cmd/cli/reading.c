#include "cmd/cli/reading.h"

#include "cmd/analysis/frame_marks.h"
#include "cmd/cli/message.h"
#include "cmd/cli/numbers.h"

#include <unistd.h>

enum {
    MOST_FINDINGS = 10
};

bool trc_reading_start(struct trc_road *road, const struct trc_invocation *invocation,
                       struct trc_error *error)
{
    /* Progress would land in the middle of data that streams to the same terminal. */
    bool data_is_in_the_way = invocation->command->streams_text && isatty(STDOUT_FILENO);
    if (isatty(STDERR_FILENO) && !data_is_in_the_way)
        road->show_progress = trc_show_progress;
    return trc_road_open(road, &invocation->request, error) &&
           (!road->filter->frames.first || trc_road_set_frames(road, error));
}

static void report_findings(const struct trc_trace *trace, bool is_damage)
{
    size_t count = 0;
    TRC_EACH(finding, &trace->findings)
        if (finding->is_damage == is_damage && ++count <= MOST_FINDINGS)
            trc_print_message("%s", finding->message);
    if (count > MOST_FINDINGS)
        trc_print_message("and %s more like these; `trc verify` lists them all",
                          trc_count_phrase(count - MOST_FINDINGS).text);
}

static void report_losses(const struct trc_road *road)
{
    struct trc_losses losses = trc_road_losses(road);
    const struct {
        uint64_t count;
        const char *what;
    } notes[] = {
        {losses.dropped, "events that the recorder dropped"},
        {losses.missing_events, "events missing through damage"},
        {losses.unmatched_ends, "ends with no begin, which were ignored"},
        {losses.shortened, "names or values that were cut short or left out"},
        {losses.misuses, "calls that misused the recorder, and were ignored"},
    };
    for (size_t i = 0; i < TRC_COUNT_OF(notes); i++)
        if (notes[i].count)
            trc_print_message("%s: %s", notes[i].what, trc_count_phrase(notes[i].count).text);
    TRC_EACH(stream, &road->trace.streams)
        if (stream->overwritten_events) {
            trc_print_message("%s: a flight recording, whose oldest events are gone",
                              trc_stream_path(&road->trace, stream));
            break;
        }
}

static void report_selection(const struct trc_road *road)
{
    if (road->estimated_self)
        trc_print_message("the window cuts through time in which spans were left out earlier, so "
                          "the self time of the spans around them is an estimate");
    if (!trc_filter_selects(road->filter) || road->kept_span)
        return;
    if (road->from_ns > road->trace.duration_ns || road->to_ns <= 0)
        trc_print_message("the filter matches nothing: the trace lasts only %s",
                          trc_duration_phrase(road->trace.duration_ns).text);
    else if (!road->kept_anything)
        trc_print_message("the filter matches nothing");
    else if (road->filter->min_duration_ns)
        trc_print_message("the filter matches no span");
}

enum trc_exit trc_reading_finish(const struct trc_road *road)
{
    report_findings(&road->trace, false);
    report_findings(&road->trace, true);
    report_losses(road);
    report_selection(road);
    return trc_trace_is_damaged(&road->trace) ? TRC_EXIT_DAMAGED : TRC_EXIT_DONE;
}
