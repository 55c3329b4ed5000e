/* Turns a chunk's frame into a block. It trusts nothing in the frame. */
#ifndef TRC_FORMAT_DECODER_H
#define TRC_FORMAT_DECODER_H

#include "format/block.h"
#include "format/column.h"
#include "format/frame.h"

struct trc_decoding {
    const struct trc_chunk *chunk; /* what the catalog says, which the frame must confirm */
    const uint32_t *labels;        /* names by label index: at least `chunk->label_count` */
    const uint32_t *renames;       /* new names of events, by name; or NULL */
    int64_t offset_ns;             /* added to every time */
    /* Spans open at the start from this depth on get a begin event, at their true time. */
    uint32_t inherited;
    bool is_summary;       /* as its recording says, which the frame must confirm */
    bool wants_only_marks; /* which a batch may or may not list apart */
    /* Columns are decoded only if they are asked for here, or hold a counter's values. */
    bool wants_all_keys;
    const uint32_t *keys;
    size_t key_count;
};

struct trc_decoded_shape {
    uint32_t name;
    /* The hot loop takes an event if the depth, with the event's own span, is at least this: always
     * for a plain begin, inside a span for an end, and never for the rest. */
    uint32_t least_reach;
    uint32_t first_column; /* in the decoder's `shape_columns` */
    uint16_t column_count; /* of those that are wanted */
    uint16_t value_count;
    uint8_t kind;
    bool may_repeat_keys;
};

struct trc_context {
    uint16_t count;
    uint16_t shapes[256]; /* by symbol */
};

struct trc_decoded_level {
    uint32_t span;
    uint32_t context;
};

/* Zeroed, it is ready. */
struct trc_decoder {
    struct trc_frame_reader frames;
    const Trc__Batch *batch;
    TRC_ARRAY(struct trc_decoded_shape) shapes;
    TRC_ARRAY(uint32_t) shape_columns;
    TRC_ARRAY(struct trc_column_reader) columns;
    TRC_ARRAY(struct trc_decoded_level) levels;
    TRC_ARRAY(struct trc_context) contexts;
};

/* Decompresses and unpacks a frame. Errors do not say which chunk it is. */
bool trc_decoder_open(struct trc_decoder *decoder, const void *frame, const struct trc_chunk *chunk,
                      struct trc_error *error);

/* Decodes the open frame. The block's strings are valid until the next frame is opened. */
bool trc_decode(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                struct trc_block *block, struct trc_error *error);

/* The same, but it stops after the spans open at the start, which is much less work. They have
 * their begin and metadata, and their end unless they end later. */
bool trc_decode_open_spans(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                           struct trc_block *block, struct trc_error *error);

void trc_decoder_free(struct trc_decoder *decoder);

#endif
