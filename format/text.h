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

/* memcpy(), without the call for the short strings that most metadata is. */
static inline void trc_copy_bytes(void *to, const void *from, size_t size)
{
    if (size >= 8 && size <= 16) {
        memcpy(to, from, 8);
        memcpy((char *)to + size - 8, (const char *)from + size - 8, 8);
    } else if (size >= 4 && size < 8) {
        memcpy(to, from, 4);
        memcpy((char *)to + size - 4, (const char *)from + size - 4, 4);
    } else if (size) {
        memcpy(to, from, size);
    }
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
