/* A window that slides over a file's text, which may be gzipped or compressed with zstd. */
#ifndef TRC_CMD_IMPORT_SOURCE_H
#define TRC_CMD_IMPORT_SOURCE_H

#include "format/buffer.h"
#include "format/error.h"

#include <zlib.h>
#include <zstd.h>

enum {
    TRC_SOURCE_PADDING = 16 /* quotes after the window, which end every loop of the tokenizer */
};

/* Set `descriptor`, of a regular file, and zero the rest. */
struct trc_source {
    int descriptor;
    struct trc_buffer window;
    uint64_t window_offset; /* in the text */
    bool is_at_end;
    bool is_broken; /* the compressed data is damaged or cut short there */

    uint64_t file_offset;
    struct trc_buffer packed;
    size_t packed_used;
    z_stream *gzip;
    ZSTD_DCtx *zstd;
    bool is_between_parts; /* of the compressed data, where it may end */
};

bool trc_source_open(struct trc_source *source, struct trc_error *error);

/* Drops the window's first `used` bytes, and adds up to `wanted` more. */
bool trc_source_slide(struct trc_source *source, size_t used, size_t wanted,
                      struct trc_error *error);

void trc_source_free(struct trc_source *source);

#endif
