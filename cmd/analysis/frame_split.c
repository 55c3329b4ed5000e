#include "cmd/analysis/frame_split.h"

/* While a timer is open, its total lacks the time at which it will end. */
struct trc_frame_cell {
    uint64_t figures[TRC_FRAME_FIGURES];
    uint32_t open;
    bool is_touched;
};

static size_t interval_at(const struct trc_frame_marks *marks, int64_t time_ns)
{
    size_t low = 0, high = marks->all.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (marks->all.items[middle].time_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int64_t end_of(const struct trc_frame_splitter *splitter, size_t interval)
{
    const struct trc_frame_marks *marks = splitter->marks;
    return interval < marks->all.count ? marks->all.items[interval].time_ns : INT64_MAX;
}

static void add_piece(struct trc_frame_splitter *splitter, struct trc_frame_piece piece)
{
    if (piece.name < splitter->name_count && piece.first <= piece.last &&
        !trc_array_push(&splitter->pieces->all, piece))
        splitter->failed = true;
}

static uint32_t cell_of(size_t name_count, const struct trc_span *span)
{
    bool counts = (span->kind == TRC_KIND_SPAN) & !(span->flags & TRC_SPAN_LEFT_OUT);
    return counts ? span->name : (uint32_t)name_count;
}

static struct trc_frame_cell *touch(struct trc_frame_splitter *splitter, uint32_t index)
{
    struct trc_frame_cell *cell = &splitter->cells.items[index];
    if (__builtin_expect(!cell->is_touched, 0)) {
        cell->is_touched = true;
        splitter->touched.items[splitter->touched.count++] = index;
    }
    return cell;
}

/* Turns the cells into a piece each, up to `time_ns`. Those that are open stay in use. */
static void flush(struct trc_frame_splitter *splitter, int64_t time_ns)
{
    size_t kept = 0;
    TRC_EACH(index, &splitter->touched) {
        struct trc_frame_cell *cell = &splitter->cells.items[*index];
        struct trc_frame_piece piece = {splitter->interval, splitter->interval, .name = *index};
        memcpy(piece.figures, cell->figures, sizeof piece.figures);
        piece.figures[TRC_FRAME_TOTAL] += cell->open ? (uint64_t)time_ns : 0;
        add_piece(splitter, piece);
        *cell = (struct trc_frame_cell){.open = cell->open, .is_touched = cell->open};
        if (cell->open)
            splitter->touched.items[kept++] = *index;
    }
    splitter->touched.count = kept;
}

static void resume(struct trc_frame_splitter *splitter, int64_t time_ns)
{
    TRC_EACH(index, &splitter->touched)
        splitter->cells.items[*index].figures[TRC_FRAME_TOTAL] = -(uint64_t)time_ns;
}

/* Takes the time between two events, in which `innermost` is on top, across any marks. As with a
 * window, hidden time is taken as spread evenly. */
static __attribute__((noinline)) void pass_time(struct trc_frame_splitter *splitter,
                                                uint32_t innermost, int64_t from_ns, int64_t to_ns,
                                                int64_t hidden_ns)
{
    int64_t length_ns = to_ns - from_ns, self_ns = TRC_MAX(length_ns - hidden_ns, 0), given_ns = 0;
    size_t last = splitter->interval + (end_of(splitter, splitter->interval) <= to_ns);
    if (end_of(splitter, last) <= to_ns)
        last = interval_at(splitter->marks, to_ns);
    while (splitter->interval < last) {
        int64_t mark_ns = end_of(splitter, splitter->interval);
        int64_t due_ns = (int64_t)((__int128)self_ns * (mark_ns - from_ns) / TRC_MAX(length_ns, 1));
        touch(splitter, innermost)->figures[TRC_FRAME_SELF] += (uint64_t)(due_ns - given_ns);
        given_ns = due_ns;
        flush(splitter, mark_ns);
        splitter->interval++;
        /* A thread can wait through any number of frames, which must not take a piece each. */
        if (!hidden_ns || !self_ns) {
            TRC_EACH(index, &splitter->touched)
                add_piece(splitter,
                          (struct trc_frame_piece){splitter->interval,
                                                   last - 1,
                                                   *index,
                                                   true,
                                                   {*index == innermost && self_ns, 1, 0}});
            splitter->interval = last;
            mark_ns = end_of(splitter, last - 1);
            given_ns = self_ns ? mark_ns - from_ns : 0;
        }
        resume(splitter, mark_ns);
    }
    touch(splitter, innermost)->figures[TRC_FRAME_SELF] += (uint64_t)(self_ns - given_ns);
}

/* Returns how many spans are open. */
static uint32_t start_block(struct trc_frame_splitter *splitter, const struct trc_block *block,
                            int64_t start_ns)
{
    uint32_t depth = 0;
    splitter->stack.items[0] = (uint32_t)splitter->name_count;
    while (depth < block->spans.count && block->spans.items[depth].flags & TRC_SPAN_BEGAN_EARLIER) {
        uint32_t index = cell_of(splitter->name_count, &block->spans.items[depth]);
        touch(splitter, index)->open++;
        splitter->stack.items[++depth] = index;
    }
    splitter->interval = interval_at(splitter->marks, start_ns);
    resume(splitter, start_ns);
    return depth;
}

static void finish_block(struct trc_frame_splitter *splitter, int64_t end_ns)
{
    flush(splitter, end_ns);
    TRC_EACH(index, &splitter->touched)
        splitter->cells.items[*index] = (struct trc_frame_cell){};
    splitter->touched.count = 0;
}

/* A slice makes the spans that were open at its start begin there, but they were called before. */
static bool was_cut(const struct trc_frame_splitter *splitter, const struct trc_span *span)
{
    return span->begin_ns == splitter->cut_ns &&
           span->flags & (TRC_SPAN_PARTIAL | TRC_SPAN_ENDS_LATER);
}

static void discount_cut_spans(struct trc_frame_splitter *splitter, const struct trc_block *block)
{
    for (size_t i = 0; i < block->events.count && block->times_ns.items[i] == splitter->cut_ns;
         i++) {
        const struct trc_span *span = &block->spans.items[trc_event_span(block->events.items[i])];
        if (!trc_event_is_end(block->events.items[i]) && was_cut(splitter, span))
            touch(splitter, cell_of(splitter->name_count, span))->figures[TRC_FRAME_CALLS]--;
    }
}

/* With no branch on whether an event begins or ends a span, which is hard to predict. */
static void split_thread(struct trc_frame_splitter *splitter, const struct trc_block *block)
{
    const int64_t *times_ns = block->times_ns.items;
    const int64_t *hidden = block->hidden_ns.count ? block->hidden_ns.items : NULL;
    const uint32_t *events = block->events.items;
    const struct trc_span *spans = block->spans.items;
    struct trc_frame_cell *cells = splitter->cells.items;
    uint32_t *stack = splitter->stack.items;
    size_t count = block->events.count, name_count = splitter->name_count;
    int64_t now_ns = count ? TRC_MIN(block->start_ns, times_ns[0]) : block->start_ns;
    uint32_t depth = start_block(splitter, block, now_ns), innermost = stack[depth];
    int64_t mark_ns = end_of(splitter, splitter->interval);
    discount_cut_spans(splitter, block);
    for (size_t i = 0; i < count; now_ns = times_ns[i++]) {
        int64_t time_ns = times_ns[i], hidden_ns = hidden ? hidden[i] : 0;
        if (__builtin_expect(time_ns >= mark_ns, 0)) {
            pass_time(splitter, innermost, now_ns, time_ns, hidden_ns);
            mark_ns = end_of(splitter, splitter->interval);
        } else {
            cells[innermost].figures[TRC_FRAME_SELF] += (uint64_t)(time_ns - now_ns - hidden_ns);
        }
        const struct trc_span *span = &spans[trc_event_span(events[i])];
        if (span->kind != TRC_KIND_SPAN)
            continue;
        uint32_t ends = trc_event_is_end(events[i]), index = cell_of(name_count, span);
        struct trc_frame_cell *cell = touch(splitter, index);
        uint64_t edge_ns = (uint64_t)time_ns * (2 * (uint64_t)ends - 1);
        cell->figures[TRC_FRAME_TOTAL] += edge_ns & -(uint64_t)(cell->open == ends);
        cell->figures[TRC_FRAME_CALLS] += 1 - ends;
        cell->open += 1 - 2 * ends;
        stack[span->depth + 1] = index;
        innermost = stack[span->depth + 1 - ends];
    }
    int64_t end_ns = TRC_MAX(block->end_ns, now_ns);
    pass_time(splitter, innermost, now_ns, end_ns, block->trailing_hidden_ns);
    finish_block(splitter, end_ns);
}

static void split_activity(struct trc_frame_splitter *splitter, const struct trc_span *span)
{
    uint32_t index = cell_of(splitter->name_count, span);
    struct trc_frame_cell *cell = touch(splitter, index);
    cell->open = 1;
    cell->figures[TRC_FRAME_CALLS] = !was_cut(splitter, span);
    splitter->interval = interval_at(splitter->marks, span->begin_ns);
    resume(splitter, span->begin_ns);
    pass_time(splitter, index, span->begin_ns, span->end_ns, 0);
    finish_block(splitter, span->end_ns);
}

static int compare_pieces(const void *left, const void *right)
{
    const struct trc_frame_piece *a = left, *b = right;
    return TRC_COMPARE(a->first, b->first);
}

bool trc_frame_split(struct trc_frame_splitter *splitter, const struct trc_block *block,
                     struct trc_frame_pieces *pieces)
{
    if (!trc_array_resize(&splitter->cells, splitter->name_count + 1) ||
        !trc_array_reserve(&splitter->touched, splitter->name_count + 1) ||
        !trc_array_reserve(&splitter->stack, block->spans.count + 2))
        return false;
    const struct trc_trace *trace = splitter->trace;
    const struct trc_recording *recording =
        &trace->recordings.items[trace->streams.items[block->stream].recording];
    int64_t start_ns = recording->header.start_ns;
    splitter->cut_ns = start_ns ? recording->offset_ns + start_ns : INT64_MIN;
    splitter->pieces = pieces;
    if (block->holds_activities) {
        TRC_EACH(span, &block->spans)
            split_activity(splitter, span);
        trc_array_sort(&pieces->all, compare_pieces);
    } else {
        split_thread(splitter, block);
    }
    return !splitter->failed;
}

void trc_frame_splitter_free(struct trc_frame_splitter *splitter)
{
    trc_array_free(&splitter->cells);
    trc_array_free(&splitter->touched);
    trc_array_free(&splitter->stack);
}
