/* The end of the road: from each planned chunk to a block at the sink. */
#include "cmd/analysis/road.h"

#include "cmd/analysis/lookahead.h"
#include "cmd/analysis/window.h"
#include "format/timer_message.h"

#include <pthread.h>

struct worker {
    struct trc_fetcher fetcher;
    struct trc_block block;
    struct trc_lookahead lookahead;
    uint32_t stream_at_from_plus_one;
    struct trc_self_times at_from, at_to;
    unsigned seen;
    bool estimated_self;
    char apart[64]; /* from the next worker's cache line */
};

struct run {
    struct trc_road *road;
    const struct trc_sink *sink;
    TRC_ARRAY(uint32_t) keys;
    TRC_ARRAY(struct worker) workers;
    size_t first_job;
    uint64_t summed_events; /* atomic */
    pthread_mutex_t progress_mutex;
};

static void run_free(struct run *run)
{
    TRC_EACH(worker, &run->workers) {
        trc_fetcher_free(&worker->fetcher);
        trc_block_free(&worker->block);
        trc_lookahead_free(&worker->lookahead);
        trc_array_free(&worker->at_from.ns);
        trc_array_free(&worker->at_to.ns);
    }
    trc_array_free(&run->workers);
    trc_array_free(&run->keys);
}

static struct trc_decoding decoding_of(const struct run *run, uint32_t chunk)
{
    const struct trc_trace *trace = &run->road->trace;
    const struct trc_located_chunk *located = &trace->chunks.items[chunk];
    const struct trc_recording *recording =
        &trace->recordings.items[trace->streams.items[located->stream].recording];
    return (struct trc_decoding){.labels = recording->labels.items,
                                 .renames = run->road->selection.renames.items,
                                 .offset_ns = recording->offset_ns,
                                 .inherited = located->inherited,
                                 .is_summary = recording->header.is_summary,
                                 .wants_only_marks = run->sink->wants_only_marks,
                                 .wants_all_keys = run->sink->wants_all_metadata,
                                 .keys = run->keys.items,
                                 .key_count = run->keys.count};
}

static bool read_block(const struct run *run, struct trc_fetcher *fetcher, uint32_t chunk,
                       struct trc_block *block, struct trc_error *error)
{
    const struct trc_trace *trace = &run->road->trace;
    const struct trc_located_chunk *located = &trace->chunks.items[chunk];
    if (!trc_fetch_block(fetcher, trace, located, TRC_FETCH_ALL, decoding_of(run, chunk), block,
                         error))
        return false;
    return trc_block_cut(block, located->survivors, trc_chunk_cut_ns(trace, chunk)) ||
           trc_out_of_memory(error);
}

static bool complete_open_spans(const struct run *run, struct worker *worker, uint32_t chunk,
                                struct trc_error *error)
{
    const struct trc_road *road = run->road;
    struct trc_decoding decoding = decoding_of(run, chunk);
    /* A span that is open at the window's first moment is outside it if it ends right then. */
    bool needs_ends = (road->filter->min_duration_ns &&
                       (!run->sink->waits_for_ends || road->selection.has_marks)) ||
                      road->needs_early_ends || worker->block.end_ns == road->from_ns;
    return (!needs_ends && !decoding.wants_all_keys && !decoding.key_count) ||
           trc_lookahead_complete(&worker->lookahead, &road->trace, chunk, decoding, needs_ends,
                                  &worker->block, error);
}

/* What a span spent before the window is known only from the chunk in which the window starts. */
static bool find_self_times_at_from(const struct run *run, struct worker *worker, uint32_t chunk,
                                    struct trc_error *error)
{
    const struct trc_block *block = &worker->block;
    if (worker->stream_at_from_plus_one == block->stream + 1)
        return true;
    worker->stream_at_from_plus_one = block->stream + 1;
    uint32_t first = run->road->ranges.items[block->stream].first;
    if (chunk != first) {
        if (!read_block(run, &worker->lookahead.fetcher, first, &worker->lookahead.block, error))
            return false;
        block = &worker->lookahead.block;
    }
    return trc_self_times_at(block, run->road->from_ns, &worker->at_from,
                             &worker->estimated_self) ||
           trc_out_of_memory(error);
}

