#include "format/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void trc_buffer_printf(struct trc_buffer *buffer, const char *format, ...)
{
    for (size_t size = 128;;) {
        uint8_t *room = trc_buffer_room(buffer, size);
        if (!room)
            return;
        va_list arguments;
        va_start(arguments, format);
        int needed = vsnprintf((char *)room, size + 1, format, arguments);
        va_end(arguments);
        if (needed < 0) {
            buffer->failed = true;
            return;
        }
        if ((size_t)needed <= size) {
            buffer->count += (size_t)needed;
            return;
        }
        size = (size_t)needed;
    }
}

void trc_buffer_free(struct trc_buffer *buffer)
{
    trc_array_free(buffer);
}
