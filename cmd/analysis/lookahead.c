#include "cmd/analysis/lookahead.h"

static void forget_ended(struct trc_lookahead *lookahead, uint32_t stream, uint32_t chunk,
                         bool needs_ends)
{
    size_t known = 0;
    while (lookahead->stream == stream && known < lookahead->fates.count &&
           lookahead->fates.items[known].last_chunk > chunk &&
           (lookahead->fates.items[known].is_read || !needs_ends))
        known++;
    lookahead->stream = stream;
    lookahead->fates.count = known;
    lookahead->metadata.spans.count = known ? known + 1 : 0;
}

/* From the catalog alone. A stream's last chunk lets no span through, which ends the walk. */
static void find_last_chunks(struct trc_lookahead *lookahead, const struct trc_trace *trace,
                             uint32_t chunk, size_t known)
{
    bool is_annotated = false;
    for (size_t open = lookahead->fates.count; open > known;) {
        const struct trc_located_chunk *located = &trace->chunks.items[++chunk];
        is_annotated |= located->chunk.annotates_open;
        while (open > TRC_MAX(known, trc_spans_passing_through(located)))
            lookahead->fates.items[--open] = (struct trc_fate){chunk, is_annotated, false, 0};
    }
}

static bool read_fates(struct trc_lookahead *lookahead, const struct trc_trace *trace,
                       struct trc_decoding decoding, bool needs_ends, size_t known,
                       struct trc_error *error)
{
    bool needs_values = decoding.wants_all_keys || decoding.key_count;
    uint32_t loaded = TRC_NONE;
    for (size_t depth = known; depth < lookahead->fates.count; depth++) {
        struct trc_fate *fate = &lookahead->fates.items[depth];
        struct trc_open_span *top = trc_stack_push(&lookahead->metadata, 0, 0);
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
            if (!trc_stack_add_values(&lookahead->metadata, top, value, 1))
                return trc_fail(error, "the metadata of one thread's open spans is past its limit");
    }
    return true;
}

static bool apply_fate(const struct trc_lookahead *lookahead, size_t depth, struct trc_block *block)
{
    const struct trc_fate *fate = &lookahead->fates.items[depth];
    uint32_t index = block->open.items[depth];
    if (!fate->is_read)
        return true;
    block->spans.items[index].end_ns = fate->end_ns;
    if (!fate->is_annotated)
        return true;
    block->spans.items[index].first_value = 0;
    const struct trc_stack *metadata = &lookahead->metadata;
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
    forget_ended(lookahead, block->stream, chunk, needs_ends);
    size_t known = lookahead->fates.count;
    if (!trc_array_resize(&lookahead->fates, block->open.count))
        return trc_out_of_memory(error);
    find_last_chunks(lookahead, trace, chunk, known);
    if (!read_fates(lookahead, trace, decoding, needs_ends, known, error))
        return false;
    for (size_t depth = 0; depth < block->open.count; depth++)
        if (!apply_fate(lookahead, depth, block))
            return trc_out_of_memory(error);
    return true;
}

void trc_lookahead_free(struct trc_lookahead *lookahead)
{
    trc_fetcher_free(&lookahead->fetcher);
    trc_block_free(&lookahead->block);
    trc_array_free(&lookahead->fates);
    trc_stack_free(&lookahead->metadata);
}
