/* trc, with a handle for each name at both ends of a span. */
#include <trc.h>

#include "workload.h"

static trc_handle handles[NAME_COUNT];

INLINE void end_span(const trc_handle *handle)
{
    trc_end_handle(*handle);
}

#define SPAN(index, name)                                                                          \
    __attribute__((cleanup(end_span))) const trc_handle open_span = handles[index];                \
    trc_begin_handle(open_span)

INLINE bool recorder_start(const char *path)
{
    for (unsigned index = 0; index < NAME_COUNT; index++)
        handles[index] = trc_handle_of(names[index]);
    return trc_start(path, NULL) == 0;
}

INLINE bool recorder_stop(void)
{
    return trc_stop() == 0;
}
