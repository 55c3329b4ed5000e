#define ZSTD_STATIC_LINKING_ONLY /* for the number of one parameter; the calls are all stable */
#include "format/frame.h"

#include "format/hash.h"
#include "format/model.h"

#include <zstd_errors.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "structs are copied to and from files");

enum {
    /* A field this long repays an entropy table of its own. */
    OWN_BLOCK_SIZE = 1024,
    /* Unpacking can take 60 times a hostile record's size. Real ones stay far below this. */
    MAX_UNPACKED_SIZE = 128 << 20,
    CHECKSUM_FLAG = 4,
};

struct packer {
    ProtobufCBuffer base;
    struct trc_frame_writer *writer;
};

static void append_field(ProtobufCBuffer *base, size_t size, const uint8_t *bytes)
{
    struct trc_frame_writer *writer = ((struct packer *)base)->writer;
    trc_buffer_append(&writer->plain, bytes, size);
    if (size >= OWN_BLOCK_SIZE && !trc_array_push(&writer->block_ends, writer->plain.count))
        writer->plain.failed = true;
}

void trc_frame_add(struct trc_frame_writer *writer, const Trc__Record *record)
{
    struct packer packer = {{append_field}, writer};
    trc_buffer_append_varint(&writer->plain, trc__record__get_packed_size(record));
    trc__record__pack_to_buffer(record, &packer.base);
}

/* Times are noise over a small alphabet, in which a thorough search finds only chance matches that
 * cost time and bytes. So search sparsely for long matches, and leave the rest to Huffman coding.
 */
static const struct {
    ZSTD_cParameter name;
    int value;
} noise_parameters[] = {
    {ZSTD_c_windowLog, 17},
    {ZSTD_c_hashLog, 12},
    {ZSTD_c_minMatch, 7},
    {ZSTD_c_targetLength, 64},
    {ZSTD_c_literalCompressionMode, 1 /* always */},
};

static bool start_frame(struct trc_frame_writer *writer)
{
    if (!writer->zstd && !(writer->zstd = ZSTD_createCCtx()))
        return false;
    ZSTD_CCtx_reset(writer->zstd, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, TRC_MAX(writer->level, 1));
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_checksumFlag, 1);
    for (size_t i = 0; writer->is_noise && !writer->level && i < TRC_COUNT_OF(noise_parameters);
         i++)
        ZSTD_CCtx_setParameter(writer->zstd, noise_parameters[i].name, noise_parameters[i].value);
    ZSTD_CCtx_setPledgedSrcSize(writer->zstd, writer->plain.count);
    writer->frame.count = 0;
    size_t block_headers = 3 * (writer->block_ends.count + 1);
    return trc_buffer_room(&writer->frame, ZSTD_compressBound(writer->plain.count) + block_headers);
}

bool trc_frame_finish(struct trc_frame_writer *writer, struct trc_error *error)
{
    if (writer->plain.count > TRC_MAX_FRAME_SIZE)
        return trc_fail(error, "a chunk would be past the limit of 32 MiB");
    if (writer->plain.failed || !start_frame(writer))
        return trc_out_of_memory(error);
    ZSTD_outBuffer output = {writer->frame.items, writer->frame.capacity, 0};
    ZSTD_inBuffer input = {writer->plain.items, 0, 0};
    for (size_t i = 0; i <= writer->block_ends.count; i++) {
        bool is_last = i == writer->block_ends.count;
        input.size = is_last ? writer->plain.count : writer->block_ends.items[i];
        size_t left = ZSTD_compressStream2(writer->zstd, &output, &input,
                                           is_last ? ZSTD_e_end : ZSTD_e_flush);
        if (left)
            return trc_fail(error, "cannot compress: %s", ZSTD_getErrorName(left));
    }
    writer->frame.count = output.pos;
    writer->plain.count = writer->block_ends.count = 0;
    return true;
}

void trc_frame_writer_free(struct trc_frame_writer *writer)
{
    ZSTD_freeCCtx(writer->zstd);
    writer->zstd = NULL;
    trc_buffer_free(&writer->plain);
    trc_array_free(&writer->block_ends);
    trc_buffer_free(&writer->frame);
}

