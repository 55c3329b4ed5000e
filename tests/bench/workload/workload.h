/* The program that every recorder measures. workload.c is compiled once per recorder, with
 * RECORDER naming a header that defines:
 *
 *   bool recorder_start(const char *path)   bool recorder_stop(void)
 *   SPAN(index, name)                       a span to the end of the block; index < NAME_COUNT
 *   SPAN_WITH(index, name, number, word)    the same with an integer and words[word]; optional */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stdbool.h>
#include <stdint.h>

/* -finstrument-functions must see the named functions and no others. */
#define UNTRACED __attribute__((no_instrument_function))
#define INLINE static inline __attribute__((always_inline)) UNTRACED

enum {
    NAME_COUNT = 64,
    WORD_COUNT = 8,
    TREE_DEPTH = 6
};

enum shape {
    SHAPE_TREE,   /* a fixed call graph in layers, walked at random */
    SHAPE_TANGLE, /* the same walk, but any function calls any other */
    SHAPE_FLAT    /* one span in a loop */
};

extern const char *const names[NAME_COUNT];
extern const char *const words[WORD_COUNT];

/* Call once, before the rest. Each event is followed by up to `max_work_steps` of work_for(). */
void workload_prepare(enum shape shape, uint32_t max_work_steps);
/* Starts the recorder. This and workload_stop() return whether they succeeded. */
bool workload_start(const char *path);
/* Makes exactly `span_count` spans on the calling thread. */
void workload_run(uint64_t span_count, uint64_t seed);
bool workload_stop(void);

/* Each step waits for the one before, so the time is proportional to `steps`. */
INLINE void work_for(uint32_t steps)
{
    uint64_t value = steps;
    for (uint32_t step = 0; step < steps; step++) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
}

#endif
