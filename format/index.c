#include "format/index.h"

#include "format/io.h"

#include <errno.h>
#include <inttypes.h>

static enum trc_read_status read_bytes(struct trc_loader *loader, uint64_t offset, size_t size,
                                       struct trc_error *error)
{
    if (!trc_array_reserve(&loader->bytes, size + 1))
        trc_error_set_out_of_memory(error);
    else if (!trc_read_at(loader->descriptor, loader->bytes.items, size, offset))
        trc_error_set(error, errno, "cannot read");
    else
        return TRC_READ_OK;
    return TRC_READ_REFUSED;
}

/* The header frame confirms that the recording starts where its footer says. */
static enum trc_read_status read_header_frame(struct trc_loader *loader, uint64_t *id,
                                              struct trc_error *error)
{
    size_t size = TRC_MIN(loader->recording_size, 4096);
    enum trc_read_status status = read_bytes(loader, loader->recording_start, size, error);
    if (status != TRC_READ_OK)
        return status;
    size = ZSTD_findFrameCompressedSize(loader->bytes.items, size);
    if (ZSTD_isError(size))
        return TRC_READ_DAMAGED;
    struct trc_frame_facts facts;
    status = trc_catalog_frame(loader, loader->bytes.items, size, loader->recording_start, &facts,
                               error);
    *id = facts.recording;
    return status == TRC_READ_OK && !facts.has_header ? TRC_READ_DAMAGED : status;
}

/* Follows the parts of the index back from the one at `offset` in the recording. */
static enum trc_read_status read_index_parts(struct trc_loader *loader, uint64_t id,
                                             uint64_t offset, uint32_t size,
                                             struct trc_error *error)
{
    for (uint64_t limit = loader->recording_size; size;) {
        if (offset > limit || size > limit - offset || size > TRC_MAX_STORED_FRAME_SIZE)
            return TRC_READ_DAMAGED;
        struct trc_frame_facts facts;
        uint64_t in_file = loader->recording_start + offset;
        enum trc_read_status status = read_bytes(loader, in_file, size, error);
        if (status == TRC_READ_OK)
            status = trc_catalog_frame(loader, loader->bytes.items, size, in_file, &facts, error);
        if (status != TRC_READ_OK)
            return status;
        if (!facts.has_index || facts.recording != id)
            return TRC_READ_DAMAGED;
        limit = offset;
        offset = facts.previous_index_offset;
        size = facts.previous_index_size;
    }
    return TRC_READ_OK;
}

/* Catalogs the recording that ends at `end`, if its footer and index are whole. */
static enum trc_read_status read_indexed(struct trc_loader *loader, uint64_t end,
                                         struct trc_footer *footer, struct trc_error *error)
{
    if (end < TRC_FOOTER_SIZE)
        return TRC_READ_DAMAGED;
    enum trc_read_status status = read_bytes(loader, end - TRC_FOOTER_SIZE, TRC_FOOTER_SIZE, error);
    if (status != TRC_READ_OK)
        return status;
    if (!trc_footer_decode(loader->bytes.items, footer))
        return TRC_READ_DAMAGED;
    loader->is_trace = true;
    uint64_t tail_size = (uint64_t)footer->index_size + TRC_FOOTER_SIZE;
    if (footer->recording_size > end || footer->recording_size < tail_size || !footer->index_size)
        return TRC_READ_DAMAGED;
    loader->recording_start = end - footer->recording_size;
    loader->recording_size = footer->recording_size;
    loader->indexed_size = 0;
    size_t chunk_count = loader->trace->chunks.count;
    uint64_t id = 0;
    status = read_header_frame(loader, &id, error);
    if (status == TRC_READ_OK)
        status = read_index_parts(loader, id, footer->recording_size - tail_size,
                                  footer->index_size, error);
    if (status != TRC_READ_OK)
        loader->trace->chunks.count = chunk_count;
    else if (!loader->is_known)
        trc_catalog_find_recording(loader->trace, id)->header_count++;
    return status;
}

bool trc_read_recordings(struct trc_loader *loader, uint64_t start, bool distrust_index,
                         struct trc_scan_result *result, struct trc_error *error)
{
    const struct trc_file *file = &loader->trace->files.items[loader->file];
    *result = (struct trc_scan_result){.good_end = file->size};
    uint64_t end = file->size;
    while (end > start && !distrust_index) {
        struct trc_footer footer = {};
        enum trc_read_status status = read_indexed(loader, end, &footer, error);
        if (status == TRC_READ_REFUSED)
            return false;
        if (status == TRC_READ_DAMAGED)
            break;
        if (end == file->size)
            result->expects_more = footer.more_follow;
        end -= footer.recording_size;
    }
    if (end <= start)
        return true;
    struct trc_scan_result scanned;
    if (!trc_scan(loader, start, end, end == file->size ? result : &scanned, error))
        return false;
    if (end == file->size || (scanned.good_end == end && !scanned.expects_more))
        return true;
    return trc_trace_add_finding(loader->trace, true,
                                 "%s: a recording is damaged or cut short at byte %" PRIu64,
                                 file->path, scanned.good_end) ||
           trc_out_of_memory(error);
}

bool trc_starts_with_header(struct trc_loader *loader)
{
    struct trc_error error;
    loader->recording_start = 0;
    loader->recording_size = loader->trace->files.items[loader->file].size;
    read_header_frame(loader, &(uint64_t){}, &error);
    return loader->is_trace;
}
