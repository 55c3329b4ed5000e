/* What a thread's encoder carries from one chunk to the next: its open spans, with their metadata.
 * A zeroed stack is a thread with no events. */
#ifndef TRC_FORMAT_STACK_H
#define TRC_FORMAT_STACK_H

#include "format/array.h"
#include "format/model.h"

struct trc_open_span {
    int64_t begin_ns;
    int64_t self_ns;
    const void *source; /* see trc_pen_step() */
    uint32_t label;
    uint16_t shape;    /* in the chunk being built; its low byte is the context */
    bool lacks_values; /* its metadata would have taken the stack past its limits */
    struct trc_stack_ends {
        uint32_t values;
        uint32_t texts;
    } ends; /* of its metadata, which starts where that of the span below it ends */
};

struct trc_stack {
    /* Item 0 stands for the thread itself, so that there is always a top once events are added. */
    TRC_ARRAY(struct trc_open_span) spans;
    /* The spans say how much of these two is in use, so that an end need not touch them. */
    TRC_ARRAY(struct trc_value) values; /* a string's `bits` is its offset in `texts` */
    TRC_ARRAY(char) texts;
    uint64_t events;
    int64_t time_ns; /* of the last event */
};

static inline uint32_t trc_stack_depth(const struct trc_stack *stack)
{
    return stack->spans.count ? (uint32_t)stack->spans.count - 1 : 0;
}

/* Returns a new top with no metadata, or NULL without memory. */
struct trc_open_span *trc_stack_push(struct trc_stack *stack, uint32_t label, int64_t begin_ns);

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
bool trc_stack_add_values(struct trc_stack *stack, struct trc_open_span *top,
                          const struct trc_value *values, size_t count);
bool trc_stack_set_values(struct trc_stack *stack, const struct trc_value *values, size_t count);

/* Makes the stack that of a thread with no events, and keeps its memory. */
void trc_stack_reset(struct trc_stack *stack);
void trc_stack_free(struct trc_stack *stack);

#endif
