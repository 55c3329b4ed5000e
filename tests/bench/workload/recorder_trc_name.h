/* trc, with names that it must look up at run time. */
#include "trc_control.h"

INLINE void end_span(const int *unused)
{
    (void)unused;
    trc_end();
}

#define SPAN(index, name)                                                                          \
    trc_begin(name);                                                                               \
    __attribute__((cleanup(end_span), unused)) const int open_span = 0
