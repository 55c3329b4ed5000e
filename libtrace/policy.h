/* Which events a recording keeps, and what it measures beside their times. */
#ifndef TRC_LIBTRACE_POLICY_H
#define TRC_LIBTRACE_POLICY_H

#include "libtrace/event.h"

enum {
    TRC_MAX_PATTERN_LIST = 4095 /* bytes, of TRC_INCLUDE and of TRC_EXCLUDE */
};

/* Its fields are atomic, since a thread can still be in a call of the recording before. */
extern __attribute__((visibility("hidden"))) struct trc_policy {
    /* The generation if the recording is plain, and otherwise what no thread's `gate` ever is. */
    uint64_t plain_gate;
    uint64_t function_gate; /* the same, if the clock is a counter and there are no meters */
    bool is_plain;          /* the clock is a counter, and none of the rest applies */
    bool filters_names;
    bool has_meters;
    bool has_functions; /* are traced, so that each marked event must look at the open calls */
    uint32_t max_depth;
} trc_policy;

#define TRC_POLICY(field) __atomic_load_n(&trc_policy.field, __ATOMIC_RELAXED)

/* Before a recording starts. It names the meters that the machine lacks in `unavailable`. */
void trc_policy_set(const struct trc_options *options, char *unavailable, size_t unavailable_size);

/* Sets `has_functions`, for this recording and later ones. */
void trc_policy_expect_functions(void);

/* Makes `generation` that of the recording under way, or with 0 stops all events. */
void trc_set_generation(uint32_t generation);

/* Whether a span, instant, counter or activity is to be left out, at this depth. */
bool trc_policy_skips(const struct trc_event *event, uint32_t depth);
bool trc_policy_skips_name(uint32_t site);

#endif
