#include "cmd/analysis/census.h"

struct visit {
    struct trc_census *census;
    const struct trc_road *road;
};

static bool is_last_of_stream(const struct trc_trace *trace, uint32_t chunk)
{
    const struct trc_stream *stream = &trace->streams.items[trace->chunks.items[chunk].stream];
    return chunk + 1 == stream->first_chunk + stream->chunk_count;
}

static uint32_t spans_left_open(const struct trc_trace *trace, uint32_t chunk)
{
    return is_last_of_stream(trace, chunk) ? trace->chunks.items[chunk].chunk.open_after : 0;
}

/* False if the chunk has to be decoded for its counts or for what is open at its end. */
static bool count_chunk(struct trc_census *census, const struct trc_trace *trace, uint32_t index)
{
    const struct trc_located_chunk *located = &trace->chunks.items[index];
    const struct trc_chunk *chunk = &located->chunk;
    const struct trc_stream *stream = &trace->streams.items[located->stream];
    uint32_t owner = located->stream;
    if (stream->thread.holds_activities)
        owner = chunk->sole_owner_plus_one
                    ? trc_trace_stream_of(trace, stream->recording, chunk->sole_owner_plus_one - 1)
                    : TRC_NONE;
    if (owner == TRC_NONE || trace->recordings.items[stream->recording].header.is_summary)
        return false;
    struct trc_event_counts *counts = &census->by_stream.items[owner].counts;
    /* A span whose begin was lost is first seen among those open at a chunk's start. */
    counts->spans += chunk->spans + (chunk->open_before - located->inherited);
    counts->instants += chunk->instants;
    counts->counters += chunk->counters;
    return !spans_left_open(trace, index);
}

/* Leaves in the plan only the chunks of which the catalog does not know enough. */
static void count_from_catalog(struct trc_census *census, struct trc_road *road)
{
    size_t kept = 0;
    TRC_EACH(index, &road->plan)
        if (!count_chunk(census, &road->trace, *index))
            road->plan.items[kept++] = *index;
    road->plan.count = kept;
}

static void count_block(struct trc_event_counts *counts, const struct trc_block *block)
{
    uint64_t by_kind[TRC_KIND_COUNTER + 1] = {};
    TRC_EACH(span, &block->spans)
        by_kind[span->kind] += !(span->flags & (TRC_SPAN_LEFT_OUT | TRC_SPAN_ENDS_LATER));
    __atomic_fetch_add(&counts->spans, by_kind[TRC_KIND_SPAN], __ATOMIC_RELAXED);
    __atomic_fetch_add(&counts->instants, by_kind[TRC_KIND_INSTANT], __ATOMIC_RELAXED);
    __atomic_fetch_add(&counts->counters, by_kind[TRC_KIND_COUNTER], __ATOMIC_RELAXED);
}

static void count_timers(struct trc_event_counts *counts, const struct trc_block *block)
{
    uint64_t *const by_kind[] = {[TRC_KIND_SPAN] = &counts->spans,
                                 [TRC_KIND_INSTANT] = &counts->instants,
                                 [TRC_KIND_COUNTER] = &counts->counters};
    TRC_EACH(timer, &block->timers)
        __atomic_fetch_add(by_kind[timer->kind], trc_timer_count(timer), __ATOMIC_RELAXED);
}

static bool copy_span(struct trc_block *to, struct trc_arena *strings, const struct trc_block *from,
                      const struct trc_span *span)
{
    if (!trc_array_resize(&to->values, TRC_MAX(to->values.count, 1)) ||
        !trc_array_push(&to->spans, *span))
        return false;
    trc_array_last(&to->spans)->first_value = span->first_value ? (uint32_t)to->values.count : 0;
    TRC_EACH_VALUE(value, from, span) {
        struct trc_value copy = *value;
        copy.next = value->next ? (uint32_t)to->values.count + 1 : 0;
        if (value->type == TRC_TYPE_STRING &&
            !(copy.text = trc_arena_copy(strings, trc_value_text(value))))
            return false;
        if (!trc_array_push(&to->values, copy))
            return false;
    }
    return true;
}

