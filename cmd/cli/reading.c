#include "cmd/cli/reading.h"

#include "cmd/analysis/frame_marks.h"
#include "cmd/cli/message.h"
#include "cmd/cli/numbers.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    MOST_FINDINGS = 10
};

#define NOTE(notes, ...) (trc_buffer_printf(notes, __VA_ARGS__), trc_buffer_append(notes, "", 1))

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

bool trc_reading_set_window(struct trc_road *road, struct trc_error *error)
{
    return road->filter->frames.first ? trc_road_set_frames(road, error)
                                      : trc_road_reset_window(road, error);
}

/* The first kept flight recording whose removed part the window reaches into, or NULL. */
static const struct trc_recording *find_overwritten(const struct trc_road *road)
{
    for (uint32_t i = 0; i < road->trace.recordings.count; i++) {
        const struct trc_recording *recording = &road->trace.recordings.items[i];
        const struct trc_header *header = &recording->header;
        if (header->whole_from_ns && header->start_ns < header->whole_from_ns &&
            road->from_ns < header->whole_from_ns + recording->offset_ns &&
            trc_road_keeps_recording(road, i))
            return recording;
    }
    return NULL;
}

static bool is_unfinished(const struct trc_road *road)
{
    for (uint32_t i = 0; i < road->trace.recordings.count; i++) {
        const struct trc_recording *recording = &road->trace.recordings.items[i];
        if (recording->end.ending != TRC_ENDING_STOPPED && trc_road_keeps_recording(road, i) &&
            recording->end.end_ns + recording->offset_ns <= road->to_ns)
            return true;
    }
    return false;
}

struct trc_shortfall trc_reading_shortfall(const struct trc_road *road)
{
    struct trc_losses losses = trc_road_losses(road);
    return (struct trc_shortfall){
        .is_incomplete = trc_trace_is_damaged(&road->trace) || losses.dropped ||
                         losses.missing_events || find_overwritten(road),
        .is_unfinished = is_unfinished(road),
    };
}

static void note_findings(struct trc_buffer *notes, const struct trc_trace *trace, bool is_damage)
{
    size_t count = 0;
    TRC_EACH(finding, &trace->findings)
        if (finding->is_damage == is_damage && ++count <= MOST_FINDINGS)
            NOTE(notes, "%s", finding->message);
    if (count > MOST_FINDINGS)
        NOTE(notes, "and %s more like these; `trc verify` lists them all",
             trc_count_phrase(count - MOST_FINDINGS).text);
}

static void note_losses(struct trc_buffer *notes, const struct trc_road *road)
{
    struct trc_losses losses = trc_road_losses(road);
    const struct {
        uint64_t count;
        const char *what;
    } kinds[] = {
        {losses.dropped, "events that the recorder dropped"},
        {losses.missing_events, "events missing through damage"},
        {losses.unmatched_ends, "ends with no begin, which were ignored"},
        {losses.shortened, "names or values that were cut short or left out"},
        {losses.misuses, "calls that misused the recorder, and were ignored"},
    };
    for (size_t i = 0; i < TRC_COUNT_OF(kinds); i++)
        if (kinds[i].count)
            NOTE(notes, "%s: %s", kinds[i].what, trc_count_phrase(kinds[i].count).text);
    const struct trc_recording *overwritten = find_overwritten(road);
    if (overwritten)
        NOTE(notes,
             "%s: a flight recording, whose oldest events are gone; it is whole --from %" PRId64
             "ms",
             road->trace.files.items[overwritten->file].path,
             (overwritten->header.whole_from_ns + overwritten->offset_ns + 999999) / 1000000);
}

static bool selects_flows_of_summary(const struct trc_road *road)
{
    const struct trc_filter *filter = road->filter;
    if (!road->selection.has_flows ||
        (!filter->include.patterns.count && !filter->exclude.patterns.count))
        return false;
    for (uint32_t i = 0; i < road->trace.recordings.count; i++)
        if (road->trace.recordings.items[i].header.is_summary && trc_road_keeps_recording(road, i))
            return true;
    return false;
}

static bool matches_a_name(const struct trc_road *road, const struct trc_globs *globs)
{
    TRC_EACH(name, &road->trace.names.keys)
        if (trc_globs_match(globs, *name))
            return true;
    return false;
}

/* The usual cause is a slip in a name or a key. */
static void note_empty_selection(struct trc_buffer *notes, const struct trc_road *road)
{
    const struct trc_globs *lists[] = {&road->filter->include, &road->filter->under};
    for (size_t i = 0; i < TRC_COUNT_OF(lists); i++)
        if (lists[i]->patterns.count && !matches_a_name(road, lists[i])) {
            NOTE(notes, "the filter matches nothing: no event has a name like \"%.200s\"",
                 lists[i]->patterns.items[0]);
            return;
        }
    for (size_t i = 0; i < road->filter->where.count; i++)
        if (road->selection.condition_keys.items[i] == TRC_NONE) {
            NOTE(notes, "the filter matches nothing: no event has the key \"%.200s\"",
                 road->filter->where.items[i].key);
            return;
        }
    NOTE(notes, "the filter matches nothing");
}

static void note_selection(struct trc_buffer *notes, const struct trc_road *road)
{
    if (road->seen & TRC_ESTIMATED_SELF)
        NOTE(notes, "the window cuts through time in which spans were left out earlier, so "
                    "the self time of the spans around them is an estimate");
    if (road->seen & TRC_ESTIMATED_TOTAL)
        NOTE(notes, "timers of a summary were given one name, and their totals added; that is too "
                    "much if one ran inside another");
    if (selects_flows_of_summary(road))
        NOTE(notes, "a summary does not know which span a flow's mark was in, so such marks are "
                    "selected by their own names; the full trace may give other counts of them");
    if (!trc_filter_selects(road->filter) || road->seen & TRC_KEPT_SPAN)
        return;
    if (road->from_ns > road->trace.duration_ns || road->to_ns <= 0)
        NOTE(notes, "the filter matches nothing: the trace lasts only %s",
             trc_duration_phrase(road->trace.duration_ns).text);
    else if (!(road->seen & TRC_KEPT_ANYTHING))
        note_empty_selection(notes, road);
    else if (road->filter->min_duration_ns)
        NOTE(notes, "the filter matches no span");
}

void trc_reading_notes(struct trc_buffer *notes, const struct trc_road *road)
{
    note_findings(notes, &road->trace, false);
    note_findings(notes, &road->trace, true);
    note_losses(notes, road);
    note_selection(notes, road);
}

enum trc_exit trc_reading_finish(const struct trc_road *road)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer notes = {};
    trc_reading_notes(&notes, road);
    for (size_t at = 0; at < notes.count; at += strlen((char *)notes.items + at) + 1)
        trc_print_message("%s", (char *)notes.items + at);
    return trc_trace_is_damaged(&road->trace) ? TRC_EXIT_DAMAGED : TRC_EXIT_DONE;
}
