#include "cmd/analysis/entity_times.h"

/* One worker's part of an entity's time. The indexes are those of the spans in job `job_plus_one`.
 */
struct share {
    struct trc_entity_time time;
    size_t job_plus_one;
    uint32_t counted_until; /* one span may name an entity under several keys */
    uint32_t covered_until; /* the `after` of the entity's last outermost span */
};

struct visit {
    const struct trc_road *road;
    TRC_ARRAY(struct share) shares; /* by worker, then entity */
};

static void add_span(struct share *share, const struct trc_span *span, uint32_t index,
                     const struct trc_job *job)
{
    if (share->job_plus_one != job->number + 1)
        *share = (struct share){.time = share->time, .job_plus_one = job->number + 1};
    if (index < share->counted_until)
        return;
    share->counted_until = index + 1;
    bool is_outermost = index >= share->covered_until;
    if (is_outermost)
        share->covered_until = span->after;
    if (span->flags & TRC_SPAN_ENDS_LATER)
        return;
    share->time.count++;
    share->time.total_ns += is_outermost ? span->end_ns - span->begin_ns : 0;
}

static bool take_block(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *)
{
    const struct visit *visit = context;
    const struct trc_entities *entities = &visit->road->entities;
    uint32_t process = trc_trace_process_of(&visit->road->trace, block->stream);
    for (uint32_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        if (span->kind != TRC_KIND_SPAN || span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        TRC_EACH_VALUE(value, block, span) {
            uint32_t entity = value->type == TRC_TYPE_ENTITY
                                  ? trc_entities_find(entities, process, value->bits)
                                  : TRC_NONE;
            if (entity != TRC_NONE)
                add_span(&visit->shares.items[job->worker * entities->items.count + entity], span,
                         i, job);
        }
    }
    return true;
}

static void free_visit(struct visit *visit)
{
    trc_array_free(&visit->shares);
}

bool trc_entity_times_take(struct trc_entity_times *times, struct trc_road *road,
                           struct trc_error *error)
{
    size_t count = road->entities.items.count;
    TRC_AUTO(free_visit) struct visit visit = {.road = road};
    if (!trc_array_resize(&times->by_entity, count) ||
        !trc_array_resize(&visit.shares, count * road->workers))
        return trc_out_of_memory(error);
    struct trc_sink sink = {.context = &visit,
                            .take = take_block,
                            .wants_all_metadata = true,
                            .keeps_entities = true,
                            .needs_no_turns = true};
    if (!trc_road_run(road, &sink, error))
        return false;
    for (size_t entity = 0; entity < count; entity++)
        for (size_t i = entity; i < visit.shares.count; i += count) {
            times->by_entity.items[entity].total_ns += visit.shares.items[i].time.total_ns;
            times->by_entity.items[entity].count += visit.shares.items[i].time.count;
        }
    return true;
}

void trc_entity_times_free(struct trc_entity_times *times)
{
    trc_array_free(&times->by_entity);
}
