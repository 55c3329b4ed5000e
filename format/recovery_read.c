#include "format/boot.h"
#include "format/io.h"
#include "format/recovery.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

static bool copy_range(int descriptor, uint64_t unit_offset, uint8_t *unit, size_t start,
                       size_t end)
{
    return start >= end || trc_read_at(descriptor, unit + start, end - start, unit_offset + start);
}

static bool copy_records(int descriptor, uint64_t offset, struct trc_slot_copy *copy)
{
    const struct trc_live_slot *slot = &copy->slot;
    size_t start = trc_position_offset(slot->tail), end = trc_position_offset(slot->head);
    bool wraps = slot->head >> TRC_UNIT_BITS != slot->tail >> TRC_UNIT_BITS;
    /* Untouched pages cost nothing, so the copy takes only as much memory as there are records. */
    void *unit = mmap(NULL, TRC_UNIT_SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (unit == MAP_FAILED)
        return false;
    copy->unit = unit;
    return copy_range(descriptor, offset, unit, start, wraps ? TRC_RING_END : end) &&
           copy_range(descriptor, offset, unit, TRC_RING_START, wraps ? end : 0) &&
           copy_range(descriptor, offset, unit, TRC_SPILL_START,
                      TRC_MIN(TRC_SPILL_START + (size_t)slot->spill_size, TRC_RING_START));
}

static bool read_slot(struct trc_recovery *recovery, int descriptor, uint64_t offset)
{
    struct trc_live_slot slot, after;
    if (!trc_read_at(descriptor, &slot, sizeof slot, offset))
        return false;
    if (slot.state == TRC_SLOT_FREE)
        return true;
    if (slot.state == TRC_SLOT_CELLS) {
        if (!recovery->cell_units.count &&
            (recovery->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 3)) < 0)
            return false;
        return trc_array_push(&recovery->cell_units, (uint32_t)(offset / TRC_UNIT_SIZE));
    }
    struct trc_slot_copy *copy = aligned_alloc(alignof(struct trc_slot_copy), sizeof *copy);
    if (!copy || !trc_array_push(&recovery->slots, copy)) {
        free(copy);
        errno = ENOMEM;
        return false;
    }
    if (recovery->is_running)
        slot.spill_size = 0;
    *copy = (struct trc_slot_copy){.slot = slot};
    if (slot.head > slot.tail && slot.head - slot.tail > TRC_UNIT_SIZE)
        recovery->is_unreadable |= !recovery->is_running;
    if ((slot.head > slot.tail || slot.spill_size) && !copy_records(descriptor, offset, copy))
        return false;
    /* Records behind the new tail may have been overwritten meanwhile, but are in the .trc file. */
    if (!trc_read_at(descriptor, &after, sizeof after, offset))
        return false;
    copy->slot.tail = after.tail;
    copy->slot.events_written = after.events_written;
    if (after.state == TRC_SLOT_FREE || after.index != slot.index)
        copy->slot.state = TRC_SLOT_FREE;
    return true;
}

static bool is_log_unit(const struct trc_live_header *live, uint32_t unit)
{
    for (size_t i = 0; i < TRC_LOG_UNITS; i++)
        if (live->log_units[i] == unit)
            return true;
    return false;
}

static bool read_log(struct trc_recovery *recovery, int descriptor)
{
    size_t size = TRC_MIN(recovery->live.log_size, TRC_MAX_LOG_SIZE);
    for (size_t done = 0, part; done < size; done += part) {
        size_t place = TRC_LIVE_HEADER_SIZE + done;
        uint64_t unit = recovery->live.log_units[place / TRC_UNIT_SIZE];
        part = TRC_MIN(size - done, TRC_UNIT_SIZE - place % TRC_UNIT_SIZE);
        uint8_t *room = trc_buffer_room(&recovery->log, part);
        if (!room ||
            !trc_read_at(descriptor, room, part, unit * TRC_UNIT_SIZE + place % TRC_UNIT_SIZE))
            return false;
        recovery->log.count += part;
    }
    return true;
}

/* A hung program's writer may be stopped too, so the time comes from the clock where it can. */
static int64_t time_now(const struct trc_live_header *live)
{
    uint8_t boot_id[sizeof live->header.boot_id];
    trc_read_boot_id(boot_id);
    struct timespec now;
    if (!trc_header_has_boot_id(&live->header) ||
        memcmp(boot_id, live->header.boot_id, sizeof boot_id) != 0 ||
        clock_gettime(CLOCK_MONOTONIC, &now) != 0 || live->header.monotonic_ns < 0)
        return 0;
    return now.tv_sec * 1000000000 + now.tv_nsec - live->header.monotonic_ns;
}

static bool read_contents(struct trc_recovery *recovery, int descriptor)
{
    struct trc_live_header *live = &recovery->live;
    for (uint32_t unit = 1; unit < live->unit_count; unit++)
        if (!is_log_unit(live, unit) &&
            !read_slot(recovery, descriptor, (uint64_t)unit * TRC_UNIT_SIZE))
            return false;
    if (recovery->is_running)
        recovery->now_ns = time_now(live);
    return true;
}

/* The header is read again after the slots, so that its log and knots cover their records. */
static bool read_live_file(struct trc_recovery *recovery, int descriptor)
{
    struct trc_live_header *live = &recovery->live;
    static const char unfinished[sizeof live->magic];
    recovery->is_running = trc_is_locked(descriptor);
    if (!trc_read_at(descriptor, live, sizeof *live, 0))
        return errno == ENODATA;
    if (memcmp(live->magic, TRC_LIVE_MAGIC, sizeof live->magic) != 0 || !live->header.recording) {
        recovery->is_unreadable = memcmp(live->magic, unfinished, sizeof unfinished) != 0;
        return true;
    }
    bool is_whole = read_contents(recovery, descriptor);
    if (!is_whole && errno != ENODATA)
        return false;
    if (!trc_read_at(descriptor, live, sizeof *live, 0) || !read_log(recovery, descriptor)) {
        if (errno != ENODATA)
            return false;
        is_whole = false;
    }
    recovery->is_unreadable |= !is_whole;
    recovery->is_present = true;
    return true;
}

bool trc_recovery_read(struct trc_recovery *recovery, const char *path, struct trc_error *error)
{
    char live_path[PATH_MAX + sizeof TRC_LIVE_SUFFIX];
    if (!realpath(path, live_path))
        return true;
    memcpy(live_path + strlen(live_path), TRC_LIVE_SUFFIX, sizeof TRC_LIVE_SUFFIX);
    TRC_AUTO(trc_close) int descriptor = open(live_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 && (errno == ENOENT || errno == ENAMETOOLONG))
        return true;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 &&
        (!S_ISREG(status.st_mode) || read_live_file(recovery, descriptor)))
        return true;
    return trc_fail_errno(error, errno, "cannot read its live file");
}

void trc_recovery_free(struct trc_recovery *recovery)
{
    TRC_EACH(copy, &recovery->slots) {
        if ((*copy)->unit)
            munmap((*copy)->unit, TRC_UNIT_SIZE);
        free(*copy);
    }
    if (recovery->cell_units.count)
        trc_close(&recovery->descriptor);
    trc_array_free(&recovery->cell_units);
    trc_array_free(&recovery->slots);
    trc_buffer_free(&recovery->log);
}
