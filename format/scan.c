#include "format/scan.h"

#include "format/io.h"

#include <errno.h>
#include <inttypes.h>
#include <zstd_errors.h>

enum {
    READ_SIZE = 1 << 20,
    /* False starts may cost this many bytes of work, and 8 more for each byte passed. Damage comes
     * nowhere near that; a file made to keep the reader busy does. */
    FREE_WORK = 256 << 20,
};

struct scan {
    struct trc_loader *loader;
    uint64_t end;
    uint64_t window_start; /* the file offset of `loader->bytes` */
    uint64_t wasted_work;
    bool expects_more;
};

/* Gives the bytes from `offset` on: at least `wanted` of them, unless the end comes first. */
static bool view(struct scan *scan, uint64_t offset, size_t wanted, struct trc_cursor *bytes,
                 struct trc_error *error)
{
    struct trc_buffer *window = &scan->loader->bytes;
    uint64_t left = scan->end - offset;
    if (offset + TRC_MIN(wanted, left) > scan->window_start + window->count) {
        size_t size = TRC_MIN(wanted + wanted / 2 + READ_SIZE, left);
        if (!trc_array_reserve(window, size + 1))
            return trc_out_of_memory(error);
        if (!trc_read_at(scan->loader->descriptor, window->items, size, offset))
            return trc_fail_errno(error, errno, "cannot read");
        window->count = size;
        scan->window_start = offset;
    }
    size_t skipped = offset - scan->window_start;
    *bytes = trc_cursor_of(window->items + skipped, window->count - skipped);
    return true;
}

static const uint8_t frame_magic[] = {0x28, 0xb5, 0x2f, 0xfd};

/* Leaves `frame` empty if no frame can start at `offset`. */
static bool delimit_frame(struct scan *scan, uint64_t offset, struct trc_cursor *frame,
                          struct trc_error *error)
{
    for (size_t wanted = sizeof frame_magic;; wanted = frame->left + 1) {
        if (!view(scan, offset, wanted, frame, error))
            return false;
        if (frame->left < sizeof frame_magic ||
            memcmp(frame->at, frame_magic, sizeof frame_magic) != 0)
            break;
        size_t size = ZSTD_findFrameCompressedSize(frame->at, frame->left);
        if (!ZSTD_isError(size) && size <= TRC_MAX_STORED_FRAME_SIZE) {
            frame->left = size;
            return true;
        }
        scan->wasted_work += frame->left / 16;
        if (ZSTD_getErrorCode(size) != ZSTD_error_srcSize_wrong ||
            frame->left == scan->end - offset || frame->left > TRC_MAX_STORED_FRAME_SIZE)
            break;
    }
    frame->left = 0;
    return true;
}

/* Sets `size` to that of the frame or footer at `offset`, or to 0 if there is none. */
static bool read_item(struct scan *scan, uint64_t offset, size_t *size, struct trc_error *error)
{
    struct trc_loader *loader = scan->loader;
    struct trc_cursor bytes;
    struct trc_footer footer;
    *size = 0;
    if (!view(scan, offset, TRC_FOOTER_SIZE, &bytes, error))
        return false;
    if (bytes.left >= TRC_FOOTER_SIZE && trc_footer_decode(bytes.at, &footer)) {
        *size = TRC_FOOTER_SIZE;
        scan->expects_more = footer.more_follow;
        return true;
    }
    if (!delimit_frame(scan, offset, &bytes, error))
        return false;
    if (!bytes.left)
        return true;
    struct trc_frame_facts facts;
    enum trc_read_status status =
        trc_catalog_frame(loader, bytes.at, bytes.left, offset, &facts, error);
    if (status == TRC_READ_REFUSED)
        return trc_fail_within(error, "at byte %" PRIu64 ", ", offset);
    if (status == TRC_READ_DAMAGED) {
        uint64_t stated_size = ZSTD_getFrameContentSize(bytes.at, bytes.left);
        scan->wasted_work += bytes.left + TRC_MIN(stated_size, TRC_MAX_FRAME_SIZE);
        return true;
    }
    if (facts.has_header && !facts.has_index && !loader->is_known)
        trc_catalog_find_recording(loader->trace, facts.recording)->header_count++;
    *size = bytes.left;
    scan->expects_more = facts.has_end;
    return true;
}

/* Moves `offset` on to the next magic number, or to the end. */
static bool find_candidate(struct scan *scan, uint64_t *offset, struct trc_error *error)
{
    struct trc_cursor bytes;
    if (!view(scan, ++*offset, sizeof frame_magic, &bytes, error))
        return false;
    const uint8_t *found = memmem(bytes.at, bytes.left, frame_magic, sizeof frame_magic);
    if (found)
        *offset += (uint64_t)(found - bytes.at);
    else if (*offset + bytes.left == scan->end)
        *offset = scan->end;
    else
        *offset += bytes.left - sizeof frame_magic;
    return true;
}

static bool report_damage(const struct trc_loader *loader, uint64_t start, uint64_t end)
{
    return trc_trace_add_finding(loader->trace, true,
                                 "%s: the %" PRIu64 " bytes from byte %" PRIu64 " on are damaged",
                                 loader->trace->files.items[loader->file].path, end - start, start);
}

bool trc_scan(struct trc_loader *loader, uint64_t start, uint64_t end,
              struct trc_scan_result *result, struct trc_error *error)
{
    struct scan scan = {.loader = loader, .end = end, .window_start = start};
    loader->bytes.count = 0;
    loader->recording_start = loader->recording_size = 0;
    *result = (struct trc_scan_result){.good_end = start};
    for (uint64_t offset = start; offset < end;) {
        size_t size;
        if (!read_item(&scan, offset, &size, error))
            return false;
        if (size) {
            if (offset > result->good_end && !report_damage(loader, result->good_end, offset))
                return trc_out_of_memory(error);
            offset += size;
            *result = (struct trc_scan_result){offset, scan.expects_more};
        } else if (scan.wasted_work > FREE_WORK + 8 * (offset - start)) {
            return trc_fail(error,
                            "at byte %" PRIu64 ", it is past the limit on frames that "
                            "are not trc's",
                            offset);
        } else if (!loader->is_trace && offset > (uint64_t)2 * TRC_MAX_STORED_FRAME_SIZE) {
            break;
        } else if (!find_candidate(&scan, &offset, error)) {
            return false;
        }
    }
    return true;
}
