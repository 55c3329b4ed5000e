#include "libtrace/clock.h"

#include "format/error.h"
#include "format/io.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

enum {
    /* Time synchronisation changes the clock's rate by millionths, so this costs microseconds at
     * worst. */
    LONGEST_LEAD_NS = 250 * 1000 * 1000,
    /* Cores' counters may differ by a little. */
    TOLERATED_STEP_BACK = 1 << 20,
};

enum trc_clock_kind trc_clock_kind;

void trc_clock_choose(void)
{
    char name[32] = "";
    TRC_AUTO(trc_close)
    int descriptor = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                          O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || read(descriptor, name, sizeof name - 1) <= 0)
        return;
#if defined __x86_64__
    if (strcmp(name, "tsc\n") == 0)
        trc_clock_kind = TRC_CLOCK_TSC;
#elif defined __aarch64__
    if (strcmp(name, "arch_sys_counter\n") == 0)
        trc_clock_kind = TRC_CLOCK_GENERIC_TIMER;
#endif
}

int64_t trc_monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The tightest of a few tries, since any one can be interrupted. */
static struct trc_knot sample_both_clocks(int64_t origin_ns)
{
    struct trc_knot best = {};
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < 4; i++) {
        uint64_t before = trc_ticks();
        int64_t ns = trc_monotonic_ns();
        uint64_t width = trc_ticks() - before;
        if (width <= narrowest)
            best = (struct trc_knot){before + width / 2, ns - origin_ns};
        narrowest = TRC_MIN(narrowest, width);
    }
    if (trc_clock_kind == TRC_CLOCK_SYSTEM)
        best.ticks = (uint64_t)(best.ns + origin_ns);
    return best;
}

void trc_calibration_start(struct trc_calibration *calibration)
{
    struct trc_knot sample = sample_both_clocks(0);
    *calibration =
        (struct trc_calibration){.origin_ns = sample.ns, .last_sample = {sample.ticks, 0}};
}

static const struct trc_knot *last_knot(const struct trc_knots *knots)
{
    return &knots->ring[(knots->count - 1) % TRC_KNOT_COUNT];
}

static void add_knot(struct trc_knots *knots, struct trc_knot knot)
{
    if (knots->count && knot.ticks <= last_knot(knots)->ticks)
        return;
    knot.ns = knots->count ? TRC_MAX(knot.ns, last_knot(knots)->ns) : knot.ns;
    knots->ring[knots->count % TRC_KNOT_COUNT] = knot;
    __atomic_store_n(&knots->count, knots->count + 1, __ATOMIC_RELEASE);
}

bool trc_calibrate(struct trc_calibration *calibration, struct trc_knots *knots)
{
    struct trc_knot before = calibration->last_sample;
    if (!knots->count)
        add_knot(knots, before);
    uint64_t now = trc_ticks();
    if (now < last_knot(knots)->ticks)
        return now + TOLERATED_STEP_BACK >= before.ticks;
    struct trc_knot sample;
    do
        sample = sample_both_clocks(calibration->origin_ns);
    while (sample.ticks == before.ticks || sample.ns == before.ns);
    add_knot(knots, sample);

    /* A rate that jumps means that the machine slept, and says nothing of what comes next. */
    uint64_t ticks = sample.ticks - before.ticks, ns = (uint64_t)(sample.ns - before.ns);
    uint64_t slope = (uint64_t)(((unsigned __int128)ns << 32) / ticks),
             old = calibration->last_slope;
    if (slope > old - old / 128 && slope < old + old / 128) {
        uint64_t lead_ns = TRC_MIN(ns * 2, LONGEST_LEAD_NS);
        uint64_t lead_ticks = (uint64_t)((unsigned __int128)ticks * lead_ns / ns);
        add_knot(knots, (struct trc_knot){sample.ticks + lead_ticks, sample.ns + (int64_t)lead_ns});
    }
    calibration->last_sample = sample;
    calibration->last_slope = slope;
    return true;
}
