#include "libtrace/history.h"

struct open_row {
    int64_t counted_until_ns;
    uint32_t row;
    bool is_outermost;
};

struct trc_track {
    struct trc_steps steps;
    size_t counted; /* how many of those */
    TRC_ARRAY(struct open_row) stack;
    int64_t time_ns; /* self time is counted up to here */
    bool is_released;
};

bool trc_history_start(struct trc_history *history, size_t frame_count)
{
    if (!trc_array_resize(&history->frames, frame_count + 1))
        return false;
    history->frames.items[0] = (struct trc_history_frame){1, 0, INT64_MAX};
    return true;
}

bool trc_history_take(struct trc_history *history, struct trc_track **track,
                      struct trc_steps *steps, uint32_t mark_label)
{
    if (!*track) {
        if (!trc_array_reserve(&history->tracks, history->tracks.count + 1) ||
            !(*track = calloc(1, sizeof **track)))
            return false;
        history->tracks.items[history->tracks.count++] = *track;
    }
    TRC_EACH(step, steps) {
        if (step->kind != TRC_STEP_INSTANT
                ? !trc_array_push(&(*track)->steps, *step)
                : step->label == mark_label && !trc_array_push(&history->marks, *step))
            return false;
    }
    history->waiting += steps->count;
    steps->count = 0;
    return true;
}

void trc_history_release(struct trc_track *track)
{
    if (track)
        track->is_released = true;
}

const struct trc_history_row *trc_history_row(const struct trc_history *history, uint32_t label)
{
    bool is_known = label < history->rows_by_label.count && history->rows_by_label.items[label];
    return is_known ? &history->rows.items[history->rows_by_label.items[label] - 1] : NULL;
}

/* TRC_NONE without memory. */
static uint32_t row_of(struct trc_history *history, uint32_t label)
{
    if (trc_history_row(history, label))
        return history->rows_by_label.items[label] - 1;
    size_t label_count = TRC_MAX(history->rows_by_label.count, (size_t)label + 1);
    struct trc_history_row row = {.label = label, .parent = TRC_NONE, .last_edge = TRC_NONE};
    if (!trc_array_resize(&history->rows_by_label, label_count) ||
        !trc_array_reserve(&history->rows, history->rows.count + 1) ||
        !(row.cells = calloc(history->frames.count, sizeof *row.cells)))
        return TRC_NONE;
    history->rows.items[history->rows.count++] = row;
    history->rows_by_label.items[label] = (uint32_t)history->rows.count;
    return history->rows_by_label.items[label] - 1;
}

static bool is_within(const struct trc_history *history, uint32_t row, uint32_t ancestor)
{
    while (row != TRC_NONE && row != ancestor)
        row = history->rows.items[row].parent;
    return row == ancestor;
}

static bool note_caller(struct trc_history *history, uint32_t index, uint32_t caller)
{
    struct trc_history_row *row = &history->rows.items[index];
    if (row->last_edge == TRC_NONE || row->last_caller != caller) {
        uint32_t key[] = {caller, index};
        row->last_caller = caller;
        row->last_edge = trc_intern_add(&history->edges, TRC_KEY(key));
        if (row->last_edge == TRC_NONE ||
            !trc_array_resize(&history->edge_calls, history->edges.keys.count))
            return false;
    }
    uint64_t calls = ++history->edge_calls.items[row->last_edge];
    if (calls > row->calls_from_parent &&
        (caller == row->parent || !is_within(history, caller, index))) {
        row->parent = caller;
        row->calls_from_parent = calls;
    }
    return true;
}

enum share {
    TOTAL = 1,
    SELF = 2,
    CALL = 4, /* for the frame in which the stretch starts */
};

/* Splits a stretch of time between the frames that are remembered. */
static void spread(struct trc_history *history, uint32_t row, unsigned shares, int64_t from_ns,
                   int64_t to_ns)
{
    for (size_t age = 0; age <= history->finished; age++) {
        size_t place = trc_history_place(history, age);
        const struct trc_history_frame *frame = &history->frames.items[place];
        struct trc_history_cell *cell = &history->rows.items[row].cells[place];
        int64_t overlap_ns = TRC_MIN(to_ns, frame->end_ns) - TRC_MAX(from_ns, frame->start_ns);
        cell->total_ns += shares & TOTAL && overlap_ns > 0 ? (uint64_t)overlap_ns : 0;
        cell->self_ns += shares & SELF && overlap_ns > 0 ? (uint64_t)overlap_ns : 0;
        if (from_ns >= frame->start_ns) {
            cell->calls += shares & CALL && from_ns < frame->end_ns;
            return;
        }
    }
}

static void count_self(struct trc_history *history, struct trc_track *track, int64_t time_ns)
{
    if (track->stack.count)
        spread(history, trc_array_last(&track->stack)->row, SELF, track->time_ns, time_ns);
    track->time_ns = TRC_MAX(track->time_ns, time_ns);
}