/* The last `left_open` events are the ends that the road gave to the spans still open. */
static bool copy_open_spans(struct trc_census_thread *thread, const struct trc_block *block,
                            size_t left_open, int64_t window_end_ns)
{
    for (size_t i = block->events.count; i--;) {
        if (block->events.count - i > left_open && block->times_ns.items[i] < window_end_ns)
            break;
        uint32_t event = block->events.items[i];
        const struct trc_span *span = &block->spans.items[trc_event_span(event)];
        bool is_open = (span->flags & (TRC_SPAN_PARTIAL | TRC_SPAN_LEFT_OUT)) == TRC_SPAN_PARTIAL;
        if (trc_event_is_end(event) && is_open &&
            !copy_span(&thread->open, &thread->strings, block, span))
            return false;
    }
    return true;
}

/* One that is partial only because the window cut off its begin has ended. */
static bool is_open_activity(const struct trc_road *road, uint32_t index,
                             const struct trc_span *span)
{
    const struct trc_stream *stream = &road->trace.streams.items[index];
    int64_t end_ns = trc_stream_end_ns(&road->trace, stream) +
                     road->trace.recordings.items[stream->recording].offset_ns;
    return span->flags & TRC_SPAN_PARTIAL &&
           (span->begin_ns > road->from_ns || span->end_ns >= TRC_MIN(end_ns, road->to_ns));
}

/* Any job may have activities of any thread, so it copies them in its turn. */
static bool take_activities(const struct visit *visit, const struct trc_block *block,
                            struct trc_job *job, struct trc_error *error)
{
    TRC_EACH(span, &block->spans) {
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        struct trc_census_thread *owner = &visit->census->by_stream.items[span->owner];
        __atomic_fetch_add(&owner->counts.spans, 1, __ATOMIC_RELAXED);
        if (!is_open_activity(visit->road, block->stream, span))
            continue;
        if (!job->has_turn && !trc_job_wait_turn(job))
            return false;
        if (!copy_span(&owner->open_activities, &owner->strings, block, span))
            return trc_out_of_memory(error);
    }
    return true;
}

static bool take_block(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error)
{
    const struct visit *visit = context;
    const struct trc_road *road = visit->road;
    if (block->holds_activities)
        return take_activities(visit, block, job, error);
    struct trc_census_thread *thread = &visit->census->by_stream.items[block->stream];
    count_timers(&thread->counts, block);
    if (visit->census->is_selection)
        count_block(&thread->counts, block);
    const uint32_t *chunk = &road->plan.items[job->number];
    if (job->number + 1 < road->plan.count &&
        road->trace.chunks.items[chunk[1]].stream == block->stream)
        return true;
    if (!trc_job_wait_turn(job))
        return false;
    return copy_open_spans(thread, block, spans_left_open(&road->trace, *chunk), road->to_ns) ||
           trc_out_of_memory(error);
}

static void add_counts(struct trc_event_counts *sum, const struct trc_event_counts *part)
{
    sum->spans += part->spans;
    sum->instants += part->instants;
    sum->counters += part->counters;
    sum->lost += part->lost;
    sum->unmatched_ends += part->unmatched_ends;
    sum->shortened += part->shortened;
    sum->misuses += part->misuses;
}

static void move_block(struct trc_block *to, struct trc_block *from)
{
    trc_block_free(to);
    *to = *from;
    *from = (struct trc_block){};
}

static int compare_begins(const void *left, const void *right)
{
    const struct trc_span *a = left, *b = right;
    int order = TRC_COMPARE(a->begin_ns, b->begin_ns);
    return order ? order : TRC_COMPARE(a->first_value, b->first_value);
}

