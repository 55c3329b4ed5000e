/* The clock that events read, and its calibration against CLOCK_MONOTONIC. */
#ifndef TRC_LIBTRACE_CLOCK_H
#define TRC_LIBTRACE_CLOCK_H

#include "format/model.h"
#include "format/ticks.h"

extern __attribute__((visibility("hidden"))) enum trc_clock_kind trc_clock_kind;

/* Takes the processor's counter only if the kernel does, since that checks it across cores. */
void trc_clock_choose(void);

int64_t trc_monotonic_ns(void);

/* For when `trc_clock_kind` is not TRC_CLOCK_SYSTEM. */
static inline uint64_t trc_counter_ticks(void)
{
    uint64_t ticks = 0;
#if defined __x86_64__
    ticks = __builtin_ia32_rdtsc();
#elif defined __aarch64__
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
#endif
    return ticks;
}

static inline uint64_t trc_ticks(void)
{
    return trc_clock_kind == TRC_CLOCK_SYSTEM ? (uint64_t)trc_monotonic_ns() : trc_counter_ticks();
}

struct trc_calibration {
    int64_t origin_ns; /* CLOCK_MONOTONIC at time 0 */
    struct trc_knot last_sample;
    uint64_t last_slope;
};

/* Makes now time 0. */
void trc_calibration_start(struct trc_calibration *calibration);

/* Adds knots, if needed, so that they reach the present. Between two samples of both clocks they
 * run a little ahead, since a chunk can't wait for the next sample. False if the counter has gone
 * back, as it does in some machines' sleep. */
bool trc_calibrate(struct trc_calibration *calibration, struct trc_knots *knots);

#endif
