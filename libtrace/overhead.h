#ifndef TRC_LIBTRACE_OVERHEAD_H
#define TRC_LIBTRACE_OVERHEAD_H

#include <stdint.h>

/* What a span costs the thread that records it, with the meters that are chosen. It takes some
 * microseconds. 0 if it cannot be measured. */
uint32_t trc_measure_span_cost_ps(void);

#endif