static bool clip_to_window(const struct run *run, struct worker *worker, uint32_t chunk,
                           struct trc_error *error)
{
    const struct trc_road *road = run->road;
    struct trc_block *block = &worker->block;
    struct trc_range range = road->ranges.items[block->stream];
    if (chunk + 1 == range.end &&
        (!trc_block_cut(block, 0, block->end_ns) ||
         !trc_self_times_at(block, road->to_ns, &worker->at_to, &worker->estimated_self)))
        return trc_out_of_memory(error);
    if (trc_window_cuts_a_beginning(block, road->from_ns) &&
        !find_self_times_at_from(run, worker, chunk, error))
        return false;
    trc_window_clip(block, road->from_ns, &worker->at_from, road->to_ns, &worker->at_to);
    uint32_t inherited = road->trace.chunks.items[chunk].inherited;
    return chunk != range.first || !inherited || trc_window_open(block, inherited) ||
           trc_out_of_memory(error);
}

/* An owner whose entry a flight recording has lost is replaced by the thread that ended the
 * activity. */
static void find_owners(const struct trc_road *road, struct trc_block *block)
{
    uint32_t recording = road->trace.streams.items[block->stream].recording;
    TRC_EACH(span, &block->spans) {
        uint32_t owner = trc_trace_stream_of(&road->trace, recording, span->owner);
        span->owner = owner == TRC_NONE ? block->stream : owner;
        if (owner == TRC_NONE ? road->filter->threads.patterns.count
                              : !trc_road_keeps_stream(road, owner))
            span->flags |= TRC_SPAN_LEFT_OUT;
    }
}

static bool complete_and_clip(const struct run *run, struct worker *worker, uint32_t chunk,
                              struct trc_error *error)
{
    const struct trc_road *road = run->road;
    bool has_window = road->from_ns != INT64_MIN || road->to_ns != INT64_MAX;
    if (!worker->block.holds_activities)
        return complete_open_spans(run, worker, chunk, error) &&
               (!has_window || clip_to_window(run, worker, chunk, error));
    find_owners(road, &worker->block);
    if (has_window)
        trc_window_clip_activities(&worker->block, road->from_ns, road->to_ns);
    return true;
}

static void name_entities(const struct trc_road *road, struct trc_block *block)
{
    uint32_t process = trc_trace_process_of(&road->trace, block->stream);
    TRC_EACH(value, &block->values)
        if (value->type == TRC_TYPE_ENTITY)
            *value = trc_entities_name(&road->entities, &road->trace, process, *value);
}

static void note_kept(struct worker *worker, enum trc_kind kind)
{
    worker->seen |= TRC_KEPT_ANYTHING | (kind == TRC_KIND_SPAN ? TRC_KEPT_SPAN : 0);
}

static void note_what_is_kept(struct worker *worker)
{
    TRC_EACH(span, &worker->block.spans) {
        if (worker->seen & TRC_KEPT_SPAN)
            return;
        if (!(span->flags & (TRC_SPAN_LEFT_OUT | TRC_SPAN_ENDS_LATER)))
            note_kept(worker, span->kind);
    }
}

static bool select_timers(struct run *run, struct worker *worker, struct trc_error *error)
{
    const struct trc_road *road = run->road;
    if (trc_selection_apply_to_timers(&road->selection, &worker->block))
        worker->seen |= TRC_ESTIMATED_TOTAL;
    TRC_EACH(timer, &worker->block.timers) {
        note_kept(worker, timer->kind);
        if (__atomic_add_fetch(&run->summed_events, trc_timer_count(timer), __ATOMIC_RELAXED) >
            TRC_MAX_SUMMED_EVENTS)
            return trc_fail(
                error, "%s: the summaries are past the limit of 2^60 events",
                trc_stream_path(&road->trace, &road->trace.streams.items[timer->stream]));
    }
    return true;
}

