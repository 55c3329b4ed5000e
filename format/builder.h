/* Encodes one thread's events into a chunk. The recorder, recovery and `trc filter` all use it.
 * Running out of memory is remembered, and fails trc_builder_finish(). */
#ifndef TRC_FORMAT_BUILDER_H
#define TRC_FORMAT_BUILDER_H

#include "format/column.h"
#include "format/frame.h"
#include "format/intern.h"
#include "format/stack.h"

enum {
    TRC_VALUE_WEIGHT = 8,
    TRC_FULL_CHUNK_WEIGHT = 1 << 20,
};

struct trc_shape {
    enum trc_kind kind;
    uint32_t label;
    uint32_t first_column; /* in `shape_columns` */
    uint32_t column_count;
};

struct trc_builder {
    struct trc_stack *stack;
    struct trc_chunk chunk; /* the caller may set `live_position` and `from_live_file` */
    uint64_t shortened;     /* values left out at a limit; the caller takes the count */
    size_t event_count;
    size_t annotation_count;
    size_t rest_count;
    size_t weight; /* about how many bytes the metadata takes */
    bool failed;

    TRC_ARRAY(uint32_t) open_labels;
    TRC_ARRAY(uint64_t) open_gaps_ns, open_self_ns, open_ends_ns;
    TRC_ARRAY(Trc__OpenValue) open_values;
    struct trc_arena open_texts;

    struct trc_intern shape_numbers, column_numbers;
    TRC_ARRAY(struct trc_shape) shapes;
    TRC_ARRAY(uint32_t) shape_columns;
    TRC_ARRAY(struct trc_column_writer) columns; /* those past `column_numbers` are spare */
    struct trc_buffer shape_indexes;
    struct trc_buffer hidden;
    size_t hidden_count;
    TRC_ARRAY(uint64_t) marks;
    int64_t last_mark_ns;           /* since the chunk's start */
    struct trc_frame_writer frames; /* `frames.frame` is the result */

    struct trc_string_cache strings;
    uint8_t context_sizes[TRC_CONTEXT_COUNT];
    /* By context and a shape's low byte: its high byte and its symbol. Padded to spread over the
     * cache. */
    uint16_t known_symbols[TRC_CONTEXT_COUNT][256 + 32];
    uint8_t symbols[TRC_MAX_CHUNK_EVENTS];
    uint8_t deltas[TRC_MAX_CHUNK_EVENTS];
    uint8_t delta_rests[TRC_MAX_CHUNK_EVENTS * TRC_MAX_VARINT_SIZE];
};

/* `level` is that of struct trc_frame_writer. NULL without memory. */
struct trc_builder *trc_builder_create(int level);

/* Starts a chunk where `stack` left off. For a thread's first chunk, set `stack->time_ns` to the
 * time of the first event. */
bool trc_builder_start(struct trc_builder *builder, struct trc_stack *stack, uint32_t thread,
                       struct trc_error *error);

/* Check before each event. */
static inline bool trc_builder_is_full(const struct trc_builder *builder)
{
    return builder->event_count == TRC_MAX_CHUNK_EVENTS || builder->weight > TRC_FULL_CHUNK_WEIGHT;
}

/* Returns this chunk's number for the shape, or TRC_NONE without memory. It looks at the keys and
 * types of the values, of which there are at most TRC_MAX_KEYS. */
uint32_t trc_builder_shape(struct trc_builder *builder, enum trc_kind kind, uint32_t label,
                           const struct trc_value *values, size_t count);

/* Adds an event of any shape, by its number. An end or an annotation needs an open span, and a
 * begin needs fewer than TRC_MAX_OPEN_SPANS. A time before the last event's becomes equal to it. */
void trc_builder_add(struct trc_builder *builder, uint32_t number, int64_t time_ns,
                     const struct trc_value *values);

/* Ends the innermost open span, of which there must be one. */
void trc_builder_end(struct trc_builder *builder, int64_t time_ns);

/* Says that this much of the time before the next event is not the open span's self time. */
void trc_builder_hide(struct trc_builder *builder, int64_t hidden_ns);

/* Makes the frame, and completes `chunk`. */
bool trc_builder_finish(struct trc_builder *builder, uint64_t recording, struct trc_error *error);

void trc_builder_destroy(struct trc_builder **address);

/* The rest is inline because it runs for every event. */

/* The part of a builder that changes with each event. A loop that holds it in a local variable
 * keeps it in registers, and must put it down before any other call to the builder. */
struct trc_pen {
    struct trc_builder *builder;
    struct trc_open_span *top;
    const struct trc_open_span
        *least_top; /* the innermost span that was open at the chunk's start */
    const struct trc_open_span *most_top; /* the last that there is memory for */
    int64_t time_ns;
    size_t event_count;
    size_t rest_count;
};

