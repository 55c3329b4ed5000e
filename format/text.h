/* Bytes that belong to someone else. Users' text may hold NUL and need not be UTF-8. */
#ifndef TRC_FORMAT_TEXT_H
#define TRC_FORMAT_TEXT_H

#include "format/array.h"

struct trc_text {
    const char *bytes;
    size_t size;
};

static inline struct trc_text trc_text_of(const char *string)
{
    return (struct trc_text){string, strlen(string)};
}

static inline bool trc_text_equal(struct trc_text a, struct trc_text b)
{
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static inline int trc_text_compare(struct trc_text a, struct trc_text b)
{
    int order = a.size && b.size ? memcmp(a.bytes, b.bytes, TRC_MIN(a.size, b.size)) : 0;
    return order ? order : TRC_COMPARE(a.size, b.size);
}

#endif
