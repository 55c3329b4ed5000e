#include "format/stack.h"

/* Every chunk repeats the metadata of the spans open at its start, and must fit in a frame. */
enum {
    MAX_VALUES = 256 << 10,
    MAX_TEXT = 8 << 20,
};

static bool make_room(struct trc_stack *stack, const struct trc_value *values, size_t count)
{
    size_t text_size = stack->texts.count;
    for (size_t i = 0; i < count; i++)
        text_size += values[i].type == TRC_TYPE_STRING ? values[i].size : 0;
    size_t value_count = stack->values.count + count;
    return value_count <= MAX_VALUES && text_size <= MAX_TEXT &&
           trc_array_reserve(&stack->values, value_count) &&
           trc_array_reserve(&stack->texts, text_size + 1);
}

static void store(struct trc_stack *stack, struct trc_value *to, const struct trc_value *value)
{
    *to = *value;
    if (value->type == TRC_TYPE_STRING) {
        to->bits = stack->texts.count;
        trc_buffer_append(&stack->texts, value->text, value->size);
    }
}

bool trc_stack_add_values(struct trc_stack *stack, const struct trc_value *values, size_t count)
{
    if (!make_room(stack, values, count))
        return false;
    for (size_t i = 0; i < count; i++)
        store(stack, &stack->values.items[stack->values.count++], &values[i]);
    return true;
}

/* Searches from the end, since of two values with one key the later holds. */
static struct trc_value *find_in_top(const struct trc_stack *stack, uint32_t key)
{
    for (size_t i = stack->values.count; i > trc_array_last(&stack->spans)->first_value; i--)
        if (stack->values.items[i - 1].key == key)
            return &stack->values.items[i - 1];
    return NULL;
}

/* Closes the hole, so that annotating one span for ever takes no more memory. */
static void remove_text(struct trc_stack *stack, const struct trc_value *old)
{
    size_t end = old->bits + old->size;
    memmove(stack->texts.items + old->bits, stack->texts.items + end, stack->texts.count - end);
    stack->texts.count -= old->size;
    for (size_t i = trc_array_last(&stack->spans)->first_value; i < stack->values.count; i++) {
        struct trc_value *value = &stack->values.items[i];
        if (value->type == TRC_TYPE_STRING && value->bits >= end)
            value->bits -= old->size;
    }
}

bool trc_stack_set_values(struct trc_stack *stack, const struct trc_value *values, size_t count)
{
    const struct trc_open_span *top = trc_array_last(&stack->spans);
    size_t keys = stack->values.count - top->first_value;
    if (keys + count > TRC_MAX_KEYS)
        for (size_t i = 0; i < count; i++)
            keys += !find_in_top(stack, values[i].key);
    if (top->lacks_values || keys > TRC_MAX_KEYS || !make_room(stack, values, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct trc_value *to = find_in_top(stack, values[i].key);
        if (to && to->type == TRC_TYPE_STRING)
            remove_text(stack, to);
        store(stack, to ? to : &stack->values.items[stack->values.count++], &values[i]);
    }
    return true;
}

void trc_stack_reset(struct trc_stack *stack)
{
    stack->spans.count = stack->values.count = stack->texts.count = 0;
    stack->events = 0;
    stack->time_ns = 0;
}

void trc_stack_free(struct trc_stack *stack)
{
    trc_array_free(&stack->spans);
    trc_array_free(&stack->values);
    trc_buffer_free(&stack->texts);
    trc_stack_reset(stack);
}
