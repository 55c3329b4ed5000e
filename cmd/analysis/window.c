#include "cmd/analysis/window.h"

/* The time between two events. */
struct stretch {
    int64_t start_ns;
    int64_t end_ns;
    int64_t hidden_ns;
};

static struct stretch stretch_before(const struct trc_block *block, size_t event, int64_t start_ns)
{
    return (struct stretch){start_ns, block->times_ns.items[event],
                            block->hidden_ns.count ? block->hidden_ns.items[event] : 0};
}

static int64_t clamp(int64_t time_ns, int64_t from_ns, int64_t to_ns)
{
    return TRC_MIN(TRC_MAX(time_ns, from_ns), to_ns);
}

/* Where in a stretch its hidden time lay is not kept, so it is taken as spread evenly. */
static int64_t self_before(struct stretch stretch, int64_t time_ns)
{
    int64_t length = stretch.end_ns - stretch.start_ns;
    int64_t part = clamp(time_ns, stretch.start_ns, stretch.end_ns) - stretch.start_ns;
    if (!stretch.hidden_ns || !part)
        return part;
    return (int64_t)((__int128)(length - stretch.hidden_ns) * part / length);
}

static uint32_t depth_before(const struct trc_block *block, size_t event)
{
    uint32_t code = block->events.items[event];
    return block->spans.items[trc_event_span(code)].depth + trc_event_is_end(code);
}

/* Starts from each span's self time at the block's end, and takes back what came after the moment.
 */
bool trc_self_times_at(const struct trc_block *block, int64_t time_ns, struct trc_self_times *times,
                       bool *is_estimate)
{
    times->ns.count = 0;
    TRC_EACH(span, &block->spans) {
        if (span->begin_ns >= time_ns)
            break;
        if (span->kind == TRC_KIND_SPAN && span->end_ns >= time_ns &&
            !trc_array_push(&times->ns, span->self_ns))
            return false;
    }
    size_t open = times->ns.count;
    for (size_t event = 0; open && event < block->events.count; event++) {
        struct stretch stretch = stretch_before(
            block, event, event ? block->times_ns.items[event - 1] : block->start_ns);
        if (stretch.end_ns < time_ns || depth_before(block, event) != open)
            continue;
        int64_t self_ns = stretch.end_ns - stretch.start_ns - stretch.hidden_ns;
        times->ns.items[open - 1] -= self_ns - self_before(stretch, time_ns);
        *is_estimate |=
            stretch.hidden_ns && self_ns && stretch.start_ns < time_ns && time_ns < stretch.end_ns;
        open -= trc_event_is_end(block->events.items[event]);
    }
    return true;
}

bool trc_window_cuts_a_beginning(const struct trc_block *block, int64_t from_ns)
{
    TRC_EACH(span, &block->spans) {
        if (span->begin_ns >= from_ns)
            break;
        if (span->end_ns > from_ns && !(span->flags & TRC_SPAN_ENDS_LATER))
            return true;
    }
    return false;
}

static int64_t self_time_of(const struct trc_self_times *times, const struct trc_span *span)
{
    return span->depth < times->ns.count ? times->ns.items[span->depth] : 0;
}

static void clip_span(struct trc_span *span, int64_t from_ns, const struct trc_self_times *at_from,
                      int64_t to_ns, const struct trc_self_times *at_to)
{
    bool is_inside =
        span->begin_ns < to_ns && (span->end_ns > from_ns || span->begin_ns >= from_ns);
    if (!is_inside) {
        span->flags |= TRC_SPAN_LEFT_OUT | TRC_SPAN_OUTSIDE;
    } else if (!(span->flags & TRC_SPAN_ENDS_LATER)) {
        if (span->end_ns > to_ns)
            span->self_ns = self_time_of(at_to, span);
        if (span->begin_ns < from_ns)
            span->self_ns = TRC_MAX(span->self_ns - self_time_of(at_from, span), 0);
        if (span->end_ns > to_ns || span->begin_ns < from_ns)
            span->flags |= TRC_SPAN_PARTIAL;
    }
    span->begin_ns = clamp(span->begin_ns, from_ns, to_ns);
    span->end_ns = clamp(span->end_ns, from_ns, to_ns);
    /* Where the window's edge is in a lost chunk, the self time on each side of it is unknown. */
    if (is_inside && !(span->flags & TRC_SPAN_ENDS_LATER))
        span->self_ns = clamp(span->self_ns, 0, span->end_ns - span->begin_ns);
}

static void clip_events(struct trc_block *block, int64_t from_ns, int64_t to_ns)
{
    int64_t start_ns = block->start_ns;
    for (size_t event = 0; event < block->events.count; event++) {
        struct stretch stretch = stretch_before(block, event, start_ns);
        start_ns = stretch.end_ns;
        block->times_ns.items[event] = clamp(stretch.end_ns, from_ns, to_ns);
        if (stretch.hidden_ns)
            block->hidden_ns.items[event] =
                block->times_ns.items[event] - clamp(stretch.start_ns, from_ns, to_ns) -
                (self_before(stretch, to_ns) - self_before(stretch, from_ns));
    }
    block->start_ns = clamp(block->start_ns, from_ns, to_ns);
    block->end_ns = clamp(block->end_ns, from_ns, to_ns);
}

void trc_window_clip(struct trc_block *block, int64_t from_ns, const struct trc_self_times *at_from,
                     int64_t to_ns, const struct trc_self_times *at_to)
{
    bool is_at_an_edge = block->start_ns < from_ns || block->end_ns >= to_ns;
    TRC_EACH(span, &block->spans) {
        if (!is_at_an_edge && span->begin_ns >= from_ns)
            break;
        clip_span(span, from_ns, at_from, to_ns, at_to);
    }
    TRC_EACH(index, &block->open)
        block->spans.items[*index].end_ns = TRC_MIN(block->spans.items[*index].end_ns, to_ns);
    if (is_at_an_edge)
        clip_events(block, from_ns, to_ns);
}

void trc_window_clip_activities(struct trc_block *block, int64_t from_ns, int64_t to_ns)
{
    static const struct trc_self_times none;
    TRC_EACH(span, &block->spans) {
        clip_span(span, from_ns, &none, to_ns, &none);
        span->self_ns = span->end_ns - span->begin_ns;
    }
    clip_events(block, from_ns, to_ns);
}

#define make_room_in_front(array, extra)                                                           \
    (trc_array_resize(array, count + (extra)) &&                                                   \
     memmove((array)->items + (extra), (array)->items, count * sizeof *(array)->items))

bool trc_window_open(struct trc_block *block, uint32_t inherited)
{
    size_t count = block->events.count;
    bool has_hidden = block->hidden_ns.count;
    if (!make_room_in_front(&block->events, inherited) ||
        !make_room_in_front(&block->times_ns, inherited) ||
        (has_hidden && !make_room_in_front(&block->hidden_ns, inherited)))
        return false;
    for (uint32_t depth = 0; depth < inherited; depth++) {
        block->spans.items[depth].flags &= (uint8_t)~TRC_SPAN_BEGAN_EARLIER;
        block->events.items[depth] = depth << 1;
        block->times_ns.items[depth] = block->start_ns;
        if (has_hidden)
            block->hidden_ns.items[depth] = 0;
    }
    return true;
}
