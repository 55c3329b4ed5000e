/* One gzip member, made of pieces that are compressed apart and so in parallel. */
#ifndef TRC_CMD_EXPORT_GZIP_H
#define TRC_CMD_EXPORT_GZIP_H

#include "format/buffer.h"

/* One thread's compressor, and the last piece that it made. A zeroed one is ready. */
struct trc_gzip_piece {
    struct z_stream_s *stream;
    struct trc_buffer bytes; /* `failed` without memory */
    uint32_t checksum;
    size_t plain_size;
};

/* What the trailer needs to know of the pieces so far. */
struct trc_gzip_member {
    uint32_t checksum;
    uint64_t plain_size;
};

/* Whether a path, which may be NULL, ends in .gz in any case. */
bool trc_gzip_is_wanted(const char *path);

void trc_gzip_append_header(struct trc_buffer *buffer);
void trc_gzip_compress(struct trc_gzip_piece *piece, const struct trc_buffer *plain);
/* Call it for each piece in the order in which they are written. */
void trc_gzip_count(struct trc_gzip_member *member, const struct trc_gzip_piece *piece);
void trc_gzip_append_trailer(struct trc_buffer *buffer, const struct trc_gzip_member *member);

void trc_gzip_piece_free(struct trc_gzip_piece *piece);

#endif
