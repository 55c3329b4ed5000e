#include "format/block.h"

bool trc_block_set_value(struct trc_block *block, uint32_t index, const struct trc_value *value)
{
    if (!trc_array_reserve(&block->values, block->values.count + 1))
        return false;
    uint32_t *link = &block->spans.items[index].first_value;
    for (size_t keys = 1; *link && block->values.items[*link].key != value->key; keys++) {
        if (keys == TRC_MAX_KEYS)
            return false;
        link = &block->values.items[*link].next;
    }
    uint32_t next = *link ? block->values.items[*link].next : 0;
    if (!*link)
        *link = (uint32_t)block->values.count++;
    block->values.items[*link] = *value;
    block->values.items[*link].next = next;
    return true;
}

bool trc_block_cut(struct trc_block *block, uint32_t survivors, int64_t time_ns)
{
    while (block->open.count > survivors) {
        uint32_t index = block->open.items[--block->open.count];
        struct trc_span *span = &block->spans.items[index];
        int64_t last_ns =
            block->times_ns.count ? *trc_array_last(&block->times_ns) : block->start_ns;
        span->end_ns = TRC_MAX(time_ns, block->end_ns);
        span->self_ns += span->end_ns - block->end_ns;
        span->flags = (span->flags & (uint8_t)~TRC_SPAN_ENDS_LATER) | TRC_SPAN_PARTIAL;
        int64_t hidden_ns = last_ns < block->end_ns ? block->trailing_hidden_ns : 0;
        block->end_ns = span->end_ns;
        if (!trc_array_push(&block->events, index << 1 | 1) ||
            !trc_array_push(&block->times_ns, span->end_ns) ||
            (block->hidden_ns.count && !trc_array_push(&block->hidden_ns, hidden_ns)))
            return false;
    }
    return true;
}

void trc_block_clear_timers(struct trc_block *block)
{
    TRC_EACH(timer, &block->timers)
        trc_timer_free(timer);
    block->timers.count = 0;
}

void trc_block_free(struct trc_block *block)
{
    trc_block_clear_timers(block);
    trc_array_free(&block->timers);
    trc_array_free(&block->spans);
    trc_array_free(&block->values);
    trc_array_free(&block->events);
    trc_array_free(&block->times_ns);
    trc_array_free(&block->hidden_ns);
    trc_array_free(&block->open);
}
