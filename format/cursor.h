/* The one bounds-checked way to read bytes. A read past the end sets `failed` and gives zero, so a
 * caller reads freely and checks once. */
#ifndef TRC_FORMAT_CURSOR_H
#define TRC_FORMAT_CURSOR_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct trc_cursor {
    const uint8_t *at;
    size_t left;
    bool failed;
};

static inline struct trc_cursor trc_cursor_of(const void *bytes, size_t size)
{
    return (struct trc_cursor){bytes ? bytes : "", bytes ? size : 0, false};
}

/* Returns the next `size` bytes, or NULL. */
static inline const void *trc_cursor_take(struct trc_cursor *cursor, uint64_t size)
{
    if (__builtin_expect(size > cursor->left, 0)) {
        cursor->failed = true;
        return NULL;
    }
    const uint8_t *bytes = cursor->at;
    cursor->at += size;
    cursor->left -= size;
    return bytes;
}

static inline void trc_cursor_copy(struct trc_cursor *cursor, void *to, size_t size)
{
    const void *bytes = trc_cursor_take(cursor, size);
    if (bytes)
        memcpy(to, bytes, size);
    else
        memset(to, 0, size);
}

static inline uint64_t trc_cursor_varint(struct trc_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; cursor->left && shift < 64; shift += 7) {
        uint8_t byte = *cursor->at++;
        cursor->left--;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = true;
    return 0;
}

#endif
