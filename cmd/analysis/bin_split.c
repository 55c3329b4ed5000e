#include "cmd/analysis/bin_split.h"

bool trc_bin_outweighs(const struct trc_road *road, uint32_t name, uint64_t ns, uint32_t other,
                       uint64_t other_ns)
{
    if (ns != other_ns || !ns)
        return ns > other_ns;
    return trc_text_compare(trc_road_name(road, name), trc_road_name(road, other)) < 0;
}

static uint32_t idle_of(const struct trc_bin_splitter *splitter)
{
    return (uint32_t)splitter->ns_plus_one.count - 1;
}

static inline void add(struct trc_bin_splitter *splitter, uint64_t *ns_plus_one, uint32_t name,
                       int64_t ns)
{
    if (__builtin_expect(!ns_plus_one[name], 0)) {
        ns_plus_one[name] = 1;
        splitter->touched.items[splitter->touched.count++] = name;
    }
    ns_plus_one[name] += (uint64_t)ns;
}

/* Empties the current bin into `shares`, as one share if it `is_complete`. */
static void flush(struct trc_bin_splitter *splitter, struct trc_bin_shares *shares,
                  bool is_complete)
{
    struct trc_bin_share top = {.bin = splitter->bin};
    TRC_EACH(name, &splitter->touched) {
        uint64_t ns = splitter->ns_plus_one.items[*name] - 1;
        splitter->ns_plus_one.items[*name] = 0;
        if (!ns || *name == idle_of(splitter))
            continue;
        if (!is_complete) {
            splitter->failed |=
                !trc_array_push(&shares->all, (struct trc_bin_share){top.bin, *name, ns, ns});
            continue;
        }
        top.busy_ns += ns;
        if (ns >= top.ns && trc_bin_outweighs(splitter->road, *name, ns, top.name, top.ns))
            top = (struct trc_bin_share){top.bin, *name, ns, top.busy_ns};
    }
    splitter->touched.count = 0;
    splitter->failed |= top.ns && !trc_array_push(&shares->all, top);
}

/* The last bin has no end. */
static int64_t end_of_bin(const struct trc_bin_splitter *splitter)
{
    uint32_t next = splitter->bin + 1;
    return next < splitter->bins.count ? trc_bin_start_ns(&splitter->bins, next) : INT64_MAX;
}

static __attribute__((noinline)) void pass_time(struct trc_bin_splitter *splitter,
                                                uint32_t first_bin, uint32_t name, int64_t from_ns,
                                                int64_t to_ns)
{
    for (int64_t end_ns; (end_ns = end_of_bin(splitter)) <= to_ns; from_ns = end_ns) {
        add(splitter, splitter->ns_plus_one.items, name, end_ns - from_ns);
        flush(splitter, &splitter->shares, splitter->bin != first_bin);
        if (name == idle_of(splitter)) {
            splitter->bin = trc_bin_at(&splitter->bins, to_ns);
            return;
        }
        splitter->bin++;
    }
    add(splitter, splitter->ns_plus_one.items, name, to_ns - from_ns);
}

/* stack[depth + 1] is the innermost kept span of those down to that depth. There is no branch on
 * whether an event begins or ends a span, which is hard to predict. */
