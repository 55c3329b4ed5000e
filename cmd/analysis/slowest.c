#include "cmd/analysis/slowest.h"

#include "cmd/cli/escape.h"
#include "cmd/import/keys.h"

struct trc_slowest_worker {
    TRC_ARRAY(int64_t) least_ns;       /* by name: a shorter call is of no interest */
    TRC_ARRAY(struct trc_calls) calls; /* by name */
    TRC_ARRAY(uint32_t) changed;       /* the names with a call from this block */
    char apart[64];                    /* from the next worker's cache line */
};

bool trc_slowest_start(struct trc_slowest *slowest, const struct trc_road *road)
{
    size_t name_count = road->trace.names.keys.count;
    slowest->road = road;
    if (!trc_array_resize(&slowest->workers, road->workers))
        return false;
    TRC_EACH(worker, &slowest->workers) {
        if (!trc_array_resize(&worker->least_ns, name_count) ||
            !trc_array_resize(&worker->calls, name_count))
            return false;
        TRC_EACH(least_ns, &worker->least_ns)
            *least_ns = INT64_MAX;
    }
    return true;
}

void trc_slowest_follow(struct trc_slowest *slowest, uint32_t name)
{
    TRC_EACH(worker, &slowest->workers)
        worker->least_ns.items[name] = 0;
}

static bool comes_before(const struct trc_call *a, const struct trc_call *b)
{
    int order = TRC_COMPARE(b->duration_ns, a->duration_ns);
    order = order ? order : TRC_COMPARE(a->begin_ns, b->begin_ns);
    order = order ? order : TRC_COMPARE(a->stream, b->stream);
    order = order ? order : TRC_COMPARE(a->depth, b->depth);
    order = order ? order : TRC_COMPARE(a->chunk, b->chunk);
    return order ? order < 0 : a->index < b->index;
}

static bool has_room_for(const struct trc_calls *calls, const struct trc_call *call)
{
    return calls->all.count < TRC_SLOWEST_CALLS || comes_before(call, trc_array_last(&calls->all));
}

static bool insert(struct trc_calls *calls, struct trc_call call)
{
    if (calls->all.count == TRC_SLOWEST_CALLS)
        free(calls->all.items[--calls->all.count].metadata);
    if (!trc_array_push(&calls->all, call))
        return false;
    struct trc_call *place = trc_array_last(&calls->all);
    for (; place > calls->all.items && comes_before(&call, place - 1); place--)
        *place = place[-1];
    *place = call;
    return true;
}

static __attribute__((noinline)) bool offer(struct trc_slowest_worker *worker,
                                            const struct trc_block *block, uint32_t chunk,
                                            const struct trc_span *span)
{
    struct trc_calls *calls = &worker->calls.items[span->name];
    struct trc_call call = {span->begin_ns,
                            span->end_ns - span->begin_ns,
                            block->stream,
                            span->depth,
                            chunk,
                            (uint32_t)(span - block->spans.items),
                            .is_partial = span->flags & TRC_SPAN_PARTIAL};
    if (span->kind != TRC_KIND_SPAN || span->flags & (TRC_SPAN_ENDS_LATER | TRC_SPAN_LEFT_OUT) ||
        !has_room_for(calls, &call))
        return true;
    if (!insert(calls, call))
        return false;
    if (calls->all.count == TRC_SLOWEST_CALLS)
        worker->least_ns.items[span->name] = trc_array_last(&calls->all)->duration_ns;
    return !span->first_value || trc_array_push(&worker->changed, span->name);
}

/* The importer's notes on how to give a value back say nothing of the call. */
static bool is_bookkeeping(struct trc_text key)
{
    return trc_text_starts_with(key, TRC_PATH_PREFIX) || trc_text_starts_with(key, TRC_TEXT_PREFIX);
}

/* NULL without memory. */
static char *describe(const struct trc_road *road, const struct trc_block *block,
                      const struct trc_span *span)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    TRC_EACH_VALUE(value, block, span) {
        struct trc_value shortened = *value;
        shortened.size = TRC_MIN(value->size, (uint32_t)TRC_CALL_METADATA_SIZE);
        if (text.count > TRC_CALL_METADATA_SIZE)
            break;
        if (is_bookkeeping(trc_road_name(road, value->key)))
            continue;
        trc_buffer_append_string(&text, text.count ? ", " : "");
        trc_append_terminal_text(&text, trc_road_name(road, value->key));
        trc_buffer_append_string(&text, "=");
        trc_append_terminal_value(&text, &shortened);
    }
    size_t size = TRC_MIN(text.count, (size_t)TRC_CALL_METADATA_SIZE + 1);
    return text.failed ? NULL : strndup(text.items ? (const char *)text.items : "", size);
}

/* Metadata is spelled out last, since most calls that get in are pushed out again. */
bool trc_slowest_take(struct trc_slowest *slowest, const struct trc_block *block,
                      const struct trc_job *job)
{
    struct trc_slowest_worker *worker = &slowest->workers.items[job->worker];
    const int64_t *least_ns = worker->least_ns.items;
    uint32_t chunk = slowest->road->plan.items[job->number];
    const struct trc_span *spans = block->spans.items;
    worker->changed.count = 0;
    for (size_t i = 0, count = block->spans.count; i < count; i++)
        if (__builtin_expect(spans[i].end_ns - spans[i].begin_ns >= least_ns[spans[i].name], 0) &&
            !offer(worker, block, chunk, &spans[i]))
            return false;
    TRC_EACH(name, &worker->changed)
        TRC_EACH(call, &worker->calls.items[*name].all)
            if (call->chunk == chunk && !call->metadata && spans[call->index].first_value &&
                !(call->metadata = describe(slowest->road, block, &spans[call->index])))
                return false;
    return true;
}

static void free_worker(struct trc_slowest_worker *worker)
{
    TRC_EACH(calls, &worker->calls) {
        TRC_EACH(call, &calls->all)
            free(call->metadata);
        trc_array_free(&calls->all);
    }
    trc_array_free(&worker->calls);
    trc_array_free(&worker->least_ns);
    trc_array_free(&worker->changed);
}

bool trc_slowest_finish(struct trc_slowest *slowest)
{
    for (; slowest->workers.count > 1; slowest->workers.count--) {
        struct trc_slowest_worker *from = trc_array_last(&slowest->workers);
        for (size_t name = 0; name < from->calls.count; name++) {
            struct trc_calls *into = &slowest->workers.items->calls.items[name];
            TRC_EACH(call, &from->calls.items[name].all) {
                if (!has_room_for(into, call))
                    break;
                if (!insert(into, *call))
                    return false;
                call->metadata = NULL;
            }
        }
        free_worker(from);
    }
    return true;
}

const struct trc_calls *trc_slowest_of(const struct trc_slowest *slowest, uint32_t name)
{
    return &slowest->workers.items->calls.items[name];
}

void trc_slowest_free(struct trc_slowest *slowest)
{
    TRC_EACH(worker, &slowest->workers)
        free_worker(worker);
    trc_array_free(&slowest->workers);
}
