#include "format/stack.h"

/* Every chunk repeats the metadata of the spans open at its start, and must fit in a frame. */
enum {
    MAX_VALUES = 256 << 10,
    MAX_TEXT = 8 << 20,
};

struct trc_open_span *trc_stack_push(struct trc_stack *stack, uint32_t label, int64_t begin_ns)
{
    if (!trc_array_resize(&stack->spans, TRC_MAX(stack->spans.count, 1) + 1))
        return NULL;
    struct trc_open_span *top = trc_array_last(&stack->spans);
    *top = (struct trc_open_span){.begin_ns = begin_ns, .label = label, .ends = top[-1].ends};
    return top;
}

static inline bool make_room(struct trc_stack *stack, const struct trc_open_span *top,
                             const struct trc_value *values, size_t count)
{
    size_t text_size = top->ends.texts;
    for (size_t i = 0; i < count; i++)
        text_size += values[i].size;
    size_t value_count = top->ends.values + count;
    return value_count <= MAX_VALUES && text_size <= MAX_TEXT &&
           trc_array_reserve(&stack->values, value_count) &&
           trc_array_reserve(&stack->texts, text_size + 1);
}

static inline void store(struct trc_stack *stack, struct trc_open_span *top, struct trc_value *to,
                         const struct trc_value *value)
{
    to->key = value->key;
    to->type = value->type;
    to->size = value->size;
    to->bits = value->bits;
    if (value->type == TRC_TYPE_STRING) {
        to->bits = top->ends.texts;
        trc_copy_bytes(stack->texts.items + top->ends.texts, value->text, value->size);
        top->ends.texts += value->size;
    }
}

bool trc_stack_add_values(struct trc_stack *stack, struct trc_open_span *top,
                          const struct trc_value *values, size_t count)
{
    if (!make_room(stack, top, values, count))
        return false;
    for (size_t i = 0; i < count; i++)
        store(stack, top, &stack->values.items[top->ends.values++], &values[i]);
    return true;
}

/* Searches from the end, since of two values with one key the later holds. */
static struct trc_value *find_value(const struct trc_stack *stack, const struct trc_open_span *top,
                                    uint32_t key)
{
    for (size_t i = top->ends.values; i > top[-1].ends.values; i--)
        if (stack->values.items[i - 1].key == key)
            return &stack->values.items[i - 1];
    return NULL;
}

/* Closes the hole, so that annotating one span for ever takes no more memory. */
static void remove_text(struct trc_stack *stack, struct trc_open_span *top,
                        const struct trc_value *old)
{
    size_t end = old->bits + old->size;
    memmove(stack->texts.items + old->bits, stack->texts.items + end, top->ends.texts - end);
    top->ends.texts -= old->size;
    for (size_t i = top[-1].ends.values; i < top->ends.values; i++) {
        struct trc_value *value = &stack->values.items[i];
        if (value->type == TRC_TYPE_STRING && value->bits >= end)
            value->bits -= old->size;
    }
}

bool trc_stack_set_values(struct trc_stack *stack, const struct trc_value *values, size_t count)
{
    struct trc_open_span *top = trc_array_last(&stack->spans);
    size_t keys = top->ends.values - top[-1].ends.values;
    if (keys + count > TRC_MAX_KEYS)
        for (size_t i = 0; i < count; i++)
            keys += !find_value(stack, top, values[i].key);
    if (top->lacks_values || keys > TRC_MAX_KEYS || !make_room(stack, top, values, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct trc_value *to = find_value(stack, top, values[i].key);
        if (to && to->type == TRC_TYPE_STRING)
            remove_text(stack, top, to);
        store(stack, top, to ? to : &stack->values.items[top->ends.values++], &values[i]);
    }
    return true;
}

void trc_stack_reset(struct trc_stack *stack)
{
    stack->spans.count = 0;
    stack->events = 0;
    stack->time_ns = 0;
}

void trc_stack_free(struct trc_stack *stack)
{
    trc_array_free(&stack->spans);
    trc_array_free(&stack->values);
    trc_array_free(&stack->texts);
    trc_stack_reset(stack);
}
