/* trc, as a program uses it. */
#include <trc.h>

#include "workload.h"

#define SPAN(index, name) TRC_SCOPE(name)
#define SPAN_WITH(index, name, number, word)                                                       \
    TRC_SCOPE(name, TRC_ARG("bytes", number), TRC_ARG("path", words[word]))

INLINE bool recorder_start(const char *path)
{
    return trc_start(path, NULL) == 0;
}

INLINE bool recorder_stop(void)
{
    return trc_stop() == 0;
}
