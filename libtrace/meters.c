#include "libtrace/meters.h"

#include "libtrace/counters.h"
#include "libtrace/held_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define USAGE_METERS (TRC_METER_BIT(TRC_METER_RSS) - TRC_METER_BIT(TRC_METER_USER))
#define PERF_METERS (~(TRC_METER_BIT(TRC_FIRST_PERF_METER) - 1))

#define STATM_PATH "/proc/self/statm"

enum {
    /* Further threads open the file for each reading, or they would use up the program's
     * descriptors. */
    MOST_HELD_STATMS = 64
};

struct reading {
    trc_meter_set filled;
    struct trc_sample samples[TRC_COUNT_OF(trc_meter_table)];
};

struct trc_thread_meters {
    trc_meter_set chosen;
    struct trc_held_file statm;
    uint64_t page_size;
    struct trc_counters counters;
    struct reading begins[TRC_MAX_METERED_DEPTH]; /* only the pages in use take memory */
};

static trc_meter_set chosen_meters;
static unsigned held_statms; /* atomic */

static bool open_statm(struct trc_thread_meters *meters)
{
    meters->page_size = (uint64_t)getpagesize();
    memcpy(meters->statm.path, STATM_PATH, sizeof STATM_PATH);
    if (__atomic_load_n(&held_statms, __ATOMIC_RELAXED) >= MOST_HELD_STATMS)
        return true;
    bool is_open = trc_held_open(&meters->statm, O_RDONLY);
    __atomic_fetch_add(&held_statms, is_open, __ATOMIC_RELAXED);
    return is_open;
}

/* The result's `chosen` holds those of `wanted` that work. NULL without memory. */
static struct trc_thread_meters *open_meters(trc_meter_set wanted)
{
    struct trc_thread_meters *meters = mmap(NULL, sizeof *meters, PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (meters == MAP_FAILED)
        return NULL;
    if (wanted & TRC_METER_BIT(TRC_METER_RSS) && !open_statm(meters))
        wanted &= ~TRC_METER_BIT(TRC_METER_RSS);
    meters->chosen =
        (wanted & ~PERF_METERS) | trc_counters_open(&meters->counters, wanted & PERF_METERS);
    return meters;
}

void trc_meters_release(struct trc_thread_meters **meters)
{
    struct trc_thread_meters *released = __atomic_exchange_n(meters, NULL, __ATOMIC_RELAXED);
    if (!released)
        return;
    int saved_errno = errno;
    __atomic_fetch_sub(&held_statms, released->statm.is_open, __ATOMIC_RELAXED);
    trc_held_close(&released->statm, false);
    trc_counters_close(&released->counters);
    munmap(released, sizeof *released);
    errno = saved_errno;
}

bool trc_meters_choose(const char *list, char *unavailable, size_t unavailable_size)
{
    if (unavailable_size)
        *unavailable = '\0';
    trc_meter_set wanted = trc_meter_set_of(list, unavailable, unavailable_size);
    struct trc_thread_meters *trial = wanted ? open_meters(wanted) : NULL;
    trc_meter_set available = trial ? trial->chosen : 0;
    trc_meters_release(&trial);
    for (trc_meter_set missing = wanted & ~available; missing;)
        trc_meter_list_append(unavailable, unavailable_size,
                              trc_meter_name(trc_meter_set_take_first(&missing)));
    __atomic_store_n(&chosen_meters, available, __ATOMIC_RELEASE);
    return available != 0;
}

static uint64_t nanoseconds(long seconds, long rest_ns)
{
    return (uint64_t)seconds * 1000000000 + (uint64_t)rest_ns;
}

static trc_meter_set read_cpu_clock(struct trc_sample *samples)
{
    struct timespec now;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
        return 0;
    samples[TRC_METER_CPU].count = nanoseconds(now.tv_sec, now.tv_nsec);
    return TRC_METER_BIT(TRC_METER_CPU);
}

static trc_meter_set read_usage(struct trc_sample *samples)
{
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) != 0)
        return 0;
    samples[TRC_METER_USER].count =
        nanoseconds(usage.ru_utime.tv_sec, usage.ru_utime.tv_usec * 1000);
    samples[TRC_METER_SYSTEM].count =
        nanoseconds(usage.ru_stime.tv_sec, usage.ru_stime.tv_usec * 1000);
    samples[TRC_METER_FAULTS].count = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
    samples[TRC_METER_MAJOR_FAULTS].count = (uint64_t)usage.ru_majflt;
    samples[TRC_METER_SWITCHES].count = (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
    samples[TRC_METER_INVOLUNTARY_SWITCHES].count = (uint64_t)usage.ru_nivcsw;
    return USAGE_METERS;
}

