#include "cmd/analysis/counting.h"

enum {
    ROWS_IN_CACHE = 2048,
    LEAD = TRC_PREFETCH_LEAD,
};

/* Where a span of the block is counted. */
struct trc_place {
    uint32_t hash;
    union {
        uint32_t group; /* at first */
        uint32_t row;   /* TRC_NONE if the span is left out */
    };
};

/* One that is not in its first slot. These return TRC_NONE without memory. */
static __attribute__((noinline)) uint32_t find_other_row(struct trc_tally *tally,
                                                         struct trc_row_key key, uint32_t hash)
{
    uint32_t row_plus_one = trc_row_index_find(&tally->index, key, hash)->row_plus_one;
    return row_plus_one ? row_plus_one - 1 : trc_tally_add_row(tally, key);
}

static inline uint32_t find_row(struct trc_tally *tally, struct trc_row_key key)
{
    uint32_t hash = trc_row_hash(key, 0);
    const struct trc_row_slot *slot = trc_row_first_slot(&tally->index, hash);
    return __builtin_expect(trc_row_slot_holds(slot, key), 1) ? slot->row_plus_one - 1
                                                              : find_other_row(tally, key, hash);
}

static bool group_by_arg(struct trc_tally *tally, const struct trc_block *block,
                         const struct trc_span *span, uint32_t key, uint32_t *group)
{
    TRC_EACH_VALUE(value, block, span)
        if (value->key == key && span->kind != TRC_KIND_COUNTER)
            return trc_tally_add_arg(tally, *value, group);
    return true;
}

static inline __attribute__((always_inline)) bool
add_span(const struct trc_tally *tally, struct trc_row *row, const struct trc_span *span,
         uint8_t flags, uint64_t number, uint64_t number_after)
{
    bool is_outermost = number >= row->covered_until;
    row->covered_until = TRC_MAX(row->covered_until, number_after);
    if (flags & TRC_SPAN_ENDS_LATER)
        return true;
    trc_add_to_wide(&row->overhead_ps, tally->span_cost_ps);
    return trc_summary_add(&row->summary, (uint64_t)(span->end_ns - span->begin_ns),
                           (uint64_t)span->self_ns, is_outermost, flags & TRC_SPAN_PARTIAL);
}

/* Before add_span(). A reading covers a whole span, so it says nothing of a partial one. */
static inline bool add_readings(const struct trc_tally *tally, struct trc_row *row,
                                const struct trc_block *block, const struct trc_span *span,
                                uint64_t number)
{
    if (!tally->meters.count || span->flags & (TRC_SPAN_ENDS_LATER | TRC_SPAN_PARTIAL))
        return true;
    return trc_row_make_meters(row) && trc_meter_sums_add(row->meters, &tally->meters, block, span,
                                                          number >= row->covered_until);
}

static inline __attribute__((always_inline)) bool add_to_row(struct trc_tally *tally,
                                                             uint32_t index,
                                                             const struct trc_block *block,
                                                             size_t place, size_t chunk)
{
    const struct trc_span *span = &block->spans.items[place];
    struct trc_row *row = &tally->rows.items[index];
    uint64_t first = tally->spans_seen;
    if (span->kind == TRC_KIND_SPAN)
        return add_readings(tally, row, block, span, first + place) &&
               add_span(tally, row, span, span->flags, first + place, first + span->after);
    if (span->kind == TRC_KIND_COUNTER)
        trc_gauge_add(row->gauge, &block->values.items[span->first_value],
                      (struct trc_sample_order){span->begin_ns, (uint64_t)chunk << 32 | place,
                                                block->stream});
    else
        row->summary.count++;
    return true;
}

/* A whole span that is kept. */
static inline bool is_plain(const struct trc_span *span)
{
    return __builtin_expect(!(span->kind | span->flags), 1);
}

/* The usual case: a row for each name. */
static __attribute__((noinline)) bool
count_by_name(struct trc_tally *tally, const struct trc_block *block, uint32_t group, size_t chunk)
{
    uint64_t first = tally->spans_seen;
    const struct trc_span *spans = block->spans.items;
    for (size_t i = 0, count = block->spans.count; i < count; i++) {
        const struct trc_span *span = &spans[i];
        if (is_plain(span)) {
            uint32_t row =
                find_row(tally, (struct trc_row_key){span->name, TRC_KIND_SPAN, TRC_NONE, group});
            if (row == TRC_NONE ||
                !add_span(tally, &tally->rows.items[row], span, 0, first + i, first + span->after))
                return false;
        } else if (!(span->flags & TRC_SPAN_LEFT_OUT)) {
            uint32_t row =
                find_row(tally, (struct trc_row_key){span->name, span->kind, TRC_NONE, group});
            if (row == TRC_NONE || !add_to_row(tally, row, block, i, chunk))
                return false;
        }
    }
    return true;
}

