/* What a thread's encoder carries from one chunk to the next: its open spans, with their metadata.
 * A zeroed stack is a thread with no events. */
#ifndef TRC_FORMAT_STACK_H
#define TRC_FORMAT_STACK_H

#include "format/buffer.h"
#include "format/model.h"

struct trc_open_span {
    int64_t begin_ns;
    int64_t self_ns;
    uint32_t label;
    uint32_t first_value;
    uint32_t first_text;
    uint8_t context;
    bool lacks_values; /* its metadata would have taken the stack past its limits */
};

struct trc_stack {
    /* Item 0 stands for the thread itself, so that there is always a top once events are added. */
    TRC_ARRAY(struct trc_open_span) spans;
    TRC_ARRAY(struct trc_value) values; /* a string's `bits` is its offset in `texts` */
    struct trc_buffer texts;
    uint64_t events;
    int64_t time_ns; /* of the last event */
};

static inline uint32_t trc_stack_depth(const struct trc_stack *stack)
{
    return stack->spans.count ? (uint32_t)stack->spans.count - 1 : 0;
}

/* Returns a new top with no metadata, or NULL without memory. */
static inline struct trc_open_span *trc_stack_push(struct trc_stack *stack, uint32_t label,
                                                   int64_t begin_ns)
{
    struct trc_open_span span = {.begin_ns = begin_ns,
                                 .label = label,
                                 .first_value = (uint32_t)stack->values.count,
                                 .first_text = (uint32_t)stack->texts.count};
    return trc_array_push(&stack->spans, span) ? trc_array_last(&stack->spans) : NULL;
}

static inline void trc_stack_pop(struct trc_stack *stack)
{
    const struct trc_open_span *top = &stack->spans.items[--stack->spans.count];
    stack->values.count = top->first_value;
    stack->texts.count = top->first_text;
}

/* The values of `spans.items[index]` are those from its `first_value` up to this. */
static inline size_t trc_stack_values_end(const struct trc_stack *stack, size_t index)
{
    return index + 1 < stack->spans.count ? stack->spans.items[index + 1].first_value
                                          : stack->values.count;
}

/* A string's text is valid until the stack changes. */
static inline struct trc_value trc_stack_value(const struct trc_stack *stack, size_t index)
{
    struct trc_value value = stack->values.items[index];
    if (value.type == TRC_TYPE_STRING)
        value.text = (const char *)stack->texts.items + value.bits;
    return value;
}

/* Both give the top span copies of the values, or, if that would pass a limit, return false and
 * change nothing. The first is for a new top; the second replaces values with the same keys. */
bool trc_stack_add_values(struct trc_stack *stack, const struct trc_value *values, size_t count);
bool trc_stack_set_values(struct trc_stack *stack, const struct trc_value *values, size_t count);

/* Makes the stack that of a thread with no events, and keeps its memory. */
void trc_stack_reset(struct trc_stack *stack);
void trc_stack_free(struct trc_stack *stack);

#endif
