#include "cmd/analysis/shortlist.h"

struct trc_block_copy {
    TRC_ARRAY(struct trc_span) spans;
    TRC_ARRAY(struct trc_timer) timers; /* whose memory stays the block's */
};

bool trc_shortlist_start(struct trc_shortlist *list, const struct trc_road *road)
{
    return trc_array_resize(&list->is_listed, road->trace.names.keys.count) &&
           trc_array_resize(&list->copies, road->workers);
}

bool trc_shortlist_fold(struct trc_shortlist *list, const struct trc_block *block,
                        const struct trc_job *job, struct trc_block *folded)
{
    struct trc_block_copy *copy = &list->copies.items[job->worker];
    if (!trc_array_reserve(&copy->spans, block->spans.count) ||
        !trc_array_reserve(&copy->timers, block->timers.count))
        return false;
    *folded = *block;
    folded->spans.items = copy->spans.items;
    folded->timers.items = copy->timers.items;
    folded->timers.count = 0;
    for (size_t i = 0; i < block->spans.count; i++) {
        struct trc_span span = block->spans.items[i];
        if (span.kind == TRC_KIND_SPAN)
            span.name = list->is_listed.items[span.name] ? span.name : list->folded_name;
        else if (list->has_only_spans)
            span.flags |= TRC_SPAN_LEFT_OUT;
        copy->spans.items[i] = span;
    }
    TRC_EACH(given, &block->timers) {
        struct trc_timer timer = *given;
        if (timer.kind == TRC_KIND_SPAN && !list->is_listed.items[timer.name])
            timer.name = list->folded_name;
        if (timer.kind == TRC_KIND_SPAN || !list->has_only_spans)
            copy->timers.items[folded->timers.count++] = timer;
    }
    return true;
}

void trc_shortlist_free(struct trc_shortlist *list)
{
    TRC_EACH(copy, &list->copies) {
        trc_array_free(&copy->spans);
        trc_array_free(&copy->timers);
    }
    trc_array_free(&list->copies);
    trc_array_free(&list->is_listed);
}
