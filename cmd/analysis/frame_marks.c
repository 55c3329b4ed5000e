#include "cmd/analysis/frame_marks.h"

#include <inttypes.h>
#include <pthread.h>

struct search {
    struct trc_frame_marks *marks;
    const struct trc_trace *trace;
    uint32_t name;
    pthread_mutex_t mutex;
};

static bool add_mark(struct search *search, const struct trc_recording *recording,
                     struct trc_frame_mark mark, struct trc_error *error)
{
    if (search->marks->all.count && recording->process != search->marks->process)
        return trc_fail(error, "several processes have frames; choose one with --process");
    search->marks->process = recording->process;
    /* Frame 1 begins with the recording, unless a window has cut that moment off. */
    bool needs_start = mark.number == 1 && recording->header.start_ns == 0;
    struct trc_frame_mark start = {0, recording->offset_ns};
    return ((!needs_start || trc_array_push(&search->marks->all, start)) &&
            trc_array_push(&search->marks->all, mark)) ||
           trc_out_of_memory(error);
}

static bool take_marks(void *context, const struct trc_block *block, struct trc_job *,
                       struct trc_error *error)
{
    struct search *search = context;
    const struct trc_trace *trace = search->trace;
    const struct trc_recording *recording =
        &trace->recordings.items[trace->streams.items[block->stream].recording];
    uint32_t name = search->name;
    TRC_EACH(span, &block->spans) {
        if (span->name != name || span->kind != TRC_KIND_INSTANT || !span->first_value)
            continue;
        const struct trc_value *number = &block->values.items[span->first_value];
        if (number->type != TRC_TYPE_UNSIGNED || !number->bits)
            continue;
        pthread_mutex_lock(&search->mutex);
        bool is_added = add_mark(search, recording,
                                 (struct trc_frame_mark){number->bits, span->begin_ns}, error);
        pthread_mutex_unlock(&search->mutex);
        if (!is_added)
            return false;
    }
    return true;
}

static bool add_closing_marks(struct search *search, const struct trc_road *road,
                              struct trc_error *error)
{
    TRC_EACH(recording, &road->trace.recordings) {
        struct trc_frame_mark mark = {recording->end.closing_frame,
                                      recording->offset_ns + recording->end.end_ns};
        if (mark.number && trc_filter_keeps_process(road->filter, recording) &&
            !add_mark(search, recording, mark, error))
            return false;
    }
    return true;
}

/* The user's filter could hide the marking thread, rename the marks or redact their numbers. */
static bool search_unfiltered(struct search *search, struct trc_road *road, struct trc_error *error)
{
    struct trc_filter by_process = {.processes = road->filter->processes};
    struct trc_sink sink = {search,
                            take_marks,
                            .wants_key = "number",
                            .waits_for_ends = true,
                            .wants_only_marks = true,
                            .needs_no_turns = true};
    return trc_road_run_with(road, &by_process, &sink, error);
}

static int compare_marks(const void *left, const void *right)
{
    const struct trc_frame_mark *a = left, *b = right;
    return a->number != b->number ? TRC_COMPARE(a->number, b->number)
                                  : TRC_COMPARE(a->time_ns, b->time_ns);
}

static bool is_sorted(const struct trc_frame_marks *marks)
{
    for (size_t i = 1; i < marks->all.count; i++)
        if (compare_marks(&marks->all.items[i - 1], &marks->all.items[i]) > 0)
            return false;
    return true;
}

/* Slices that overlap repeat marks, and threads that race can take numbers out of time order. */
static void put_in_order(struct trc_frame_marks *marks)
{
    if (!is_sorted(marks))
        trc_array_sort(&marks->all, compare_marks);
    struct trc_frame_mark *items = marks->all.items;
    size_t kept = 1;
    for (size_t i = 1; i < marks->all.count; i++) {
        struct trc_frame_mark last = items[kept - 1];
        if (items[i].number != last.number)
            items[kept++] =
                (struct trc_frame_mark){items[i].number, TRC_MAX(items[i].time_ns, last.time_ns)};
    }
    marks->all.count = kept;
}

bool trc_frame_marks_find(struct trc_frame_marks *marks, struct trc_road *road,
                          struct trc_error *error)
{
    struct search search = {marks, &road->trace,
                            trc_intern_find(&road->trace.names, trc_text_of(TRC_FRAME_NAME)),
                            .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!trc_summaries_refuse(road, "frames", error) ||
        (search.name != TRC_NONE && !search_unfiltered(&search, road, error)) ||
        !add_closing_marks(&search, road, error))
        return false;
    if (!marks->all.count)
        return trc_fail(error, "there are no frames; a program ends each one with TRC_FRAME()");
    put_in_order(marks);
    return true;
}

static bool find_frame(const struct trc_frame_marks *marks, uint64_t number, size_t *index,
                       struct trc_error *error)
{
    uint64_t first = 0, last = 0;
    for (*index = 1; *index < marks->all.count; ++*index) {
        if (!trc_frame_ends_at(marks, *index))
            continue;
        last = marks->all.items[*index].number;
        first = first ? first : last;
        if (last == number)
            return true;
    }
    if (!first)
        return trc_fail(error, "there is no frame %" PRIu64 ", nor any other whole frame", number);
    return trc_fail(
        error, "there is no frame %" PRIu64 "; the trace has frames %" PRIu64 "..%" PRIu64 "%s",
        number, first, last, first < number && number < last ? ", with gaps" : "");
}

bool trc_road_set_frames(struct trc_road *road, struct trc_error *error)
{
    TRC_AUTO(trc_frame_marks_free) struct trc_frame_marks marks = {};
    size_t first, last;
    if (!trc_frame_marks_find(&marks, road, error) ||
        !find_frame(&marks, road->filter->frames.first, &first, error) ||
        !find_frame(&marks, road->filter->frames.last, &last, error))
        return false;
    /* Frames of no length put several marks at the window's end, and the first ends its time. */
    while (last > first && !trc_frame_duration_ns(&marks, last))
        last--;
    road->closing_mark.process = marks.process;
    road->closing_mark.frame = marks.all.items[last].number;
    return trc_road_set_window(road, marks.all.items[first - 1].time_ns,
                               marks.all.items[last].time_ns, error);
}

void trc_frame_marks_free(struct trc_frame_marks *marks)
{
    trc_array_free(&marks->all);
}