enum trc_read_status trc_frame_open(struct trc_frame_reader *reader, const void *frame, size_t size,
                                    struct trc_error *error)
{
    reader->plain.count = 0;
    unsigned long long stated = ZSTD_getFrameContentSize(frame, size);
    if (stated == ZSTD_CONTENTSIZE_ERROR || !(((const uint8_t *)frame)[4] & CHECKSUM_FLAG))
        return TRC_READ_DAMAGED;
    /* A flipped bit can state a huge size too, so only decoding shows that a frame is too big. */
    size_t capacity = TRC_MIN(stated, TRC_MAX_FRAME_SIZE);
    if (!reader->zstd)
        reader->zstd = ZSTD_createDCtx();
    if (!reader->zstd || !trc_buffer_room(&reader->plain, capacity)) {
        trc_error_set_out_of_memory(error);
        return TRC_READ_REFUSED;
    }
    size_t result = ZSTD_decompressDCtx(reader->zstd, reader->plain.items, capacity, frame, size);
    if (stated > capacity && ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall) {
        trc_error_set(error, 0, "a frame is past the limit of 32 MiB");
        return TRC_READ_REFUSED;
    }
    if (ZSTD_isError(result))
        return TRC_READ_DAMAGED;
    reader->records = trc_cursor_of(reader->plain.items, result);
    return TRC_READ_OK;
}

static void *allocate(void *context, size_t size)
{
    struct trc_frame_reader *reader = context;
    reader->is_past_limit |= reader->arena.total + size > MAX_UNPACKED_SIZE;
    return reader->is_past_limit ? NULL : trc_arena_allocate(&reader->arena, size + 1);
}

static void leave_to_arena(void *, void *)
{
}

enum trc_read_status trc_frame_next(struct trc_frame_reader *reader, const Trc__Record **record,
                                    struct trc_error *error)
{
    *record = NULL;
    if (!reader->records.left)
        return TRC_READ_OK;
    uint64_t size = trc_cursor_varint(&reader->records);
    const uint8_t *bytes = trc_cursor_take(&reader->records, size);
    if (reader->records.failed)
        return TRC_READ_DAMAGED;
    trc_arena_reset(&reader->arena);
    reader->is_past_limit = false;
    *record =
        trc__record__unpack(&(ProtobufCAllocator){allocate, leave_to_arena, reader}, size, bytes);
    if (reader->is_past_limit) {
        trc_error_set(error, 0, "a record is past the limit of 128 MiB when unpacked");
        return TRC_READ_REFUSED;
    }
    /* Even zeros unpack, so the recording's id is what tells a record from other data. */
    return *record && (*record)->recording ? TRC_READ_OK : TRC_READ_DAMAGED;
}

void trc_frame_reader_free(struct trc_frame_reader *reader)
{
    ZSTD_freeDCtx(reader->zstd);
    reader->zstd = NULL;
    trc_buffer_free(&reader->plain);
    trc_arena_free(&reader->arena);
}

struct stored_footer {
    uint32_t magic;
    uint32_t size_of_rest;
    uint64_t recording_size;
    uint32_t index_size;
    uint32_t more_follow;
    uint64_t hash;
};
static_assert(sizeof(struct stored_footer) == TRC_FOOTER_SIZE, "the footer has no padding");

void trc_footer_encode(const struct trc_footer *footer, uint8_t bytes[TRC_FOOTER_SIZE])
{
    struct stored_footer stored = {0x184D2A5C,         TRC_FOOTER_SIZE - 8, footer->recording_size,
                                   footer->index_size, footer->more_follow, 0};
    stored.hash = trc_hash(&stored, offsetof(struct stored_footer, hash));
    memcpy(bytes, &stored, sizeof stored);
}

bool trc_footer_decode(const uint8_t bytes[TRC_FOOTER_SIZE], struct trc_footer *footer)
{
    struct stored_footer stored;
    memcpy(&stored, bytes, sizeof stored);
    *footer = (struct trc_footer){stored.recording_size, stored.index_size, stored.more_follow};
    uint8_t expected[TRC_FOOTER_SIZE];
    trc_footer_encode(footer, expected);
    return memcmp(bytes, expected, sizeof expected) == 0;
}
