/* trc, with each name split at random into so many that there are 100,000. For one thread only. */
#include <stdio.h>

#include "trc_control.h"

enum {
    VARIANTS = 100000 / NAME_COUNT + 1
};

INLINE const char *variant_of(unsigned index)
{
    static char variants[NAME_COUNT][VARIANTS][40];
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    unsigned number = (unsigned)(state >> 33) % VARIANTS;
    char *name = variants[index][number];
    if (!*name)
        snprintf(name, sizeof **variants, "%s.%u", names[index], number);
    return name;
}

INLINE void end_span(const int *unused)
{
    (void)unused;
    trc_end();
}

#define SPAN(index, name)                                                                          \
    trc_begin(variant_of(index));                                                                  \
    __attribute__((cleanup(end_span), unused)) const int open_span = 0
