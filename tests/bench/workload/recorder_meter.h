/* No recording: just a meter's system calls at both ends of a span. They are those of the meter
 * "faults", or with WITH_CPU_CLOCK those of "cpu". */
#include <sys/resource.h>
#include <time.h>

#include "external.h"

INLINE void read_meter(const int *unused)
{
    (void)unused;
#ifdef WITH_CPU_CLOCK
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){0});
#endif
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
}

#define SPAN(index, name)                                                                          \
    read_meter(NULL);                                                                              \
    __attribute__((cleanup(read_meter), unused)) const int open_span = 0