static inline struct trc_pen trc_pen_take(struct trc_builder *builder)
{
    const struct trc_stack *stack = builder->stack;
    return (struct trc_pen){builder,
                            trc_array_last(&stack->spans),
                            stack->spans.items + builder->chunk.open_least,
                            stack->spans.items +
                                TRC_MIN(stack->spans.capacity - 1, TRC_MAX_OPEN_SPANS),
                            stack->time_ns,
                            builder->event_count,
                            builder->rest_count};
}

static inline void trc_pen_put_down(const struct trc_pen *pen)
{
    struct trc_builder *builder = pen->builder;
    builder->stack->spans.count = (size_t)(pen->top - builder->stack->spans.items) + 1;
    builder->stack->time_ns = pen->time_ns;
    builder->event_count = pen->event_count;
    builder->rest_count = pen->rest_count;
}

/* Adds an event that leaves the stack as it is. */
static inline void trc_pen_mark(struct trc_pen *pen, uint8_t symbol, int64_t time_ns)
{
    struct trc_builder *builder = pen->builder;
    time_ns = TRC_MAX(time_ns, pen->time_ns);
    uint64_t delta = (uint64_t)(time_ns - pen->time_ns);
    pen->time_ns = time_ns;
    pen->top->self_ns += (int64_t)delta;
    size_t has_rest = delta >= 0x80;
    if (__builtin_expect(delta < 0x4000, 1)) {
        /* No branch on `has_rest`, which is a coin toss for spans of about 100 ns. */
        builder->delta_rests[pen->rest_count] = (uint8_t)(delta >> 7);
        pen->rest_count += has_rest;
    } else {
        uint8_t *end = trc_put_varint(builder->delta_rests + pen->rest_count, delta >> 7);
        pen->rest_count = (size_t)(end - builder->delta_rests);
    }
    builder->deltas[pen->event_count] = (uint8_t)(delta | has_rest << 7);
    builder->symbols[pen->event_count++] = symbol;
}

uint8_t trc_builder_place_shape(struct trc_builder *builder, uint8_t context, uint32_t shape);

/* The symbol for a shape, or for an end if `is_shape` is 0. */
static inline uint8_t trc_pen_symbol(const struct trc_pen *pen, uint32_t is_shape, uint32_t shape)
{
    uint8_t context = (uint8_t)pen->top->shape;
    uint32_t symbol = pen->builder->known_symbols[context][shape % 256] ^ (shape & 0xff00);
    if (__builtin_expect(((symbol - 1) & -is_shape) >= UINT8_MAX, 0))
        return trc_builder_place_shape(pen->builder, context, shape);
    return (uint8_t)(symbol & -is_shape);
}

/* Whether trc_pen_step() can take the event. Otherwise it needs trc_builder_add() or _end(). */
static inline bool trc_pen_can_step(const struct trc_pen *pen, uint32_t is_begin)
{
    return pen->top + is_begin > pen->least_top && pen->top < pen->most_top;
}

/* Adds the begin of a span, or with `is_begin` 0 an end. Which it is is a coin toss, so there is no
 * branch on it: an end too writes a span above the top.
 *
 * The caller appends the span's values to their columns. Only a span that is still open when the
 * pen is put down needs them on the stack too, so until then `source` says where the caller has
 * them. */
static inline void trc_pen_step(struct trc_pen *pen, uint32_t is_begin, uint32_t shape,
                                uint32_t label, int64_t time_ns, const void *source)
{
    trc_pen_mark(pen, trc_pen_symbol(pen, is_begin, shape), time_ns);
    pen->top[1].begin_ns = pen->time_ns;
    pen->top[1].self_ns = 0;
    pen->top[1].source = source;
    pen->top[1].label = label;
    pen->top[1].shape = (uint16_t)shape;
    pen->top += 2 * (ptrdiff_t)is_begin - 1;
}

/* The outermost open span that has a `source`; past the top if there is none. */
static inline struct trc_open_span *trc_pen_first_unsettled(const struct trc_pen *pen)
{
    struct trc_open_span *span = pen->top;
    while (span->source)
        span--;
    return span + 1;
}

/* Call it for each open span with a `source`, outermost first, after putting the pen down. */
void trc_builder_settle(struct trc_builder *builder, struct trc_open_span *span,
                        const struct trc_value *values);

static inline void trc_builder_append_value(struct trc_builder *builder, uint32_t column_number,
                                            const struct trc_value *value)
{
    struct trc_column_writer *column = &builder->columns.items[column_number];
    builder->weight += TRC_VALUE_WEIGHT;
    if (column->type == TRC_TYPE_STRING)
        builder->weight += trc_column_append_string(column, column_number, &builder->strings,
                                                    trc_value_text(value));
    else
        trc_column_append_number(column, value->bits);
}

#endif
