/* Reads the chunks of a trace from its files. Each thread needs a fetcher of its own. */
#ifndef TRC_FORMAT_FETCH_H
#define TRC_FORMAT_FETCH_H

#include "format/decoder.h"
#include "format/trace.h"

/* Zeroed, it is ready. */
struct trc_fetcher {
    uint32_t open_file_plus_one;
    int descriptor;
    struct trc_buffer frame;
    struct trc_decoder decoder;
};

/* Reads a chunk into `frame` and, unless it is `checked`, tests it against its hash. */
enum trc_read_status trc_fetch_frame(struct trc_fetcher *fetcher, const struct trc_trace *trace,
                                     const struct trc_located_chunk *located,
                                     struct trc_error *error);

enum trc_fetch_part {
    TRC_FETCH_ALL,
    TRC_FETCH_OPEN_SPANS, /* see trc_decode_open_spans() */
};

/* Reads and decodes a chunk. It sets `decoding->chunk`; the rest is the caller's. */
bool trc_fetch_block(struct trc_fetcher *fetcher, const struct trc_trace *trace,
                     const struct trc_located_chunk *located, enum trc_fetch_part part,
                     struct trc_decoding decoding, struct trc_block *block,
                     struct trc_error *error);

void trc_fetcher_free(struct trc_fetcher *fetcher);

#endif
