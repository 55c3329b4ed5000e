#include "cmd/analysis/tally.h"

#include <math.h>

/* A cache in front of `keys`, since looking a row up must take no more than a few cycles. */
struct trc_recent_row {
    struct trc_row_key key;
    uint32_t row_plus_one;
};

struct counting {
    const struct trc_road *road;
    uint32_t key; /* the name of the key to group by */
    TRC_ARRAY(struct trc_tally) tallies;
};

static struct trc_recent_row *recent_place(const struct trc_tally *tally, struct trc_row_key key)
{
    uint32_t scattered =
        (key.parent * 0x9e3779b1U + key.group * 0x85ebca6bU + key.kind * 0xc2b2ae35U) >> 8;
    return &tally->recent.items[(key.name + scattered) & (tally->recent.count - 1)];
}

static uint32_t add_row(struct trc_tally *tally, struct trc_row_key key)
{
    uint32_t row = trc_intern_add(&tally->keys, TRC_KEY(key));
    if (row != tally->rows.count)
        return row;
    struct trc_row new_row = {0};
    if (!trc_array_reserve(&tally->rows, (size_t)row + 1) ||
        (key.kind == TRC_KIND_COUNTER && !(new_row.gauge = calloc(1, sizeof *new_row.gauge))))
        return TRC_NONE;
    tally->rows.items[tally->rows.count++] = new_row;
    return row;
}

static __attribute__((noinline)) uint32_t find_forgotten_row(struct trc_tally *tally,
                                                             struct trc_row_key key)
{
    size_t size = tally->recent.count;
    if (tally->rows.count * 4 > size && size < 1 << 20 &&
        !trc_array_resize(&tally->recent, 2 * size))
        return TRC_NONE;
    uint32_t row = add_row(tally, key);
    *recent_place(tally, key) = (struct trc_recent_row){key, row + 1};
    return row;
}

/* TRC_NONE without memory. */
static inline uint32_t find_row(struct trc_tally *tally, struct trc_row_key key)
{
    const struct trc_recent_row *recent = recent_place(tally, key);
    /* Field by field: memcmp() would first store the key, and stall on loading it back wider. */
    uint32_t difference = (recent->key.name ^ key.name) | (recent->key.kind ^ key.kind) |
                          (recent->key.parent ^ key.parent) | (recent->key.group ^ key.group);
    if (__builtin_expect(!difference && recent->row_plus_one, 1))
        return recent->row_plus_one - 1;
    return find_forgotten_row(tally, key);
}

/* An arg is kept as its type's byte and then its bytes. Values that print alike are one. */
static bool intern_arg(struct trc_tally *tally, struct trc_value value, uint32_t *group)
{
    if (value.type == TRC_TYPE_UNSIGNED && value.bits <= INT64_MAX)
        value.type = TRC_TYPE_SIGNED;
    if (value.type == TRC_TYPE_DOUBLE && isnan(value.real))
        value.real = NAN;
    struct trc_text bytes =
        value.type == TRC_TYPE_STRING ? trc_value_text(&value) : TRC_KEY(value.bits);
    tally->scratch.count = 0;
    trc_buffer_append(&tally->scratch, &(uint8_t){(uint8_t)value.type}, 1);
    trc_buffer_append(&tally->scratch, bytes.bytes, bytes.size);
    *group = trc_intern_add(&tally->args,
                            (struct trc_text){(char *)tally->scratch.items, tally->scratch.count});
    return *group != TRC_NONE && !tally->scratch.failed;
}

struct trc_value trc_tally_arg(const struct trc_tally *tally, uint32_t group)
{
    struct trc_text stored = tally->args.keys.items[group];
    struct trc_value value = {.type = (enum trc_type)stored.bytes[0]};
    if (value.type == TRC_TYPE_STRING) {
        value.text = stored.bytes + 1;
        value.size = (uint32_t)stored.size - 1;
    } else {
        memcpy(&value.bits, stored.bytes + 1, sizeof value.bits);
    }
    return value;
}

static bool group_by_arg(struct trc_tally *tally, const struct trc_block *block,
                         const struct trc_span *span, uint32_t key, uint32_t *group)
{
    TRC_EACH_VALUE(value, block, span)
        if (value->key == key && span->kind != TRC_KIND_COUNTER)
            return intern_arg(tally, *value, group);
    return true;
}

static uint32_t group_of_stream(const struct trc_trace *trace, enum trc_grouping grouping,
                                uint32_t index)
{
    const struct trc_stream *stream = &trace->streams.items[index];
    if (grouping == TRC_BY_THREAD)
        return stream->identity;
    return grouping == TRC_BY_PROCESS ? trace->recordings.items[stream->recording].process
                                      : TRC_NONE;
}

static inline __attribute__((always_inline)) bool add_span(struct trc_row *row,
                                                           const struct trc_span *span,
                                                           uint8_t flags, uint64_t number,
                                                           uint64_t number_after)
{
    bool is_outermost = number >= row->covered_until;
    row->covered_until = TRC_MAX(row->covered_until, number_after);
    return flags & TRC_SPAN_ENDS_LATER ||
           trc_summary_add(&row->summary, (uint64_t)(span->end_ns - span->begin_ns),
                           (uint64_t)span->self_ns, is_outermost, flags & TRC_SPAN_PARTIAL);
}

