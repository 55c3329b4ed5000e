/* The start and stop of every variant of trc. */
#include <trc.h>

#include "workload.h"

INLINE bool recorder_start(const char *path)
{
    return trc_start(path, NULL) == 0;
}

INLINE bool recorder_stop(void)
{
    return trc_stop() == 0;
}
