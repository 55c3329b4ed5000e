/* A growable run of bytes. Running out of memory sets `failed` and drops the bytes, so a caller
 * appends freely and checks once. */
#ifndef TRC_FORMAT_BUFFER_H
#define TRC_FORMAT_BUFFER_H

#include "format/array.h"

#include <stdint.h>

#define TRC_MAX_VARINT_SIZE 10

struct trc_buffer {
    uint8_t *items;
    size_t count;
    size_t capacity;
    bool failed;
};

/* Returns room for `size` more bytes, or NULL. The caller adds what it used to `count`. */
static inline uint8_t *trc_buffer_room(struct trc_buffer *buffer, size_t size)
{
    if (__builtin_expect(trc_array_reserve(buffer, buffer->count + size + 1), 1))
        /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): room means items */
        return buffer->items + buffer->count;
    buffer->failed = true;
    return NULL;
}

static inline void trc_buffer_append(struct trc_buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *room = trc_buffer_room(buffer, size);
    if (room && size) {
        memcpy(room, bytes, size);
        buffer->count += size;
    }
}

static inline void trc_buffer_append_string(struct trc_buffer *buffer, const char *string)
{
    trc_buffer_append(buffer, string, strlen(string));
}

static inline uint8_t *trc_put_varint(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

static inline void trc_buffer_append_varint(struct trc_buffer *buffer, uint64_t value)
{
    uint8_t *room = trc_buffer_room(buffer, TRC_MAX_VARINT_SIZE);
    if (room)
        buffer->count += (size_t)(trc_put_varint(room, value) - room);
}

/* Leaves a NUL after the text, outside `count`. */
void trc_buffer_printf(struct trc_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void trc_buffer_free(struct trc_buffer *buffer);

#endif
