#include "cmd/analysis/counting.h"

enum {
    ROWS_IN_CACHE = 2048
};

/* A cache in front of `keys`, since looking a row up must take no more than a few cycles. */
struct trc_recent_row {
    struct trc_row_key key;
    uint32_t row_plus_one;
};

struct trc_caller {
    uint32_t row;
    uint32_t hash; /* of its path */
};

/* `callers` is a hash of the path to the row's parent. Unlike that row's number, it is known
 * without waiting for the look-up before, so the cache misses of a path overlap. */
static uint32_t hash_of(struct trc_row_key key, uint32_t callers)
{
    return key.name +
           ((callers * 0x9e3779b1U + key.group * 0x85ebca6bU + key.kind * 0xc2b2ae35U) >> 8);
}

static struct trc_recent_row *recent_place(const struct trc_tally *tally, uint32_t hash)
{
    return &tally->recent.items[hash & (tally->recent.count - 1)];
}

/* Field by field: memcmp() would first store the key, and stall on loading it back wider. */
static inline bool holds(const struct trc_recent_row *recent, struct trc_row_key key)
{
    uint32_t difference = (recent->key.name ^ key.name) | (recent->key.kind ^ key.kind) |
                          (recent->key.parent ^ key.parent) | (recent->key.group ^ key.group);
    return !difference && recent->row_plus_one;
}

static __attribute__((noinline)) uint32_t find_forgotten_row(struct trc_tally *tally,
                                                             struct trc_row_key key, uint32_t hash)
{
    size_t size = tally->recent.count;
    if (tally->rows.count * (size < 1 << 17 ? 16 : 2) > size && size < 1 << 20 &&
        !trc_array_resize(&tally->recent, 2 * size))
        return TRC_NONE;
    /* Two rows that share a place would push each other out for ever, so the loser goes next door.
     */
    struct trc_recent_row *place = recent_place(tally, hash);
    struct trc_recent_row *neighbour =
        &tally->recent.items[(size_t)(place - tally->recent.items) ^ 1];
    if (holds(neighbour, key))
        return neighbour->row_plus_one - 1;
    uint32_t row = trc_tally_add_row(tally, key);
    *(place->row_plus_one && !neighbour->row_plus_one ? neighbour : place) =
        (struct trc_recent_row){key, row + 1};
    return row;
}

/* TRC_NONE without memory. */
static inline uint32_t find_hashed_row(struct trc_tally *tally, struct trc_row_key key,
                                       uint32_t hash)
{
    const struct trc_recent_row *recent = recent_place(tally, hash);
    if (__builtin_expect(holds(recent, key), 1))
        return recent->row_plus_one - 1;
    return find_forgotten_row(tally, key, hash);
}

static inline uint32_t find_row(struct trc_tally *tally, struct trc_row_key key)
{
    return find_hashed_row(tally, key, hash_of(key, 0));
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
    row->overhead_ps += tally->span_cost_ps;
    return trc_summary_add(&row->summary, (uint64_t)(span->end_ns - span->begin_ns),
                           (uint64_t)span->self_ns, is_outermost, flags & TRC_SPAN_PARTIAL);
}

/* Before add_span(). A reading covers a whole span, so it says nothing of a partial one. */
static bool add_readings(struct trc_tally *tally, uint32_t row, const struct trc_block *block,
                         const struct trc_span *span, uint64_t number)
{
    return span->flags & (TRC_SPAN_ENDS_LATER | TRC_SPAN_PARTIAL) ||
           trc_meter_sums_add(&tally->meter_sums.items[row], &tally->meters, block, span,
                              number >= tally->rows.items[row].covered_until);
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
        return (!tally->meters.count || add_readings(tally, index, block, span, first + place)) &&
               add_span(tally, row, span, span->flags, first + place, first + span->after);
    if (span->kind == TRC_KIND_COUNTER)
        trc_gauge_add(row->gauge, &block->values.items[span->first_value],
                      (struct trc_sample_order){span->begin_ns, (uint64_t)chunk << 32 | place,
                                                block->stream});
    else
        row->summary.count++;
    return true;
}

