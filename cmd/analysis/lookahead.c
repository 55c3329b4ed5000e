#include "cmd/analysis/lookahead.h"

enum {
    MAX_CHUNKS_OF_SHORT_STREAM = 64
};

/* Finding where `main` ends walks the rest of its stream. Doing so anew whenever threads take turns
 * would be quadratic, so a long stream keeps its outlook. NULL without memory. */
static struct trc_outlook *outlook_of(struct trc_lookahead *lookahead,
                                      const struct trc_trace *trace, uint32_t stream)
{
    bool is_long = trace->streams.items[stream].chunk_count > MAX_CHUNKS_OF_SHORT_STREAM;
    uint32_t owner = is_long ? stream : TRC_NONE;
    uint32_t index = trc_intern_add(&lookahead->owners, TRC_KEY(owner));
    if (index == TRC_NONE || !trc_array_resize(&lookahead->outlooks, lookahead->owners.keys.count))
        return NULL;
    return &lookahead->outlooks.items[index];
}

static void forget_ended(struct trc_outlook *outlook, uint32_t stream, uint32_t chunk,
                         bool needs_ends)
{
    size_t known = 0;
    while (outlook->stream == stream && known < outlook->fates.count &&
           outlook->fates.items[known].last_chunk > chunk &&
           (outlook->fates.items[known].is_read || !needs_ends))
        known++;
    outlook->stream = stream;
    outlook->fates.count = known;
    outlook->metadata.spans.count = known ? known + 1 : 0;
}

/* From the catalog alone. A stream's last chunk lets no span through, which ends the walk. */
static void find_last_chunks(struct trc_outlook *outlook, const struct trc_trace *trace,
                             uint32_t chunk, size_t known)
{
    bool is_annotated = false;
    for (size_t open = outlook->fates.count; open > known;) {
        const struct trc_located_chunk *located = &trace->chunks.items[++chunk];
        is_annotated |= located->chunk.annotates_open;
        while (open > TRC_MAX(known, trc_spans_passing_through(located)))
            outlook->fates.items[--open] = (struct trc_fate){chunk, is_annotated, false, 0};
    }
}

static bool read_fates(struct trc_lookahead *lookahead, struct trc_outlook *outlook,
                       const struct trc_trace *trace, struct trc_decoding decoding, bool needs_ends,
                       size_t known, struct trc_error *error)
{
    bool needs_values = decoding.wants_all_keys || decoding.key_count;
    uint32_t loaded = TRC_NONE;
    for (size_t depth = known; depth < outlook->fates.count; depth++) {
        struct trc_fate *fate = &outlook->fates.items[depth];
        struct trc_open_span *top = trc_stack_push(&outlook->metadata, 0, 0);
        if (!top)
            return trc_out_of_memory(error);
        fate->is_read = needs_ends || (needs_values && fate->is_annotated);
        if (!fate->is_read)
            continue;
        if (loaded != fate->last_chunk &&
            !trc_fetch_block(&lookahead->fetcher, trace, &trace->chunks.items[fate->last_chunk],
                             TRC_FETCH_OPEN_SPANS, decoding, &lookahead->block, error))
            return false;
        loaded = fate->last_chunk;
        const struct trc_span *span = &lookahead->block.spans.items[depth];
        fate->end_ns =
            span->flags & TRC_SPAN_ENDS_LATER ? trc_chunk_cut_ns(trace, loaded) : span->end_ns;
        TRC_EACH_VALUE(value, &lookahead->block, span)
            if (!trc_stack_add_values(&outlook->metadata, top, value, 1))
                return trc_fail(error, "the metadata of one thread's open spans is past its limit");
    }
    return true;
}

static bool apply_fate(const struct trc_outlook *outlook, size_t depth, struct trc_block *block)
{
    const struct trc_fate *fate = &outlook->fates.items[depth];
    uint32_t index = block->open.items[depth];
    if (!fate->is_read)
        return true;
    block->spans.items[index].end_ns = fate->end_ns;
    if (!fate->is_annotated)
        return true;
    block->spans.items[index].first_value = 0;
    const struct trc_stack *metadata = &outlook->metadata;
    for (size_t i = metadata->spans.items[depth].ends.values;
         i < metadata->spans.items[depth + 1].ends.values; i++) {
        struct trc_value value = trc_stack_value(metadata, i);
        if (!trc_block_set_value(block, index, &value))
            return false;
    }
    return true;
}

bool trc_lookahead_complete(struct trc_lookahead *lookahead, const struct trc_trace *trace,
                            uint32_t chunk, struct trc_decoding decoding, bool needs_ends,
                            struct trc_block *block, struct trc_error *error)
{
    struct trc_outlook *outlook = outlook_of(lookahead, trace, block->stream);
    if (!outlook)
        return trc_out_of_memory(error);
    forget_ended(outlook, block->stream, chunk, needs_ends);
    size_t known = outlook->fates.count;
    if (!trc_array_resize(&outlook->fates, block->open.count))
        return trc_out_of_memory(error);
    find_last_chunks(outlook, trace, chunk, known);
    if (!read_fates(lookahead, outlook, trace, decoding, needs_ends, known, error))
        return false;
    for (size_t depth = 0; depth < block->open.count; depth++)
        if (!apply_fate(outlook, depth, block))
            return trc_out_of_memory(error);
    return true;
}

void trc_lookahead_free(struct trc_lookahead *lookahead)
{
    trc_fetcher_free(&lookahead->fetcher);
    trc_block_free(&lookahead->block);
    trc_intern_free(&lookahead->owners);
    TRC_EACH(outlook, &lookahead->outlooks) {
        trc_array_free(&outlook->fates);
        trc_stack_free(&outlook->metadata);
    }
    trc_array_free(&lookahead->outlooks);
}
