/* Characters in text that need not be UTF-8. */
#ifndef TRC_FORMAT_UTF8_H
#define TRC_FORMAT_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* Reads the character at `at`, which is before `end`, and returns its size. That is 0 if the bytes
 * are cut short, overlong, a surrogate or past U+10FFFF. */
static inline size_t trc_utf8_decode(const uint8_t *at, const uint8_t *end, uint32_t *character)
{
    static const uint32_t least_by_size[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = *at;
    if (*at < 0x80)
        return 1;
    size_t size = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
    if (*at < 0xc0 || *at > 0xf4 || size > (size_t)(end - at))
        return 0;
    uint32_t code = *at & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    if (code < least_by_size[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    *character = code;
    return size;
}

#endif
