#include "libtrace/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* The kernel accepts a group that needs every counter, and then never runs it while its
     * watchdog holds one. Four fit beside the watchdog on current processors. */
    MAX_HARDWARE_EVENTS_IN_GROUP = 4,
    /* A program that closes every descriptor reuses the low numbers first, and a read() of one of
     * those would take its data. */
    FIRST_DESCRIPTOR = 512
};

struct group_reading {
    uint64_t size;
    uint64_t enabled_ns;
    uint64_t running_ns;
    struct {
        uint64_t count;
        uint64_t id;
    } members[TRC_MAX_CHOSEN_METERS];
};

/* -1 if the high numbers are all taken, since the low ones are left to the program. */
static int moved_up(int descriptor)
{
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
    if (moved < 0 && errno != EMFILE)
        return descriptor;
    close(descriptor);
    return moved;
}

/* Leaving the kernel out needs no privilege, and gives every user the same figures. */
static bool open_counter(struct trc_counter *counter, unsigned meter, struct trc_counter *leader)
{
    struct perf_event_attr event = {
        .size = sizeof event,
        .type = trc_meter_table[meter].perf_type,
        .config = trc_meter_table[meter].perf_config,
        .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED |
                       PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = !leader,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    int descriptor = (int)syscall(SYS_perf_event_open, &event, 0, -1,
                                  leader ? leader->descriptor : -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0 || (descriptor = moved_up(descriptor)) < 0)
        return false;
    *counter = (struct trc_counter){.descriptor = descriptor, .meter = meter};
    ioctl(counter->descriptor, PERF_EVENT_IOC_ID, &counter->id);
    (leader ? leader : counter)->group_size++;
    return true;
}

trc_meter_set trc_counters_open(struct trc_counters *counters, trc_meter_set wanted)
{
    trc_meter_set opened = 0;
    struct trc_counter *leader = NULL;
    counters->count = 0;
    while (wanted && counters->count < TRC_COUNT_OF(counters->items)) {
        unsigned meter = trc_meter_set_take_first(&wanted);
        struct trc_counter *counter = &counters->items[counters->count];
        bool may_join = leader && (leader->group_size < MAX_HARDWARE_EVENTS_IN_GROUP ||
                                   trc_meter_table[meter].perf_type == PERF_TYPE_SOFTWARE);
        if (!may_join || !open_counter(counter, meter, leader)) {
            if (!open_counter(counter, meter, NULL))
                continue;
            leader = counter;
        }
        counters->count++;
        opened |= TRC_METER_BIT(meter);
    }
    /* A member that joins a running group may not count until the thread is next scheduled. */
    for (unsigned i = 0; i < counters->count; i += counters->items[i].group_size)
        ioctl(counters->items[i].descriptor, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
    return opened;
}

static trc_meter_set read_group(struct trc_counter *group, struct trc_sample *samples)
{
    struct group_reading reading;
    size_t size =
        offsetof(struct group_reading, members) + group->group_size * sizeof *reading.members;
    /* read() itself would be a point at which the thread can be cancelled. */
    if (group->is_lost || syscall(SYS_read, group->descriptor, &reading, size) != (long)size ||
        reading.members[0].id != group->id) {
        group->is_lost = true;
        return 0;
    }
    trc_meter_set filled = 0;
    for (unsigned i = 0; i < group->group_size; i++) {
        samples[group[i].meter] =
            (struct trc_sample){reading.members[i].count, reading.enabled_ns, reading.running_ns};
        filled |= TRC_METER_BIT(group[i].meter);
    }
    return filled;
}

trc_meter_set trc_counters_read(struct trc_counters *counters, struct trc_sample *samples)
{
    trc_meter_set filled = 0;
    for (unsigned i = 0; i < counters->count; i += counters->items[i].group_size)
        filled |= read_group(&counters->items[i], samples);
    return filled;
}

void trc_counters_close(struct trc_counters *counters)
{
    for (unsigned i = 0; i < counters->count; i++) {
        const struct trc_counter *counter = &counters->items[i];
        uint64_t id = 0;
        if (ioctl(counter->descriptor, PERF_EVENT_IOC_ID, &id) == 0 && id == counter->id)
            close(counter->descriptor);
    }
    counters->count = 0;
}
