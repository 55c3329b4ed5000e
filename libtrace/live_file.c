#include "libtrace/live_file.h"

#include "format/io.h"
#include "libtrace/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum {
    LOG_WINDOW_SIZE = 32 << 10
};

void *trc_map_memory(void *at, size_t size)
{
    void *memory = mmap(at, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static size_t whole_pages(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (size + page - 1) & -page;
}

/* Growing a file past the limit would raise SIGXFSZ in the program. */
static int descriptor_for(struct trc_live_file *live, uint64_t end)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || end > limit.rlim_cur)
        return -1;
    return trc_held_descriptor(&live->file);
}

/* Touching a page that has no disk block raises SIGBUS on a full disk. */
static bool reserve(struct trc_live_file *live, uint64_t offset, size_t size)
{
    int descriptor = descriptor_for(live, offset + size);
    if (descriptor < 0 || posix_fallocate(descriptor, (off_t)offset, (off_t)size) != 0)
        return false;
    live->disk_size += size;
    return true;
}

/* An old kernel does not know the advice, and the pages then come as they are touched. */
static bool populate(void *start, size_t size)
{
    return madvise(start, size, MADV_POPULATE_WRITE) == 0 || errno != EFAULT;
}

static void *map_file(struct trc_live_file *live, uint64_t offset, size_t size, size_t reserved)
{
    if (!reserve(live, offset, whole_pages(reserved)))
        return NULL;
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, live->file.descriptor, (off_t)offset);
    if (memory == MAP_FAILED)
        return NULL;
    /* Readahead would make large pages that reach into the holes, and those need blocks too. */
    madvise(memory, size, MADV_RANDOM);
    if (populate(memory, whole_pages(reserved)))
        return memory;
    munmap(memory, size);
    return NULL;
}

static bool create_file(struct trc_live_file *live, const struct trc_held_file *trace)
{
    struct trc_held_file *file = &live->file;
    if (!trace || !S_ISREG(trace->status.st_mode) ||
        !trc_path_with_suffix(file->path, trace->path, TRC_LIVE_SUFFIX) ||
        !trc_held_open(file, O_RDWR | O_CREAT | O_EXCL))
        return false;
    /* It holds the same data, so it is no more readable than the trace. */
    fchmod(file->descriptor, trace->status.st_mode & 0666);
    trc_held_lock(file);
    /* Btrfs would need a new block for every rewrite of a page. Others refuse the flag. The kernel
     * reads one int, but the request's number says a long, and Valgrind believes that. */
    ioctl(file->descriptor, FS_IOC_SETFLAGS, (int[2]){FS_NOCOW_FL});
    return true;
}

bool trc_live_open(struct trc_live_file *live, const struct trc_held_file *trace)
{
    live->disk_size = 0;
    if (create_file(live, trace))
        live->header = map_file(live, 0, TRC_LIVE_HEADER_SIZE, TRC_LIVE_HEADER_SIZE);
    if (!live->header) {
        trc_live_close(live, TRC_LIVE_REMOVE);
        live->header = trc_map_memory(NULL, TRC_LIVE_HEADER_SIZE);
    }
    if (live->header)
        live->header->unit_count = 1;
    return live->header;
}

static void close_log_window(struct trc_live_file *live)
{
    uint8_t *window = __atomic_exchange_n(&live->log_window, NULL, __ATOMIC_SEQ_CST);
    if (window)
        munmap(window, whole_pages(LOG_WINDOW_SIZE));
}

/* `place` counts from the start of the first unit, through the log's others. */
static bool open_log_window(struct trc_live_file *live, size_t place)
{
    struct trc_live_header *header = live->header;
    uint32_t *unit = &header->log_units[place / TRC_UNIT_SIZE];
    if (place >= TRC_UNIT_SIZE && !*unit) {
        *unit = header->unit_count;
        __atomic_store_n(&header->unit_count, *unit + 1, __ATOMIC_RELEASE);
    }
    size_t size = whole_pages(LOG_WINDOW_SIZE);
    uint64_t offset = (uint64_t)*unit * TRC_UNIT_SIZE + place % TRC_UNIT_SIZE / size * size;
    live->log_window = map_file(live, offset, size, size);
    return live->log_window;
}

/* Through a mapping: a write() for each new name would cost ten times as much. */
void trc_live_copy_log(struct trc_live_file *live, const uint8_t *log, uint32_t size)
{
    struct trc_live_header *header = live->header;
    size_t window_size = whole_pages(LOG_WINDOW_SIZE);
    while (live->file.is_open && header->log_size < size) {
        size_t place = TRC_LIVE_HEADER_SIZE + header->log_size;
        if (!live->log_window && !open_log_window(live, place)) {
            header->lacks_room = true;
            return;
        }
        size_t room = window_size - place % window_size;
        uint32_t part = (uint32_t)TRC_MIN(size - header->log_size, room);
        memcpy(live->log_window + place % window_size, log + header->log_size, part);
        __atomic_store_n(&header->log_size, header->log_size + part, __ATOMIC_RELEASE);
        if (part == room)
            close_log_window(live);
    }
}

bool trc_live_add_unit(struct trc_live_file *live, struct trc_unit *unit)
{
    uint32_t number = live->header->unit_count;
    *unit = (struct trc_unit){NULL, number};
    if (live->file.is_open)
        unit->slot =
            map_file(live, (uint64_t)number * TRC_UNIT_SIZE, TRC_UNIT_SIZE, TRC_RING_START);
    if (unit->slot) {
        __atomic_store_n(&live->header->unit_count, number + 1, __ATOMIC_RELEASE);
    } else {
        live->header->lacks_room = true;
        *unit = (struct trc_unit){trc_map_memory(NULL, TRC_UNIT_SIZE), 0};
    }
    if (unit->slot)
        unit->slot->prepared_end = (uint32_t)whole_pages(TRC_RING_START);
    return unit->slot;
}

void trc_live_prepare(struct trc_live_file *live, struct trc_unit *unit, uint32_t end)
{
    uint32_t start = unit->slot->prepared_end;
    end = (uint32_t)whole_pages(TRC_MIN(end, TRC_RING_END));
    if (end <= start)
        return;
    uint8_t *pages = (uint8_t *)unit->slot + start;
    uint64_t offset = (uint64_t)unit->number * TRC_UNIT_SIZE + start;
    if ((unit->number && !reserve(live, offset, end - start)) || !populate(pages, end - start)) {
        live->header->lacks_room = true;
        unit->number = 0;
        trc_map_memory(pages, TRC_UNIT_SIZE - start);
    }
    __atomic_store_n(&unit->slot->prepared_end, end, __ATOMIC_RELEASE);
}

void trc_live_abandon_unit(const struct trc_unit *unit)
{
    trc_map_memory(unit->slot, TRC_UNIT_SIZE);
}

void trc_live_close(struct trc_live_file *live, enum trc_live_ending ending)
{
    if (ending == TRC_LIVE_REMOVE && live->file.is_open && trc_held_is_in_place(&live->file))
        unlink(live->file.path);
    close_log_window(live);
    struct trc_live_header *header = __atomic_exchange_n(&live->header, NULL, __ATOMIC_SEQ_CST);
    if (header)
        munmap(header, TRC_LIVE_HEADER_SIZE);
    trc_held_close(&live->file, ending != TRC_LIVE_LEAVE_TO_PARENT);
}
