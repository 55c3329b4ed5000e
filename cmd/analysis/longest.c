#include "cmd/analysis/longest.h"

#include <pthread.h>

struct search {
    uint64_t most;
    pthread_mutex_t mutex; /* for the rest */
    uint64_t span_count;
    TRC_ARRAY(int64_t) heap; /* the longest durations so far, with the shortest on top once full */
};

static void free_search(struct search *search)
{
    trc_array_free(&search->heap);
}

/* Both runs judge a span in the block where it begins, so they can't disagree. */
static bool is_candidate(const struct trc_span *span)
{
    return span->kind == TRC_KIND_SPAN &&
           !(span->flags & (TRC_SPAN_LEFT_OUT | TRC_SPAN_BEGAN_EARLIER));
}

static void sift_down(int64_t *heap, size_t count, size_t place, int64_t duration_ns)
{
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= duration_ns)
            break;
        heap[place] = heap[child];
    }
    heap[place] = duration_ns;
}

static bool consider(struct search *search, int64_t duration_ns)
{
    if (search->span_count++ >= search->most) {
        if (duration_ns > search->heap.items[0])
            sift_down(search->heap.items, search->heap.count, 0, duration_ns);
        return true;
    }
    if (!trc_array_push(&search->heap, duration_ns)) {
        search->span_count--;
        return false;
    }
    if (search->heap.count == search->most)
        for (size_t place = search->heap.count / 2; place--;)
            sift_down(search->heap.items, search->heap.count, place, search->heap.items[place]);
    return true;
}

static bool search_block(void *context, const struct trc_block *block, struct trc_job *,
                         struct trc_error *error)
{
    struct search *search = context;
    bool has_memory = true;
    pthread_mutex_lock(&search->mutex);
    TRC_EACH(span, &block->spans)
        if (has_memory && is_candidate(span))
            has_memory = consider(search, span->end_ns - span->begin_ns);
    pthread_mutex_unlock(&search->mutex);
    return has_memory || trc_out_of_memory(error);
}

static bool is_too_short(struct trc_longest *longest, const struct trc_span *span)
{
    int64_t duration_ns = span->end_ns - span->begin_ns;
    if (duration_ns != longest->least_ns || !longest->ties_left)
        return duration_ns <= longest->least_ns;
    longest->ties_left--;
    return false;
}

/* Instants and counters stay, but a flow mark goes with the span that it is in. */
static bool drops(struct trc_longest *longest, const struct trc_span *span)
{
    bool *is_dropped = longest->is_dropped.items;
    if (span->kind != TRC_KIND_SPAN)
        return trc_is_flow_mark(&longest->marks, span) && span->depth &&
               is_dropped[span->depth - 1];
    if (!(span->flags & TRC_SPAN_BEGAN_EARLIER))
        is_dropped[span->depth] = is_candidate(span) && is_too_short(longest, span);
    return is_dropped[span->depth];
}

static bool narrow_block(void *context, struct trc_block *block, struct trc_job *job,
                         struct trc_error *error)
{
    struct trc_longest *longest = context;
    if (!trc_job_wait_relay(job, &longest->relay))
        return false;
    if (!trc_array_resize(&longest->is_dropped, block->spans.count))
        return trc_out_of_memory(error);
    TRC_EACH(span, &block->spans)
        span->flags |= (uint8_t)(drops(longest, span) * TRC_SPAN_LEFT_OUT);
    trc_job_pass_relay(job, &longest->relay);
    return true;
}

bool trc_longest_find(struct trc_longest *longest, struct trc_road *road, uint64_t most,
                      struct trc_error *error)
{
    TRC_AUTO(free_search) struct search search = {.most = most, .mutex = PTHREAD_MUTEX_INITIALIZER};
    struct trc_sink sink = {.context = &search, .take = search_block, .needs_no_turns = true};
    road->needs_early_ends = true;
    if (!trc_road_run(road, &sink, error))
        return false;
    longest->span_count = search.span_count;
    if (search.span_count <= most || !search.heap.count)
        return true;
    longest->least_ns = search.heap.items[0];
    TRC_EACH(duration_ns, &search.heap)
        longest->ties_left += *duration_ns == longest->least_ns;
    longest->marks = trc_mark_names_of(&road->trace);
    road->narrow = narrow_block;
    road->narrow_context = longest;
    return true;
}

void trc_longest_free(struct trc_longest *longest)
{
    trc_array_free(&longest->is_dropped);
}
