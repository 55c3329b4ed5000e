/* trc, with frames that end in the middle of spans. For one thread only. */
#include "trc_control.h"

enum {
    SPANS_PER_FRAME = 1000
};

static uint64_t spans_begun;

#define SPAN(index, name)                                                                          \
    if (++spans_begun % SPANS_PER_FRAME == 0)                                                      \
        TRC_FRAME();                                                                               \
    TRC_SCOPE(name)
