#include "format/fetch.h"

#include "format/hash.h"
#include "format/io.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

static void close_file(struct trc_fetcher *fetcher)
{
    if (fetcher->open_file_plus_one)
        trc_close(&fetcher->descriptor);
    fetcher->open_file_plus_one = 0;
}

static bool reopen(struct trc_fetcher *fetcher, const struct trc_file *file, uint32_t index,
                   struct trc_error *error)
{
    if (fetcher->open_file_plus_one == index + 1)
        return true;
    close_file(fetcher);
    fetcher->descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    fetcher->open_file_plus_one = index + 1;
    struct stat status;
    if (fetcher->descriptor < 0 || fstat(fetcher->descriptor, &status) != 0)
        trc_error_set(error, errno, "%s: cannot open", file->path);
    else if (status.st_ino != file->inode)
        trc_error_set(error, 0, "%s: it was replaced while it was being read", file->path);
    else
        return true;
    close_file(fetcher);
    return false;
}

static bool read_frame(struct trc_fetcher *fetcher, const struct trc_trace *trace,
                       const struct trc_located_chunk *located, struct trc_error *error)
{
    const struct trc_file *file = &trace->files.items[located->file];
    if (file->descriptor < 0 && !reopen(fetcher, file, located->file, error))
        return false;
    if (!trc_array_reserve(&fetcher->frame, (size_t)located->chunk.size + 1))
        return trc_out_of_memory(error);
    fetcher->frame.count = located->chunk.size;
    return trc_read_at(file->descriptor < 0 ? fetcher->descriptor : file->descriptor,
                       fetcher->frame.items, located->chunk.size, located->chunk.offset) ||
           trc_fail_errno(error, errno, "%s: cannot read at byte %" PRIu64, file->path,
                          located->chunk.offset);
}

enum trc_read_status trc_fetch_frame(struct trc_fetcher *fetcher, const struct trc_trace *trace,
                                     const struct trc_located_chunk *located,
                                     struct trc_error *error)
{
    if (!read_frame(fetcher, trace, located, error))
        return error->number == EIO ? TRC_READ_DAMAGED : TRC_READ_REFUSED;
    bool is_whole =
        located->checked ||
        (uint32_t)trc_hash(fetcher->frame.items, fetcher->frame.count) == located->chunk.hash;
    return is_whole ? TRC_READ_OK : TRC_READ_DAMAGED;
}

bool trc_fetch_block(struct trc_fetcher *fetcher, const struct trc_trace *trace,
                     const struct trc_located_chunk *located, enum trc_fetch_part part,
                     struct trc_decoding decoding, struct trc_block *block, struct trc_error *error)
{
    if (!read_frame(fetcher, trace, located, error))
        return false;
    decoding.chunk = &located->chunk;
    block->stream = located->stream;
    struct trc_decoder *decoder = &fetcher->decoder;
    if (trc_decoder_open(decoder, fetcher->frame.items, &located->chunk, error) &&
        (part == TRC_FETCH_ALL ? trc_decode(decoder, &decoding, block, error)
                               : trc_decode_open_spans(decoder, &decoding, block, error)))
        return true;
    return trc_fail_within(error, "%s: cannot decode the chunk at byte %" PRIu64 ": ",
                           trace->files.items[located->file].path, located->chunk.offset);
}

void trc_fetcher_free(struct trc_fetcher *fetcher)
{
    close_file(fetcher);
    trc_buffer_free(&fetcher->frame);
    trc_decoder_free(&fetcher->decoder);
}
