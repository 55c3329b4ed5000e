/* LTTng's user-space tracepoints, with a number for each name. Its daemon starts and stops it. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng_events.h"

#include "external.h"

INLINE void end_span(const int *unused)
{
    (void)unused;
    lttng_ust_tracepoint(bench, end);
}

#define END_WITH_BLOCK __attribute__((cleanup(end_span), unused)) const int open_span = 0
#define SPAN(index, name)                                                                          \
    lttng_ust_tracepoint(bench, begin, index);                                                     \
    END_WITH_BLOCK
#define SPAN_WITH(index, name, number, word)                                                       \
    lttng_ust_tracepoint(bench, begin_with, index, number, words[word]);                           \
    END_WITH_BLOCK
