#include "cmd/analysis/wide_paths.h"

#include "format/hash.h"

enum {
    MAX_SAMPLED_SPANS = 50000,
    MAX_CHOSEN = 8000,
    MAX_DEPTH = 500, /* or one deep recursion would take all the room */
};

/* The path of the innermost kept span. */
struct caller {
    uint64_t hash;
    uint32_t depth;
};

struct trc_path_worker {
    struct trc_sieve sampled;         /* a span's place is its path's hash */
    TRC_ARRAY(struct caller) callers; /* by the depth of the callee */
    TRC_ARRAY(struct trc_span) spans;
    char apart[64]; /* from the next worker's cache line */
};

static uint64_t extend(uint64_t caller, uint64_t name_hash)
{
    return ((caller ^ caller >> 29) + name_hash) * 0x9e3779b97f4a7c15U;
}

uint64_t trc_path_hash(uint64_t caller, struct trc_text name)
{
    return extend(caller, trc_hash(name.bytes, name.size));
}

bool trc_wide_paths_start(struct trc_wide_paths *paths, struct trc_road *road)
{
    paths->road = road;
    paths->folded_name = trc_intern_add(&road->trace.names, TRC_FOLDED_NAME);
    TRC_EACH(name, &road->trace.names.keys)
        if (!trc_array_push(&paths->name_hashes, trc_hash(name->bytes, name->size)))
            return false;
    if (paths->folded_name == TRC_NONE || !trc_array_resize(&paths->workers, road->workers))
        return false;
    TRC_EACH(worker, &paths->workers)
        worker->sampled.most = MAX_SAMPLED_SPANS;
    return true;
}

static struct caller *start_block(struct trc_path_worker *worker, const struct trc_block *block)
{
    if (!trc_array_reserve(&worker->callers, block->spans.count + 2))
        return NULL;
    *worker->callers.items = (struct caller){};
    return worker->callers.items;
}

/* Returns the span's own path, which is its caller's if it is left out. */
static inline struct caller enter(const struct trc_wide_paths *paths, struct caller *callers,
                                  const struct trc_span *span)
{
    struct caller path = callers[span->depth];
    if (!(span->flags & TRC_SPAN_LEFT_OUT))
        path = (struct caller){extend(path.hash, paths->name_hashes.items[span->name]),
                               path.depth + 1};
    return callers[span->depth + 1] = path;
}

static inline size_t last_inside(const struct trc_span *span, size_t index)
{
    return TRC_MAX(index + 1, span->after) - 1;
}

bool trc_wide_paths_sample(struct trc_wide_paths *paths, const struct trc_block *block,
                           const struct trc_job *job)
{
    struct trc_path_worker *worker = &paths->workers.items[job->worker];
    struct caller *callers = start_block(worker, block);
    for (size_t i = 0; callers && i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        uint32_t level =
            63 - (uint32_t)__builtin_clzll((uint64_t)(span->begin_ns ^ span->end_ns) | 1);
        bool is_known = !(span->flags & (TRC_SPAN_ENDS_LATER | TRC_SPAN_LEFT_OUT));
        if (span->kind != TRC_KIND_SPAN || (is_known && level < worker->sampled.least_level)) {
            i = last_inside(span, i);
            continue;
        }
        struct caller path = enter(paths, callers, span);
        if (is_known && path.depth <= MAX_DEPTH &&
            !trc_sieve_add(&worker->sampled,
                           (struct trc_sifted_span){.place = path.hash, .level = level}))
            return false;
    }
    return callers;
}

static int compare_levels(const void *left, const void *right)
{
    const struct trc_sifted_span *a = left, *b = right;
    return TRC_COMPARE(b->level, a->level);
}

/* Each path once, at its highest level. Meanwhile `chosen` has those that were seen. */
static bool sift_paths(struct trc_wide_paths *paths, struct trc_sieve *distinct)
{
    struct trc_sieve *sampled = &paths->workers.items->sampled;
    for (size_t i = 1; i < paths->workers.count; i++)
        if (!trc_sieve_merge(sampled, &paths->workers.items[i].sampled))
            return false;
    trc_sieve_shake(sampled, sampled->most);
    trc_array_sort(&sampled->spans, compare_levels);
    TRC_EACH(span, &sampled->spans) {
        size_t count = paths->chosen.keys.count;
        uint32_t number = trc_intern_add(&paths->chosen, TRC_KEY(span->place));
        if (number == TRC_NONE || (number == count && !trc_sieve_add(distinct, *span)))
            return false;
    }
    trc_sieve_free(sampled);
    trc_intern_free(&paths->chosen);
    trc_sieve_shake(distinct, distinct->most);
    return true;
}

bool trc_wide_paths_choose(struct trc_wide_paths *paths)
{
    TRC_AUTO(trc_sieve_free) struct trc_sieve distinct = {.most = MAX_CHOSEN};
    if (!sift_paths(paths, &distinct))
        return false;
    TRC_EACH(span, &distinct.spans)
        if (trc_intern_add(&paths->chosen, TRC_KEY(span->place)) == TRC_NONE)
            return false;
    return true;
}

bool trc_wide_paths_fold(struct trc_wide_paths *paths, const struct trc_block *block,
                         const struct trc_job *job, struct trc_block *folded)
{
    struct trc_path_worker *worker = &paths->workers.items[job->worker];
    struct caller *callers = start_block(worker, block);
    if (!callers || !trc_array_reserve(&worker->spans, block->spans.count))
        return false;
    uint32_t count = 0;
    for (size_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        if (span->kind != TRC_KIND_SPAN)
            continue;
        struct caller path = enter(paths, callers, span);
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        /* A tree's row is never inside itself, so `after` has nothing to tell. */
        struct trc_span *copy = &worker->spans.items[count++];
        *copy = *span;
        copy->depth = path.depth - 1;
        copy->after = count;
        if (trc_intern_find(&paths->chosen, TRC_KEY(path.hash)) == TRC_NONE) {
            copy->name = paths->folded_name;
            i = last_inside(span, i);
        }
    }
    *folded = *block;
    folded->spans.items = worker->spans.items;
    folded->spans.count = count;
    return true;
}

void trc_wide_paths_free(struct trc_wide_paths *paths)
{
    TRC_EACH(worker, &paths->workers) {
        trc_sieve_free(&worker->sampled);
        trc_array_free(&worker->callers);
        trc_array_free(&worker->spans);
    }
    trc_array_free(&paths->workers);
    trc_array_free(&paths->name_hashes);
    trc_intern_free(&paths->chosen);
}
