/* The start and stop of a recorder that the program itself doesn't control. */
#include "workload.h"

INLINE bool recorder_start(const char *path)
{
    (void)path;
    return true;
}

INLINE bool recorder_stop(void)
{
    return true;
}
