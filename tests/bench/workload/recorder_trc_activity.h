/* trc, with an activity in place of each span. */
#include "trc_control.h"

INLINE void end_span(const trc_activity *activity)
{
    trc_activity_end(*activity);
}

#define SPAN(index, name)                                                                          \
    __attribute__((cleanup(end_span), unused)) const trc_activity open_span =                      \
        TRC_ACTIVITY_BEGIN(name)
