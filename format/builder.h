/* Encodes one thread's events into a chunk. The recorder, recovery and `trc filter` all use it.
 * Running out of memory is remembered, and fails trc_builder_finish(). */
#ifndef TRC_FORMAT_BUILDER_H
#define TRC_FORMAT_BUILDER_H

#include "format/column.h"
#include "format/frame.h"
#include "format/intern.h"
#include "format/stack.h"

struct trc_shape {
    enum trc_kind kind;
    uint32_t label;
    uint32_t first_column; /* in `shape_columns` */
    uint32_t column_count;
};

/* Large: allocate it with calloc(). */
struct trc_builder {
    struct trc_stack *stack;
    struct trc_chunk chunk; /* the caller may set `live_position` and `from_live_file` */
    uint64_t shortened;     /* values left out at a limit; the caller takes the count */
    size_t event_count;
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
    struct trc_frame_writer frames; /* `frames.frame` is the result */

    struct trc_string_cache strings;
    struct trc_context contexts[TRC_CONTEXT_COUNT];
    uint8_t places[TRC_CONTEXT_COUNT][256 + 64]; /* guesses; padded to spread over cache sets */
    uint8_t symbols[TRC_MAX_CHUNK_EVENTS];
    uint8_t deltas[TRC_MAX_CHUNK_EVENTS];
    uint8_t delta_rests[TRC_MAX_CHUNK_EVENTS * TRC_MAX_VARINT_SIZE];
};

/* Starts a chunk where `stack` left off. For a thread's first chunk, set `stack->time_ns` to the
 * time of the first event. */
bool trc_builder_start(struct trc_builder *builder, struct trc_stack *stack, uint32_t thread,
                       struct trc_error *error);

/* Check before each event. */
static inline bool trc_builder_is_full(const struct trc_builder *builder)
{
    return builder->event_count == TRC_MAX_CHUNK_EVENTS || builder->weight > 1 << 20;
}

/* Returns this chunk's number for the shape, or TRC_NONE without memory. It looks at the keys and
 * types of the values, of which there are at most TRC_MAX_KEYS. */
uint32_t trc_builder_shape(struct trc_builder *builder, enum trc_kind kind, uint32_t label,
                           const struct trc_value *values, size_t count);

/* Adds an event of any shape. An end or an annotation needs an open span, and a begin needs fewer
 * than TRC_MAX_OPEN_SPANS. A time before the last event's becomes equal to it. */
void trc_builder_add(struct trc_builder *builder, uint32_t shape, int64_t time_ns,
                     const struct trc_value *values);

/* Says that this much of the time before the next event is not the open span's self time. */
void trc_builder_hide(struct trc_builder *builder, int64_t hidden_ns);

/* Makes the frame, and completes `chunk`. */
bool trc_builder_finish(struct trc_builder *builder, uint64_t recording, struct trc_error *error);

void trc_builder_destroy(struct trc_builder **builder);

/* The rest is inline because it runs for every event. */

uint8_t trc_builder_place_shape(struct trc_builder *builder, uint8_t context, uint32_t shape);
void trc_builder_end_inherited(struct trc_builder *builder);

static inline void trc_builder_append(struct trc_builder *builder, uint8_t symbol, int64_t time_ns)
{
    struct trc_stack *stack = builder->stack;
    int64_t delta = TRC_MAX(time_ns - stack->time_ns, 0);
    size_t event = builder->event_count++;
    size_t rest = builder->rest_count;
    stack->time_ns += delta;
    trc_array_last(&stack->spans)->self_ns += delta;
    bool has_rest = delta >= 0x80;
    if (__builtin_expect(delta < 0x4000, 1)) {
        /* No branch on `has_rest`, which is a coin toss for spans of about 100 ns. */
        builder->delta_rests[rest] = (uint8_t)(delta >> 7);
        builder->rest_count = rest + has_rest;
    } else {
        uint8_t *end = trc_put_varint(builder->delta_rests + rest, (uint64_t)delta >> 7);
        builder->rest_count = (size_t)(end - builder->delta_rests);
    }
    builder->deltas[event] = (uint8_t)((delta & 0x7f) | has_rest << 7);
    builder->symbols[event] = symbol;
}

static inline uint8_t trc_builder_symbol(struct trc_builder *builder, uint32_t shape)
{
    uint8_t context = trc_array_last(&builder->stack->spans)->context;
    uint8_t place = builder->places[context][shape % 256];
    const struct trc_context *known = &builder->contexts[context];
    if (__builtin_expect(place < known->count && known->shapes[place] == shape, 1))
        return place + TRC_SYMBOL_FIRST_PLACE;
    return trc_builder_place_shape(builder, context, shape);
}

static inline void trc_builder_pop(struct trc_builder *builder)
{
    if (__builtin_expect(builder->stack->spans.count - 1 <= builder->chunk.open_least, 0))
        trc_builder_end_inherited(builder);
    trc_stack_pop(builder->stack);
}

/* The same as trc_builder_add(), for a span's shape with no metadata. */
static inline void trc_builder_begin(struct trc_builder *builder, uint32_t shape, uint32_t label,
                                     int64_t time_ns)
{
    trc_builder_append(builder, trc_builder_symbol(builder, shape), time_ns);
    struct trc_open_span *span = trc_stack_push(builder->stack, label, builder->stack->time_ns);
    if (span)
        span->context = (uint8_t)shape;
    else
        builder->failed = true;
    builder->chunk.spans++;
}

/* Ends the innermost open span, of which there must be one. */
static inline void trc_builder_end(struct trc_builder *builder, int64_t time_ns)
{
    trc_builder_append(builder, TRC_SYMBOL_END, time_ns);
    trc_builder_pop(builder);
}

#endif
