/* Finds what becomes of the spans that a block leaves open: their last metadata, and their ends.
 * The chunk in which a span ends starts with both, so only that chunk's start has to be decoded. */
#ifndef TRC_CMD_ANALYSIS_LOOKAHEAD_H
#define TRC_CMD_ANALYSIS_LOOKAHEAD_H

#include "format/fetch.h"
#include "format/intern.h"
#include "format/stack.h"

struct trc_fate {
    uint32_t last_chunk;
    bool is_annotated; /* perhaps, in a later chunk */
    bool is_read;
    int64_t end_ns;
};

/* What is known of one stream's open spans. The outer ones stay the same from chunk to chunk. */
struct trc_outlook {
    uint32_t stream;
    TRC_ARRAY(struct trc_fate) fates; /* by depth */
    struct trc_stack metadata;        /* of the same spans */
};

/* One for each worker. It must be given each stream's chunks in rising order, but streams may take
 * turns. Zeroed, it is ready. */
struct trc_lookahead {
    struct trc_fetcher fetcher;
    struct trc_block block;
    struct trc_intern owners;
    TRC_ARRAY(struct trc_outlook) outlooks; /* by owner: a long stream, or all the short ones */
};

/* Completes the open spans of `block`, which is chunk number `chunk` decoded by `decoding`. Without
 * `needs_ends` it does only what annotations call for. The strings last until the next call. */
bool trc_lookahead_complete(struct trc_lookahead *lookahead, const struct trc_trace *trace,
                            uint32_t chunk, struct trc_decoding decoding, bool needs_ends,
                            struct trc_block *block, struct trc_error *error);

/* How many of the spans that are open at a chunk's start go on into the next. */
static inline uint32_t trc_spans_passing_through(const struct trc_located_chunk *located)
{
    return TRC_MIN(located->chunk.open_least, located->survivors);
}

void trc_lookahead_free(struct trc_lookahead *lookahead);

#endif