static bool take_chunk(void *context, struct trc_job *job, struct trc_error *error)
{
    struct run *run = context;
    const struct trc_road *road = run->road;
    struct worker *worker = &run->workers.items[job->worker];
    job->number += run->first_job;
    uint32_t chunk = road->plan.items[job->number];
    if (road->show_progress && pthread_mutex_trylock(&run->progress_mutex) == 0) {
        road->show_progress(job->number, road->plan.count);
        pthread_mutex_unlock(&run->progress_mutex);
    }
    if (!read_block(run, &worker->fetcher, chunk, &worker->block, error))
        return false;
    if (worker->block.timers.count || worker->block.holds_marks)
        return select_timers(run, worker, error) &&
               run->sink->take(run->sink->context, &worker->block, job, error);
    if (!complete_and_clip(run, worker, chunk, error))
        return false;
    trc_selection_apply(&road->selection, &worker->block);
    if (road->narrow && !road->narrow(road->narrow_context, &worker->block, job, error))
        return false;
    if (!run->sink->keeps_entities)
        name_entities(road, &worker->block);
    note_what_is_kept(worker);
    return run->sink->take(run->sink->context, &worker->block, job, error);
}

static int compare_by_time(const void *left, const void *right, void *trace)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = TRC_COMPARE(trc_chunk_earliest_ns(trace, a), trc_chunk_earliest_ns(trace, b));
    return order ? order : TRC_COMPARE(a, b);
}

static int compare_by_stream(const void *left, const void *right, void *)
{
    return TRC_COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static bool list_wanted_keys(struct run *run)
{
    TRC_EACH(key, &run->road->selection.condition_keys)
        if (!trc_array_push(&run->keys, *key))
            return false;
    const struct trc_intern *names = &run->road->trace.names;
    for (uint32_t name = 0; run->sink->wants_meters && name < names->keys.count; name++)
        if (trc_is_meter_key(names->keys.items[name].bytes) && !trc_array_push(&run->keys, name))
            return false;
    const char *key = run->sink->wants_key;
    return !key ||
           trc_array_push(&run->keys, trc_intern_find(&run->road->trace.names, trc_text_of(key)));
}

/* How many planned chunks are of the recordings before this one. */
static size_t jobs_before(const struct trc_road *road, uint32_t recording)
{
    size_t first = 0;
    for (size_t end = road->plan.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        uint32_t stream = road->trace.chunks.items[road->plan.items[middle]].stream;
        if (road->trace.streams.items[stream].recording < recording)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool trc_road_run(struct trc_road *road, const struct trc_sink *sink, struct trc_error *error)
{
    TRC_AUTO(run_free) struct run run = {road, sink, .progress_mutex = PTHREAD_MUTEX_INITIALIZER};
    if (sink->takes_summaries ? !trc_summaries_check_filter(road, error)
                              : !trc_summaries_refuse(road, "events", error))
        return false;
    if (!list_wanted_keys(&run) || !trc_array_resize(&run.workers, road->workers))
        return trc_out_of_memory(error);
    /* Runs over some of the recordings follow each other, and the first has sorted the plan. */
    if (road->plan.count && !sink->recordings.first)
        qsort_r(road->plan.items, road->plan.count, sizeof *road->plan.items,
                sink->in_time_order ? compare_by_time : compare_by_stream, &road->trace);
    run.first_job = jobs_before(road, sink->recordings.first);
    size_t end = sink->recordings.end ? jobs_before(road, sink->recordings.end) : road->plan.count;
    bool is_done = trc_run_jobs(end - run.first_job, road->workers, !sink->needs_no_turns,
                                take_chunk, &run, error);
    if (road->show_progress)
        road->show_progress(is_done ? end : road->plan.count, road->plan.count);
    TRC_EACH(worker, &run.workers)
        road->seen |= worker->seen | (worker->estimated_self ? TRC_ESTIMATED_SELF : 0);
    return is_done;
}

int64_t trc_road_job_start_ns(const struct trc_road *road, size_t number)
{
    if (number >= road->plan.count)
        return INT64_MAX;
    int64_t earliest_ns = trc_chunk_earliest_ns(&road->trace, road->plan.items[number]);
    return TRC_MIN(TRC_MAX(earliest_ns, road->from_ns), road->to_ns);
}
