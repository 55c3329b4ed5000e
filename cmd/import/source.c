#include "cmd/import/source.h"

#include "cmd/import/json.h"
#include "format/hash.h"

#include <errno.h>
#include <unistd.h>

enum {
    FIRST_BLOCK_SIZE = 1000,
    /* Before a block, for the end of the window, so that sliding seldom copies more than that. */
    HEADROOM = 32 << 10,
    LARGEST_BLOCK_SIZE = (2 << 20) - 2 * HEADROOM,
    PACKED_SIZE = 64 << 10,
    GZIP_WINDOW_BITS = 15 + 16,
};

static bool read_more(struct trc_source *source, struct trc_buffer *into, size_t size,
                      struct trc_error *error)
{
    uint8_t *room = trc_buffer_room(into, size);
    if (!room)
        return trc_out_of_memory(error);
    ssize_t count = pread(source->descriptor, room, size, (off_t)source->file_offset);
    if (count < 0)
        return trc_fail_errno(error, errno, "cannot read");
    source->file_offset += (uint64_t)count;
    into->count += (size_t)count;
    return true;
}

static bool starts_with(const struct trc_buffer *bytes, const char *magic)
{
    return bytes->count >= strlen(magic) && memcmp(bytes->items, magic, strlen(magic)) == 0;
}

bool trc_source_open(struct trc_source *source, struct trc_error *error)
{
    if (!read_more(source, &source->packed, 4, error))
        return false;
    if (starts_with(&source->packed, "\x1f\x8b")) {
        source->gzip = calloc(1, sizeof *source->gzip);
        return (source->gzip && inflateInit2(source->gzip, GZIP_WINDOW_BITS) == Z_OK) ||
               trc_out_of_memory(error);
    }
    if (starts_with(&source->packed, "\x28\xb5\x2f\xfd"))
        return (source->zstd = ZSTD_createDCtx()) || trc_out_of_memory(error);
    source->file_offset = 0;
    return true;
}

/* These two return whether the data made sense. */
static bool unpack_gzip(struct trc_source *source, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
    z_stream *gzip = source->gzip;
    gzip->next_in = (uint8_t *)in->src + in->pos;
    gzip->avail_in = (uInt)(in->size - in->pos);
    gzip->next_out = (uint8_t *)out->dst + out->pos;
    gzip->avail_out = (uInt)(out->size - out->pos);
    int status = inflate(gzip, Z_NO_FLUSH);
    in->pos = in->size - gzip->avail_in;
    out->pos = out->size - gzip->avail_out;
    if (status != Z_BUF_ERROR)
        source->is_between_parts = status == Z_STREAM_END;
    return status == Z_STREAM_END ? inflateReset(gzip) == Z_OK
                                  : status == Z_OK || status == Z_BUF_ERROR;
}

static bool unpack_zstd(struct trc_source *source, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
    size_t before = in->pos + out->pos, hint = ZSTD_decompressStream(source->zstd, out, in);
    if (in->pos + out->pos > before)
        source->is_between_parts = !hint;
    return !ZSTD_isError(hint);
}

static bool unpack(struct trc_source *source, ZSTD_outBuffer *out, struct trc_error *error)
{
    while (out->pos < out->size && !source->is_drained) {
        if (source->packed_used == source->packed.count) {
            source->packed.count = source->packed_used = 0;
            if (!read_more(source, &source->packed, TRC_MIN(out->size, PACKED_SIZE), error))
                return false;
        }
        ZSTD_inBuffer in = {source->packed.items, source->packed.count, source->packed_used};
        size_t before = out->pos;
        bool makes_sense = (source->gzip ? unpack_gzip : unpack_zstd)(source, &in, out);
        source->packed_used = in.pos;
        source->is_drained = !makes_sense || (!in.size && out->pos == before);
        source->is_broken = source->is_drained && !(makes_sense && source->is_between_parts);
    }
    return true;
}

bool trc_source_read_ahead(struct trc_source *source, struct trc_error *error)
{
    if (source->has_read_ahead)
        return true;
    source->has_read_ahead = true;
    size_t size = source->block_size = source->block_size
                                           ? TRC_MIN(source->block_size * 16, LARGEST_BLOCK_SIZE)
                                           : FIRST_BLOCK_SIZE;
    struct trc_buffer *ahead = &source->ahead;
    ahead->count = HEADROOM;
    uint8_t *block = trc_buffer_room(ahead, (source->is_drained ? 0 : size) + TRC_JSON_PADDING);
    if (!block)
        return trc_out_of_memory(error);
    if (source->gzip || source->zstd) {
        ZSTD_outBuffer out = {block, size, 0};
        if (!unpack(source, &out, error))
            return false;
        ahead->count += out.pos;
    } else if (!source->is_drained) {
        if (!read_more(source, ahead, size, error))
            return false;
        source->is_drained = ahead->count == HEADROOM;
    }
    if (ahead->count > HEADROOM)
        source->fingerprint =
            source->fingerprint * 0x9e3779b97f4a7c15 + trc_hash(block, ahead->count - HEADROOM);
    return true;
}

bool trc_source_slide(struct trc_source *source, size_t used, struct trc_error *error)
{
    if (!trc_source_read_ahead(source, error))
        return false;
    struct trc_buffer old = source->memory;
    size_t kept = source->window.size - used, added = source->ahead.count - HEADROOM;
    if (kept <= HEADROOM) {
        if (kept)
            memcpy(source->ahead.items + HEADROOM - kept, source->window.bytes + used, kept);
        source->memory = source->ahead;
        source->ahead = old;
    } else {
        memmove(old.items, source->window.bytes + used, kept);
        source->memory.count = kept;
        if (!trc_buffer_room(&source->memory, added + TRC_JSON_PADDING))
            return trc_out_of_memory(error);
        trc_buffer_append(&source->memory, source->ahead.items + HEADROOM, added);
    }
    char *end = (char *)source->memory.items + source->memory.count;
    memset(end, '"', TRC_JSON_PADDING);
    source->window = (struct trc_text){end - kept - added, kept + added};
    source->window_offset += used;
    source->is_at_end = source->is_drained;
    source->has_read_ahead = false;
    return true;
}

void trc_source_free(struct trc_source *source)
{
    if (source->gzip)
        inflateEnd(source->gzip);
    free(source->gzip);
    ZSTD_freeDCtx(source->zstd);
    trc_buffer_free(&source->memory);
    trc_buffer_free(&source->ahead);
    trc_buffer_free(&source->packed);
}