static void count_total(struct trc_history *history, struct open_row *open, int64_t time_ns)
{
    if (open->is_outermost)
        spread(history, open->row, TOTAL, open->counted_until_ns, time_ns);
    open->counted_until_ns = TRC_MAX(open->counted_until_ns, time_ns);
}

static bool count_step(struct trc_history *history, struct trc_track *track,
                       const struct trc_step *step)
{
    count_self(history, track, step->time_ns);
    if (step->kind == TRC_STEP_END) {
        count_total(history, &track->stack.items[--track->stack.count], step->time_ns);
        return true;
    }
    uint32_t row = row_of(history, step->label);
    if (row == TRC_NONE)
        return false;
    spread(history, row, TOTAL | SELF | CALL, step->time_ns - step->duration_ns, step->time_ns);
    if (step->kind == TRC_STEP_ACTIVITY)
        return true;
    uint32_t caller = track->stack.count ? trc_array_last(&track->stack)->row : TRC_NONE;
    struct open_row open = {step->time_ns, row, step->kind == TRC_STEP_BEGIN};
    track->time_ns = step->time_ns;
    return (!open.is_outermost || note_caller(history, row, caller)) &&
           trc_array_push(&track->stack, open);
}

static bool count_steps_before(struct trc_history *history, int64_t time_ns)
{
    TRC_EACH(entry, &history->tracks) {
        struct trc_track *track = *entry;
        for (; track->counted < track->steps.count; track->counted++) {
            const struct trc_step *step = &track->steps.items[track->counted];
            if (step->time_ns >= time_ns)
                break;
            if (!count_step(history, track, step))
                return false;
        }
    }
    return true;
}

/* The next frame takes the place of this one while the history is paused, and if marks are missing,
 * as after trc_pause(): the stretch since the last one is then several frames. */
static void end_frame(struct trc_history *history, const struct trc_step *mark)
{
    struct trc_history_frame *frame = &history->frames.items[history->current];
    if (mark->number < frame->number) /* another thread's later mark has overtaken it */
        return;
    int64_t time_ns = TRC_MAX(mark->time_ns, frame->start_ns);
    TRC_EACH(track, &history->tracks) {
        count_self(history, *track, time_ns);
        TRC_EACH(open, &(*track)->stack)
            count_total(history, open, time_ns);
    }
    frame->end_ns = time_ns;
    if (!history->is_paused && mark->number == frame->number) {
        history->current = (history->current + 1) % history->frames.count;
        history->finished = TRC_MIN(history->finished + 1, history->frames.count - 1);
    }
    history->frames.items[history->current] =
        (struct trc_history_frame){mark->number + 1, time_ns, INT64_MAX};
    TRC_EACH(row, &history->rows)
        row->cells[history->current] = (struct trc_history_cell){};
}

static void free_track(struct trc_track *track)
{
    trc_array_free(&track->steps);
    trc_array_free(&track->stack);
    free(track);
}

static void drop_counted_steps(struct trc_history *history)
{
    size_t kept = 0;
    history->waiting = 0;
    TRC_EACH(entry, &history->tracks) {
        struct trc_track *track = *entry;
        struct trc_steps *steps = &track->steps;
        steps->count -= track->counted;
        if (steps->count)
            memmove(steps->items, steps->items + track->counted,
                    steps->count * sizeof *steps->items);
        track->counted = 0;
        history->waiting += steps->count;
        if (track->is_released && !steps->count)
            free_track(track);
        else
            history->tracks.items[kept++] = track;
    }
    history->tracks.count = kept;
}

static int compare_latest_first(const void *left, const void *right)
{
    const struct trc_step *a = left, *b = right;
    return a->time_ns != b->time_ns ? TRC_COMPARE(b->time_ns, a->time_ns)
                                    : TRC_COMPARE(b->number, a->number);
}

bool trc_history_settle(struct trc_history *history, int64_t horizon_ns)
{
    trc_array_sort(&history->marks, compare_latest_first);
    while (history->marks.count && trc_array_last(&history->marks)->time_ns <= horizon_ns) {
        const struct trc_step *mark = &history->marks.items[--history->marks.count];
        if (!count_steps_before(history, mark->time_ns))
            return false;
        end_frame(history, mark);
    }
    if (!count_steps_before(history, horizon_ns))
        return false;
    drop_counted_steps(history);
    return true;
}

void trc_history_reset(struct trc_history *history)
{
    history->finished = 0;
    TRC_EACH(calls, &history->edge_calls)
        *calls = 0;
    TRC_EACH(row, &history->rows)
        row->calls_from_parent = 0;
}

void trc_history_free(struct trc_history *history)
{
    TRC_EACH(row, &history->rows)
        free(row->cells);
    TRC_EACH(track, &history->tracks)
        free_track(*track);
    trc_array_free(&history->rows);
    trc_array_free(&history->frames);
    trc_array_free(&history->rows_by_label);
    trc_intern_free(&history->edges);
    trc_array_free(&history->edge_calls);
    trc_array_free(&history->tracks);
    trc_array_free(&history->marks);
    *history = (struct trc_history){};
}
