/* Records in checksummed zstd frames, and the footer that follows a recording's last frame. */
#ifndef TRC_FORMAT_FRAME_H
#define TRC_FORMAT_FRAME_H

#include "format/arena.h"
#include "format/buffer.h"
#include "format/cursor.h"
#include "format/error.h"
#include "schemas/trc.pb-c.h"

#include <zstd.h>

/* Zeroed, it is ready for a frame. */
struct trc_frame_writer {
    int level;     /* zstd's; 0 for its fastest usual one */
    bool is_noise; /* the next frame is mostly times, and has little text; only level 0 heeds it */
    ZSTD_CCtx *zstd;
    struct trc_buffer plain;
    TRC_ARRAY(size_t) block_ends;
    struct trc_buffer frame; /* the result */
};

void trc_frame_add(struct trc_frame_writer *writer, const Trc__Record *record);

/* Compresses the records added since the last call into `writer->frame`. */
bool trc_frame_finish(struct trc_frame_writer *writer, struct trc_error *error);

void trc_frame_writer_free(struct trc_frame_writer *writer);

/* The outcome of reading. Damage is for the caller to skip; a refusal ends the job. */
enum trc_read_status {
    TRC_READ_OK,
    TRC_READ_DAMAGED,
    TRC_READ_REFUSED, /* the error says why: a limit, a newer version, no memory or a failed read */
};

/* Zeroed, it is ready for a frame. */
struct trc_frame_reader {
    ZSTD_DCtx *zstd;
    struct trc_buffer plain;
    struct trc_cursor records;
    struct trc_arena arena;
    bool is_past_limit;
};

/* Decompresses exactly one frame and tests its checksum. */
enum trc_read_status trc_frame_open(struct trc_frame_reader *reader, const void *frame, size_t size,
                                    struct trc_error *error);

/* Gives the frame's next record, valid until the next call, or NULL after the last. One byte past
 * each nonempty `bytes` field may be read. */
enum trc_read_status trc_frame_next(struct trc_frame_reader *reader, const Trc__Record **record,
                                    struct trc_error *error);

void trc_frame_reader_free(struct trc_frame_reader *reader);

enum {
    TRC_FOOTER_SIZE = 32
};

struct trc_footer {
    uint64_t recording_size;
    uint32_t index_size;
    bool more_follow;
};

void trc_footer_encode(const struct trc_footer *footer, uint8_t bytes[TRC_FOOTER_SIZE]);
bool trc_footer_decode(const uint8_t bytes[TRC_FOOTER_SIZE], struct trc_footer *footer);

#endif