/* The usual case: a row for each name. */
static __attribute__((noinline)) bool
count_by_name(struct trc_tally *tally, const struct trc_block *block, uint32_t group, size_t chunk)
{
    uint64_t first = tally->spans_seen;
    const struct trc_span *spans = block->spans.items;
    for (size_t i = 0, count = block->spans.count; i < count; i++) {
        const struct trc_span *span = &spans[i];
        if (!span->kind && !span->flags) {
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

/* Gives each span its row, or TRC_NONE if it is left out. */
static bool find_rows(const struct trc_counting *counting, struct trc_tally *tally,
                      const struct trc_block *block, uint32_t group, uint32_t *rows)
{
    struct trc_caller *callers = tally->callers.items;
    bool as_tree = tally->options.as_tree, by_arg = tally->options.grouping == TRC_BY_ARG;
    callers[0] = (struct trc_caller){TRC_NONE, 0};
    TRC_EACH(span, &block->spans) {
        struct trc_caller caller =
            callers[as_tree && span->kind == TRC_KIND_SPAN ? span->depth : 0];
        uint32_t own_group = group;
        *rows = TRC_NONE;
        if (!(span->flags & TRC_SPAN_LEFT_OUT)) {
            if (by_arg && !group_by_arg(tally, block, span, counting->key, &own_group))
                return false;
            struct trc_row_key key = {span->name, span->kind, caller.row, own_group};
            uint32_t hash = hash_of(key, caller.hash);
            *rows = find_hashed_row(tally, key, hash);
            if (*rows == TRC_NONE)
                return false;
            caller = (struct trc_caller){*rows, hash + caller.hash * 31 + 1};
        }
        callers[span->depth + 1] = caller;
        rows++;
    }
    return true;
}

/* Paths and values make more rows than the cache holds. Finding them all first lets each row, and
 * then its bucket, be fetched well before it is needed. */
static bool count_by_path_or_value(const struct trc_counting *counting, struct trc_tally *tally,
                                   const struct trc_block *block, uint32_t group, size_t chunk)
{
    enum {
        LEAD = 8
    };
    size_t count = block->spans.count;
    if (!trc_array_reserve(&tally->callers, count + 2) ||
        !trc_array_reserve(&tally->block_rows, count + 1))
        return false;
    uint32_t *rows = tally->block_rows.items;
    if (!find_rows(counting, tally, block, group, rows))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * LEAD < count && rows[i + 2 * LEAD] != TRC_NONE && rows[i + LEAD] != TRC_NONE) {
            const struct trc_span *soon = &block->spans.items[i + LEAD];
            const struct trc_row *later = &tally->rows.items[rows[i + 2 * LEAD]];
            __builtin_prefetch(later);
            __builtin_prefetch(&later->summary.histogram);
            __builtin_prefetch(&later->covered_until);
            trc_histogram_prefetch(&tally->rows.items[rows[i + LEAD]].summary.histogram,
                                   (uint64_t)(soon->end_ns - soon->begin_ns));
        }
        if (rows[i] != TRC_NONE && !add_to_row(tally, rows[i], block, i, chunk))
            return false;
    }
    return true;
}

/* An activity is inside nothing, and belongs to the thread that began it. */
static bool count_activities(const struct trc_counting *counting, struct trc_tally *tally,
                             const struct trc_block *block)
{
    TRC_EACH(span, &block->spans) {
        if (span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        struct trc_row_key key = {span->name, TRC_KIND_SPAN, TRC_NONE,
                                  trc_tally_group_of(tally, &counting->road->trace, span->owner)};
        if (tally->options.grouping == TRC_BY_ARG &&
            !group_by_arg(tally, block, span, counting->key, &key.group))
            return false;
        uint32_t row = find_row(tally, key);
        uint64_t number = tally->spans_seen++;
        if (row == TRC_NONE || !add_readings(tally, row, block, span, number) ||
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
            (timer->readings && !trc_meter_sums_add_readings(&tally->meter_sums.items[index],
                                                             &tally->meters, timer->readings)))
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
    if (!tally->recent.count && !trc_array_resize(&tally->recent, 256))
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
    TRC_AUTO(trc_counting_free) struct trc_counting counting = {0};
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