/* The clock comes first: reading it brings the times that getrusage() reports up to date. */
static trc_meter_set read_accounts(trc_meter_set chosen, struct trc_sample *samples)
{
    trc_meter_set filled = chosen & TRC_METER_BIT(TRC_METER_CPU) ? read_cpu_clock(samples) : 0;
    return chosen & USAGE_METERS ? filled | (read_usage(samples) & chosen) : filled;
}

/* Checking a held descriptor first would cost a second system call, and pread() takes nothing from
 * a file of the program's. The C library's calls would be points at which a thread can be
 * cancelled. */
static long read_statm(const struct trc_held_file *statm, char *text, size_t capacity)
{
    long descriptor = statm->is_open
                          ? statm->descriptor
                          : syscall(SYS_openat, AT_FDCWD, STATM_PATH, O_RDONLY | O_CLOEXEC);
    long size = syscall(SYS_pread64, descriptor, text, capacity, 0L);
    if (!statm->is_open && descriptor >= 0)
        syscall(SYS_close, descriptor);
    return size;
}

/* The file's second number is the count of resident pages. */
static bool read_rss(const struct trc_thread_meters *meters, uint64_t *bytes)
{
    char text[64];
    long size = read_statm(&meters->statm, text, sizeof text);
    uint64_t pages = 0;
    for (long i = 0, spaces = 0; i < size; i++) {
        if (text[i] >= '0' && text[i] <= '9') {
            pages = spaces ? pages * 10 + (uint64_t)(text[i] - '0') : 0;
        } else if (text[i] != ' ') {
            break;
        } else if (spaces++) {
            *bytes = pages * meters->page_size;
            return true;
        }
    }
    return false;
}

/* A signal handler may have got there first. */
__attribute__((cold, noinline)) static void open_for_thread(struct trc_thread_meters **meters)
{
    struct trc_thread_meters *none = NULL;
    struct trc_thread_meters *opened =
        open_meters(__atomic_load_n(&chosen_meters, __ATOMIC_ACQUIRE));
    if (!__atomic_compare_exchange_n(meters, &none, opened, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
        trc_meters_release(&opened);
}

static struct reading *begin_at(struct trc_thread_meters *meters, uint32_t level)
{
    return meters && level >= 1 && level <= TRC_MAX_METERED_DEPTH ? &meters->begins[level - 1]
                                                                  : NULL;
}

/* The counters are read last here and first at the end, to count little of the other readings. */
void trc_meters_begin(struct trc_thread_meters **meters, uint32_t level)
{
    int saved_errno = errno;
    if (!*meters)
        open_for_thread(meters);
    struct reading *begin = begin_at(*meters, level);
    if (begin) {
        trc_meter_set chosen = (*meters)->chosen;
        /* Written first, so that the fault for a new page is not charged to this span. */
        begin->filled = chosen & TRC_METER_BIT(TRC_METER_RSS);
        begin->filled |= read_accounts(chosen, begin->samples);
        if (chosen & PERF_METERS)
            begin->filled |= trc_counters_read(&(*meters)->counters, begin->samples);
    }
    errno = saved_errno;
}

static struct trc_arg value_of(const char *key, uint64_t number)
{
    return trc_arg_(key, 1, trc_unsigned_(number));
}

static size_t put_counters(struct trc_counters *counters, const struct reading *begin,
                           struct trc_sample *now, struct trc_arg *values)
{
    size_t count = 0;
    bool was_scaled = false;
    for (trc_meter_set set = trc_counters_read(counters, now) & begin->filled; set;) {
        unsigned meter = trc_meter_set_take_first(&set);
        uint64_t advance;
        if (trc_sample_advance(&begin->samples[meter], &now[meter], &advance, &was_scaled))
            values[count++] = value_of(trc_meter_table[meter].key, advance);
    }
    if (was_scaled)
        values[count++] = value_of(TRC_SCALED_KEY, 1);
    return count;
}

size_t trc_meters_end(struct trc_thread_meters **meters, uint32_t level,
                      struct trc_arg values[TRC_MAX_METER_VALUES])
{
    struct reading *begin = begin_at(*meters, level);
    if (!begin)
        return 0;
    int saved_errno = errno;
    struct trc_sample now[TRC_COUNT_OF(trc_meter_table)];
    size_t count =
        begin->filled & PERF_METERS ? put_counters(&(*meters)->counters, begin, now, values) : 0;
    for (trc_meter_set set = read_accounts(begin->filled, now); set;) {
        unsigned meter = trc_meter_set_take_first(&set);
        values[count++] =
            value_of(trc_meter_table[meter].key, now[meter].count - begin->samples[meter].count);
    }
    uint64_t rss_bytes;
    if (begin->filled & TRC_METER_BIT(TRC_METER_RSS) && read_rss(*meters, &rss_bytes))
        values[count++] = value_of(trc_meter_table[TRC_METER_RSS].key, rss_bytes);
    begin->filled = 0;
    errno = saved_errno;
    return count;
}
