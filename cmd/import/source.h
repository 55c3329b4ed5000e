/* A window that slides over a file's text, which may be gzipped or compressed with zstd. */
#ifndef TRC_CMD_IMPORT_SOURCE_H
#define TRC_CMD_IMPORT_SOURCE_H

#include "format/buffer.h"
#include "format/error.h"
#include "format/text.h"

#include <zlib.h>
#include <zstd.h>

/* Set `descriptor`, of a regular file, and zero the rest. */
struct trc_source {
    int descriptor;
    struct trc_text window; /* the tokenizer's padding follows it */
    uint64_t window_offset; /* in the text */
    bool is_at_end;
    struct trc_buffer memory; /* holds the window */

    /* The rest belongs to reading ahead. */
    struct trc_buffer ahead;
    bool has_read_ahead;
    bool is_drained;
    bool is_broken; /* the compressed data is damaged or cut short there */
    size_t block_size;
    uint64_t fingerprint; /* of the text so far */
    uint64_t file_offset;
    struct trc_buffer packed;
    size_t packed_used;
    z_stream *gzip;
    ZSTD_DCtx *zstd;
    bool is_between_parts; /* of the compressed data, where it may end */
};

bool trc_source_open(struct trc_source *source, struct trc_error *error);

/* Reads what the next slide will add. Other threads may read the window meanwhile. */
bool trc_source_read_ahead(struct trc_source *source, struct trc_error *error);

/* Drops the window's first `used` bytes, and adds a block. The first is short, for sniffing. */
bool trc_source_slide(struct trc_source *source, size_t used, struct trc_error *error);

void trc_source_free(struct trc_source *source);

#endif