/* Inlined with the last two constant for the usual case, which then pays for neither. */
static inline __attribute__((always_inline)) bool count_block(const struct counting *counting,
                                                              struct trc_tally *tally,
                                                              const struct trc_block *block,
                                                              size_t job, bool as_tree, bool by_arg)
{
    uint32_t group =
        group_of_stream(&counting->road->trace, tally->options.grouping, block->stream);
    uint32_t *parents = tally->parents.items;
    uint64_t first = tally->spans_seen;
    const struct trc_span *spans = block->spans.items;
    for (size_t i = 0, count = block->spans.count; i < count; i++) {
        const struct trc_span *span = &spans[i];
        if (!as_tree && !by_arg && !span->kind && !span->flags) {
            uint32_t index =
                find_row(tally, (struct trc_row_key){span->name, TRC_KIND_SPAN, TRC_NONE, group});
            if (index == TRC_NONE ||
                !add_span(&tally->rows.items[index], span, 0, first + i, first + span->after))
                return false;
            continue;
        }
        bool is_span = span->kind == TRC_KIND_SPAN;
        struct trc_row_key key = {span->name, span->kind,
                                  as_tree && is_span ? parents[span->depth] : TRC_NONE, group};
        if (span->flags & TRC_SPAN_LEFT_OUT) {
            if (as_tree)
                parents[span->depth + 1] = key.parent;
            continue;
        }
        if (by_arg && !group_by_arg(tally, block, span, counting->key, &key.group))
            return false;
        uint32_t index = find_row(tally, key);
        if (index == TRC_NONE)
            return false;
        if (as_tree)
            parents[span->depth + 1] = index;
        struct trc_row *row = &tally->rows.items[index];
        if (is_span) {
            if (!add_span(row, span, span->flags, first + i, first + span->after))
                return false;
        } else if (span->kind == TRC_KIND_COUNTER) {
            trc_gauge_add(row->gauge, &block->values.items[span->first_value],
                          (struct trc_sample_order){span->begin_ns, (uint64_t)job << 32 | i});
        } else {
            row->summary.count++;
        }
    }
    tally->spans_seen += block->spans.count;
    return true;
}

static bool take(void *context, const struct trc_block *block, struct trc_job *job,
                 struct trc_error *error)
{
    const struct counting *counting = context;
    struct trc_tally *tally = &counting->tallies.items[job->worker];
    bool as_tree = tally->options.as_tree, by_arg = tally->options.grouping == TRC_BY_ARG;
    if (!trc_array_reserve(&tally->parents, block->spans.count + 2) ||
        (!tally->recent.count && !trc_array_resize(&tally->recent, 256)))
        return trc_out_of_memory(error);
    tally->parents.items[0] = TRC_NONE;
    return (as_tree || by_arg ? count_block(counting, tally, block, job->number, as_tree, by_arg)
                              : count_block(counting, tally, block, job->number, false, false)) ||
           trc_out_of_memory(error);
}

/* Meanwhile `covered_until` in `from` holds each row's index in `into`, for its children. */
static bool merge_tally(struct trc_tally *into, struct trc_tally *from)
{
    for (uint32_t i = 0; i < from->rows.count; i++) {
        struct trc_row *row = &from->rows.items[i];
        struct trc_row_key key = *trc_tally_key(from, i);
        if (key.parent != TRC_NONE)
            key.parent = (uint32_t)from->rows.items[key.parent].covered_until;
        if (into->options.grouping == TRC_BY_ARG && key.group != TRC_NONE &&
            !intern_arg(into, trc_tally_arg(from, key.group), &key.group))
            return false;
        uint32_t index = add_row(into, key);
        if (index == TRC_NONE ||
            !trc_summary_merge(&into->rows.items[index].summary, &row->summary))
            return false;
        if (row->gauge)
            trc_gauge_merge(into->rows.items[index].gauge, row->gauge);
        row->covered_until = index;
        trc_summary_free(&row->summary);
    }
    return true;
}

static void counting_free(struct counting *counting)
{
    TRC_EACH(tally, &counting->tallies)
        trc_tally_free(tally);
    trc_array_free(&counting->tallies);
}

bool trc_tally_take(struct trc_tally *tally, struct trc_road *road,
                    struct trc_tally_options options, struct trc_error *error)
{
    TRC_AUTO(counting_free) struct counting counting = {.road = road};
    const char *key = options.grouping == TRC_BY_ARG ? options.key : NULL;
    counting.key = key ? trc_intern_find(&road->trace.names, trc_text_of(key)) : TRC_NONE;
    while (counting.tallies.count < road->workers)
        if (!trc_array_push(&counting.tallies, (struct trc_tally){.options = options}))
            return trc_out_of_memory(error);
    struct trc_sink sink = {&counting, take, .wants_key = key, .waits_for_ends = true,
                            .needs_no_turns = true};
    if (!trc_road_run(road, &sink, error))
        return false;
    *tally = counting.tallies.items[--counting.tallies.count];
    TRC_EACH(other, &counting.tallies)
        if (!merge_tally(tally, other))
            return trc_out_of_memory(error);
    return true;
}

void trc_tally_free(struct trc_tally *tally)
{
    TRC_EACH(row, &tally->rows) {
        trc_summary_free(&row->summary);
        free(row->gauge);
    }
    trc_array_free(&tally->rows);
    trc_intern_free(&tally->keys);
    trc_intern_free(&tally->args);
    trc_array_free(&tally->recent);
    trc_array_free(&tally->parents);
    trc_buffer_free(&tally->scratch);
}
