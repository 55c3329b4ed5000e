#include "cmd/export/gzip.h"

#include <endian.h>
#include <limits.h>
#include <strings.h>
#include <zlib.h>

enum {
    MEMORY_LEVEL = 8,
    OUTPUT_STEP = 256 << 10,
};

bool trc_gzip_is_wanted(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, ".gz") == 0;
}

void trc_gzip_append_header(struct trc_buffer *buffer)
{
    /* Deflate, with no name and no date, made on Unix. */
    static const uint8_t header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    trc_buffer_append(buffer, header, sizeof header);
}

static bool reset_stream(struct trc_gzip_piece *piece)
{
    if (piece->stream)
        return deflateReset(piece->stream) == Z_OK;
    piece->stream = calloc(1, sizeof *piece->stream);
    return piece->stream && deflateInit2(piece->stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS,
                                         MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
}

void trc_gzip_compress(struct trc_gzip_piece *piece, const struct trc_buffer *plain)
{
    piece->bytes.count = 0;
    if (plain->failed || plain->count > UINT_MAX || !reset_stream(piece)) {
        piece->bytes.failed = true;
        return;
    }
    piece->checksum = (uint32_t)crc32_z(0, plain->items, plain->count);
    piece->plain_size = plain->count;

    z_stream *stream = piece->stream;
    stream->next_in = plain->items;
    stream->avail_in = (unsigned)plain->count;
    do {
        stream->next_out = trc_buffer_room(&piece->bytes, OUTPUT_STEP);
        if (!stream->next_out)
            return;
        stream->avail_out = OUTPUT_STEP;
        /* A sync flush ends on a whole byte without ending the stream, so pieces join. */
        deflate(stream, Z_SYNC_FLUSH);
        piece->bytes.count += OUTPUT_STEP - stream->avail_out;
    } while (!stream->avail_out);
}

void trc_gzip_count(struct trc_gzip_member *member, const struct trc_gzip_piece *piece)
{
    member->checksum =
        (uint32_t)crc32_combine(member->checksum, piece->checksum, (z_off_t)piece->plain_size);
    member->plain_size += piece->plain_size;
}

void trc_gzip_append_trailer(struct trc_buffer *buffer, const struct trc_gzip_member *member)
{
    static const uint8_t empty_final_block[] = {3, 0};
    uint32_t trailer[] = {htole32(member->checksum), htole32((uint32_t)member->plain_size)};
    trc_buffer_append(buffer, empty_final_block, sizeof empty_final_block);
    trc_buffer_append(buffer, trailer, sizeof trailer);
}

void trc_gzip_piece_free(struct trc_gzip_piece *piece)
{
    if (piece->stream)
        deflateEnd(piece->stream);
    free(piece->stream);
    piece->stream = NULL;
    trc_buffer_free(&piece->bytes);
}