static void split_thread(struct trc_bin_splitter *splitter, const struct trc_block *block)
{
    const int64_t *times_ns = block->times_ns.items;
    const uint32_t *events = block->events.items;
    const struct trc_span *spans = block->spans.items;
    uint64_t *ns_plus_one = splitter->ns_plus_one.items;
    uint32_t *stack = splitter->stack.items, innermost = stack[0] = idle_of(splitter);
    for (size_t i = 0; i < block->spans.count && spans[i].flags & TRC_SPAN_BEGAN_EARLIER; i++)
        innermost = stack[i + 1] = spans[i].flags & TRC_SPAN_LEFT_OUT ? innermost : spans[i].name;
    size_t count = block->events.count;
    int64_t now_ns = count ? TRC_MIN(block->start_ns, times_ns[0]) : block->start_ns;
    uint32_t first_bin = splitter->bin = trc_bin_at(&splitter->bins, now_ns);
    int64_t bin_end_ns = end_of_bin(splitter);
    for (size_t i = 0; i < count; now_ns = times_ns[i++]) {
        if (__builtin_expect(times_ns[i] >= bin_end_ns, 0)) {
            pass_time(splitter, first_bin, innermost, now_ns, times_ns[i]);
            bin_end_ns = end_of_bin(splitter);
        } else {
            add(splitter, ns_plus_one, innermost, times_ns[i] - now_ns);
        }
        const struct trc_span *span = &spans[trc_event_span(events[i])];
        uint32_t *outer = &stack[span->depth];
        outer[1] = span->name;
        if (__builtin_expect(span->kind | (span->flags & TRC_SPAN_LEFT_OUT), 0))
            outer[1] = *outer;
        innermost = outer[!trc_event_is_end(events[i])];
    }
    pass_time(splitter, first_bin, innermost, now_ns, TRC_MAX(block->end_ns, now_ns));
}

static void split_activities(struct trc_bin_splitter *splitter, const struct trc_block *block)
{
    splitter->bin = 0;
    TRC_EACH(span, &block->spans) {
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        if (span->end_ns > end_of_bin(splitter)) {
            flush(splitter, &splitter->shares, splitter->shares.all.count != 0);
            splitter->bin = trc_bin_at(&splitter->bins, span->end_ns - 1);
        }
        int64_t from_ns = TRC_MAX(span->begin_ns, trc_bin_start_ns(&splitter->bins, splitter->bin));
        add(splitter, splitter->ns_plus_one.items, span->name, TRC_MAX(span->end_ns - from_ns, 0));
    }
}

static bool make_room(struct trc_bin_splitter *splitter)
{
    size_t name_count = splitter->road->trace.names.keys.count;
    return trc_array_resize(&splitter->ns_plus_one, name_count + 1) &&
           trc_array_reserve(&splitter->touched, name_count + 1);
}

bool trc_bin_split(struct trc_bin_splitter *splitter, const struct trc_block *block)
{
    if (!make_room(splitter) || !trc_array_reserve(&splitter->stack, block->spans.count + 2))
        return false;
    splitter->shares.all.count = 0;
    (block->holds_activities ? split_activities : split_thread)(splitter, block);
    flush(splitter, &splitter->shares, false);
    return !splitter->failed;
}

bool trc_bin_join(struct trc_bin_splitter *splitter, struct trc_bin_shares *open, bool is_last)
{
    struct trc_bin_shares *shares = &splitter->shares;
    size_t count = shares->all.count;
    if (!make_room(splitter))
        return false;
    TRC_EACH(share, &open->all) {
        splitter->bin = share->bin;
        add(splitter, splitter->ns_plus_one.items, share->name, (int64_t)share->ns);
    }
    open->all.count = 0;
    /* The complete bins go after the shares that are being read, and then take their place. */
    for (size_t i = 0; i < count; i++) {
        struct trc_bin_share share = shares->all.items[i];
        if (share.bin != splitter->bin)
            flush(splitter, shares, true);
        splitter->bin = share.bin;
        if (share.busy_ns > share.ns)
            splitter->failed |= !trc_array_push(&shares->all, share);
        else
            add(splitter, splitter->ns_plus_one.items, share.name, (int64_t)share.ns);
    }
    flush(splitter, is_last ? shares : open, is_last);
    if (is_last)
        trc_array_free(&open->all);
    shares->all.count -= count;
    if (count)
        memmove(shares->all.items, shares->all.items + count,
                shares->all.count * sizeof *shares->all.items);
    return !splitter->failed;
}

void trc_bin_splitter_free(struct trc_bin_splitter *splitter)
{
    trc_array_free(&splitter->shares.all);
    trc_array_free(&splitter->ns_plus_one);
    trc_array_free(&splitter->touched);
    trc_array_free(&splitter->stack);
}
