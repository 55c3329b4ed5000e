#include "libtrace/overhead.h"

#include "libtrace/append.h"
#include "libtrace/clock.h"
#include "libtrace/live_file.h"
#include "libtrace/meters.h"
#include "libtrace/policy.h"

#include <sys/mman.h>

enum {
    TRIALS = 4,
    SPANS = 32,
};

/* Not inlined, since a program's spans pay for calls too. */
static __attribute__((noinline)) void record(struct trc_recording_thread *thread, int kind)
{
    struct trc_event event = trc_plain_event(kind, TRC_FIRST_SITE, trc_ticks());
    if (trc_is_ready(thread, 0))
        trc_append(thread, &event, TRC_FRAME_MARK());
}

/* The real fast path, into a ring that no writer sees. The quickest trial was not interrupted. */
uint32_t trc_measure_span_cost_ps(void)
{
    struct trc_live_slot slot;
    struct trc_live_record ring[2 * SPANS];
    struct trc_arg readings[TRC_MAX_METER_VALUES];
    struct trc_recording_thread thread = {.limit = sizeof ring,
                                          .origin = (uintptr_t)ring,
                                          .slot = &slot,
                                          .nesting = trc_map_memory(NULL, sizeof *thread.nesting)};
    if (!thread.nesting)
        return 0;
    int64_t best_ns = INT32_MAX / 1000;
    for (int trial = 0; trial < TRIALS; trial++) {
        int64_t start_ns = trc_monotonic_ns();
        for (thread.head = 0; thread.head < sizeof ring;) {
            record(&thread, TRC_KIND_SPAN);
            if (TRC_POLICY(has_meters)) {
                trc_meters_begin(&thread.meters, 1);
                trc_meters_end(&thread.meters, 1, readings);
            }
            record(&thread, TRC_EVENT_END);
        }
        int64_t elapsed_ns = trc_monotonic_ns() - start_ns;
        best_ns = TRC_MIN(best_ns, elapsed_ns);
    }
    trc_meters_release(&thread.meters);
    munmap(thread.nesting, sizeof *thread.nesting);
    return (uint32_t)(best_ns * 1000 / SPANS);
}