/* The place in `callers` of the span around this one, as its row sees it. */
static inline uint32_t level_of(const struct trc_span *span, bool as_tree)
{
    return as_tree && span->kind == TRC_KIND_SPAN ? span->depth : 0;
}

static __attribute__((noinline)) bool hash_spans(const struct trc_counting *counting,
                                                 struct trc_tally *tally,
                                                 const struct trc_block *block, uint32_t group)
{
    uint32_t *callers = tally->callers.items;
    struct trc_place *place = tally->block_places.items;
    const struct trc_span *span = block->spans.items;
    bool as_tree = tally->options.as_tree, by_arg = tally->options.grouping == TRC_BY_ARG;
    callers[0] = 0;
    for (size_t left = block->spans.count; left; left--, span++, place++) {
        uint32_t hash = callers[level_of(span, as_tree)], own_group = group;
        if (!(span->flags & TRC_SPAN_LEFT_OUT)) {
            if (by_arg && span->first_value &&
                !group_by_arg(tally, block, span, counting->key, &own_group))
                return false;
            hash = trc_row_hash((struct trc_row_key){span->name, span->kind, 0, own_group}, hash);
        }
        *place = (struct trc_place){hash, .group = own_group};
        callers[span->depth + 1] = hash;
    }
    return true;
}

static __attribute__((noinline)) bool find_rows(struct trc_tally *tally,
                                                const struct trc_block *block)
{
    uint32_t *callers = tally->callers.items;
    struct trc_place *place = tally->block_places.items;
    const struct trc_span *span = block->spans.items;
    struct trc_row_index index = tally->index; /* in registers, until a row is added */
    bool as_tree = tally->options.as_tree;
    callers[0] = TRC_NONE;
    for (size_t left = block->spans.count; left; left--, span++, place++) {
        __builtin_prefetch(trc_row_first_slot(&index, place[2 * LEAD].hash));
        const struct trc_row_slot *slot = trc_row_first_slot(&index, place->hash);
        struct trc_row_key key = {span->name, span->kind, callers[level_of(span, as_tree)],
                                  place->group};
        uint32_t row = slot->row_plus_one - 1, caller = row;
        if (span->flags & TRC_SPAN_LEFT_OUT) {
            row = TRC_NONE;
            caller = key.parent;
        } else if (TRC_UNLIKELY(!trc_row_slot_holds(slot, key))) {
            caller = row = find_other_row(tally, key, place->hash);
            index = tally->index;
            if (row == TRC_NONE)
                return false;
        }
        place->row = row;
        callers[span->depth + 1] = caller;
    }
    return true;
}

static __attribute__((noinline)) bool add_to_rows(struct trc_tally *tally,
                                                  const struct trc_block *block, size_t chunk)
{
    const struct trc_place *places = tally->block_places.items;
    const struct trc_span *spans = block->spans.items;
    struct trc_row *rows = tally->rows.items;
    uint64_t first = tally->spans_seen;
    bool is_metered = tally->meters.count;
    for (size_t i = 0, count = block->spans.count; i < count; i++) {
        const struct trc_span *span = &spans[i];
        if (places[i + 2 * LEAD].row != TRC_NONE)
            trc_row_prefetch(&rows[places[i + 2 * LEAD].row]);
        if (places[i + LEAD].row != TRC_NONE)
            trc_histogram_prefetch(&rows[places[i + LEAD].row].summary.histogram,
                                   (uint64_t)(span[LEAD].end_ns - span[LEAD].begin_ns));
        if (is_plain(span) && !is_metered
                ? !add_span(tally, &rows[places[i].row], span, 0, first + i, first + span->after)
                : places[i].row != TRC_NONE && !add_to_row(tally, places[i].row, block, i, chunk))
            return false;
    }
    return true;
}

/* Paths and values make more rows than the cache holds. Going over the block in steps lets each
 * slot, row and bucket be fetched well before it is needed. */
static bool count_by_path_or_value(const struct trc_counting *counting, struct trc_tally *tally,
                                   const struct trc_block *block, uint32_t group, size_t chunk)
{
    size_t count = block->spans.count;
    if (!trc_array_reserve(&tally->callers, count + 2) ||
        !trc_array_reserve(&tally->block_places, count + 2 * LEAD))
        return false;
    for (size_t i = count; i < count + 2 * LEAD; i++)
        tally->block_places.items[i] = (struct trc_place){.row = TRC_NONE};
    return hash_spans(counting, tally, block, group) && find_rows(tally, block) &&
           add_to_rows(tally, block, chunk);
}

/* An activity is inside nothing, and belongs to the thread that began it. */
static bool count_activities(const struct trc_counting *counting, struct trc_tally *tally,
                             const struct trc_block *block)
{
    TRC_EACH(span, &block->spans) {
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        uint32_t group = trc_tally_group_of(tally, &counting->road->trace, span->owner);
        if (tally->options.grouping == TRC_BY_ARG &&
            !group_by_arg(tally, block, span, counting->key, &group))
            return false;
        uint32_t row =
            find_row(tally, (struct trc_row_key){span->name, TRC_KIND_SPAN, TRC_NONE, group});
        uint64_t number = tally->spans_seen++;
        if (row == TRC_NONE || !add_readings(tally, &tally->rows.items[row], block, span, number) ||
            !add_span(tally, &tally->rows.items[row], span, span->flags, number, number + 1))
            return false;
    }
    return true;
}

