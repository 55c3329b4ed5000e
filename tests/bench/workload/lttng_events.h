/* The tracepoints of recorder_lttng.h. LTTng includes this file several times over. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "lttng_events.h"

#if !defined BENCH_LTTNG_EVENTS_H || defined LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ
#define BENCH_LTTNG_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(bench, begin,
    LTTNG_UST_TP_ARGS(unsigned, name),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint16_t, name, name)))

LTTNG_UST_TRACEPOINT_EVENT(bench, begin_with,
    LTTNG_UST_TP_ARGS(unsigned, name, int64_t, bytes, const char *, path),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint16_t, name, name)
                        lttng_ust_field_integer(int64_t, bytes, bytes)
                        lttng_ust_field_string(path, path)))

LTTNG_UST_TRACEPOINT_EVENT(bench, end, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
