/* The functions of <trc.h> under -DTRC_DISABLE: they do nothing, and need no library. */
#ifndef TRC_DISABLED_H
#define TRC_DISABLED_H

#include "trc_macros.h"

struct trc_options;

TRC_INLINE_ int trc_start(const char *path, const struct trc_options *options)
{
    return (void)path, (void)options, 0;
}

TRC_INLINE_ int trc_stop(void)
{
    return 0;
}

TRC_INLINE_ int trc_flush(void)
{
    return 0;
}

TRC_INLINE_ int trc_snapshot(const char *path)
{
    return (void)path, 0;
}

TRC_INLINE_ void trc_thread_set_name(const char *name)
{
    (void)name;
}

TRC_INLINE_ void trc_begin(const char *name)
{
    (void)name;
}

TRC_INLINE_ void trc_end(void)
{
}

#endif