/* Leaves `thread` set in one entry for each thread that is kept. */
static void join_threads(struct trc_census *census, const struct trc_road *road)
{
    for (uint32_t i = 0; i < road->trace.streams.count; i++) {
        if (!trc_road_keeps_stream(road, i))
            continue;
        const struct trc_stream *stream = &road->trace.streams.items[i];
        struct trc_census_thread *own = &census->by_stream.items[i];
        struct trc_census_thread *first = &census->by_stream.items[stream->identity];
        own->counts.lost = stream->thread.losses.dropped + stream->thread.losses.missing_events;
        own->counts.unmatched_ends = stream->thread.losses.unmatched_ends;
        own->counts.shortened = stream->thread.losses.shortened;
        own->counts.misuses = stream->thread.losses.misuses;
        add_counts(&census->counts, &own->counts);
        if (stream->thread.holds_activities)
            continue;
        trc_array_sort(&own->open_activities.spans, compare_begins);
        first->thread = &stream->thread;
        first->process = road->trace.recordings.items[stream->recording].process;
        if (own != first) {
            add_counts(&first->counts, &own->counts);
            move_block(&first->open, &own->open);
            move_block(&first->open_activities, &own->open_activities);
        }
    }
}

static void add_slice(struct trc_census_process *process, const struct trc_trace *trace,
                      const struct trc_recording *recording)
{
    int64_t end_ns = TRC_MAX(recording->end.end_ns, recording->header.start_ns);
    for (uint32_t i = 0; i < recording->stream_count; i++)
        end_ns = TRC_MAX(
            end_ns, trc_stream_end_ns(trace, &trace->streams.items[recording->first_stream + i]));
    if (process->header)
        end_ns = TRC_MAX(end_ns, process->end.end_ns);
    else
        process->header = &recording->header;
    if (recording->end.ending > process->end.ending)
        process->end = recording->end;
    process->end.end_ns = end_ns;
}

static bool join_processes(struct trc_census *census, const struct trc_road *road)
{
    if (!trc_array_resize(&census->processes, road->trace.recordings.count))
        return false;
    TRC_EACH(recording, &road->trace.recordings)
        add_slice(&census->processes.items[recording->process], &road->trace, recording);
    TRC_EACH(entity, &road->entities.items)
        census->processes.items[entity->process].entities++;
    TRC_EACH(thread, &census->by_stream)
        if (thread->thread &&
            !trc_array_push(&census->processes.items[thread->process].threads, thread))
            return false;

    bool picks_threads =
        road->filter->threads.patterns.count || road->filter->processes.patterns.count;
    size_t kept = 0;
    TRC_EACH(process, &census->processes)
        if (process->header && (process->threads.count || !picks_threads)) {
            census->entities += process->entities;
            census->processes.items[kept++] = *process;
        }
    census->processes.count = kept;
    return true;
}

bool trc_census_take(struct trc_census *census, struct trc_road *road, struct trc_error *error)
{
    if (!trc_array_resize(&census->by_stream, road->trace.streams.count))
        return trc_out_of_memory(error);
    census->is_selection = trc_filter_selects(road->filter);
    census->duration_ns = trc_road_end_ns(road) - trc_road_start_ns(road);
    TRC_EACH(file, &road->trace.files)
        census->file_bytes += file->size;
    if (!census->is_selection)
        count_from_catalog(census, road);

    struct visit visit = {census, road};
    struct trc_sink sink = {
        .context = &visit, .take = take_block, .wants_all_metadata = true, .takes_summaries = true};
    if (!trc_road_run(road, &sink, error))
        return false;
    join_threads(census, road);
    return join_processes(census, road) || trc_out_of_memory(error);
}

void trc_census_free(struct trc_census *census)
{
    TRC_EACH(process, &census->processes)
        trc_array_free(&process->threads);
    trc_array_free(&census->processes);
    TRC_EACH(thread, &census->by_stream) {
        trc_block_free(&thread->open);
        trc_block_free(&thread->open_activities);
        trc_arena_free(&thread->strings);
    }
    trc_array_free(&census->by_stream);
}