static bool count_timers(struct trc_tally *tally, const struct trc_block *block, uint32_t group)
{
    TRC_EACH(timer, &block->timers) {
        uint32_t index =
            find_row(tally, (struct trc_row_key){timer->name, timer->kind, TRC_NONE, group});
        if (index == TRC_NONE)
            return false;
        struct trc_row *row = &tally->rows.items[index];
        if (timer->gauge)
            trc_gauge_merge(row->gauge, timer->gauge);
        if (timer->kind == TRC_KIND_SPAN)
            row->overhead_ps += (unsigned __int128)timer->summary.count * tally->span_cost_ps;
        if (!trc_summary_merge(&row->summary, &timer->summary) ||
            (timer->readings &&
             !(trc_row_make_meters(row) &&
               trc_meter_sums_add_readings(row->meters, &tally->meters, timer->readings))))
            return false;
    }
    return true;
}

bool trc_counting_take(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error)
{
    const struct trc_counting *counting = context;
    struct trc_tally *tally = &counting->tallies.items[job->worker];
    bool as_tree = tally->options.as_tree, by_arg = tally->options.grouping == TRC_BY_ARG;
    if (!trc_tally_reserve_index(tally, 1))
        return trc_out_of_memory(error);
    uint32_t group = trc_tally_group_of(tally, &counting->road->trace, block->stream);
    const struct trc_trace *trace = &counting->road->trace;
    uint32_t recording = trace->streams.items[block->stream].recording;
    tally->span_cost_ps = trace->recordings.items[recording].header.span_cost_ps;
    size_t chunk = counting->road->plan.items[job->number];
    bool is_counted, is_metered = tally->meters.count;
    if (block->timers.count)
        is_counted = count_timers(tally, block, group);
    else if (block->holds_activities)
        is_counted = count_activities(counting, tally, block);
    else if (as_tree || by_arg || is_metered || tally->rows.count > ROWS_IN_CACHE)
        is_counted = count_by_path_or_value(counting, tally, block, group, chunk);
    else
        is_counted = count_by_name(tally, block, group, chunk);
    tally->spans_seen += block->spans.count;
    return is_counted || trc_out_of_memory(error);
}

void trc_counting_free(struct trc_counting *counting)
{
    TRC_EACH(tally, &counting->tallies)
        trc_tally_free(tally);
    trc_array_free(&counting->tallies);
}

bool trc_counting_start(struct trc_counting *counting, const struct trc_road *road,
                        struct trc_tally_options options)
{
    const char *key = options.grouping == TRC_BY_ARG ? options.key : NULL;
    struct trc_tally tally = {.options = options};
    counting->road = road;
    counting->key = key ? trc_intern_find(&road->trace.names, trc_text_of(key)) : TRC_NONE;
    trc_meter_columns_find(&tally.meters, &road->trace.names);
    do {
        if (!trc_array_push(&counting->tallies, tally))
            return false;
    } while (counting->tallies.count < road->workers);
    return true;
}

bool trc_counting_finish(struct trc_counting *counting, struct trc_tally *tally)
{
    *tally = counting->tallies.items[--counting->tallies.count];
    TRC_EACH(other, &counting->tallies)
        if (!trc_tally_merge(tally, other))
            return false;
    trc_counting_free(counting);
    return true;
}

bool trc_tally_count(struct trc_tally *tally, struct trc_road *road,
                     struct trc_tally_options options, struct trc_error *error)
{
    TRC_AUTO(trc_counting_free) struct trc_counting counting = {};
    if (!trc_counting_start(&counting, road, options))
        return trc_out_of_memory(error);
    struct trc_sink sink = {&counting,
                            trc_counting_take,
                            .wants_key = options.grouping == TRC_BY_ARG ? options.key : NULL,
                            .wants_meters = counting.tallies.items[0].meters.count,
                            .takes_summaries = true,
                            .waits_for_ends = true,
                            .needs_no_turns = true,
                            .recordings = options.recordings};
    return trc_road_run(road, &sink, error) &&
           (trc_counting_finish(&counting, tally) || trc_out_of_memory(error));
}

bool trc_tally_take(struct trc_tally *tally, struct trc_road *road,
                    struct trc_tally_options options, struct trc_error *error)
{
    if ((options.as_tree &&
         !trc_summaries_refuse(road, "call paths for --tree or --callers", error)) ||
        (options.grouping == TRC_BY_ARG &&
         !trc_summaries_refuse(road, "metadata for --by arg", error)))
        return false;
    return road->sharing ? road->sharing->count(tally, road, &options, error)
                         : trc_tally_count(tally, road, options, error);
}
