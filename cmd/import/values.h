/* How an item's metadata is stored while it is sorted. Two runs of values end to end are one. */
#ifndef TRC_CMD_IMPORT_VALUES_H
#define TRC_CMD_IMPORT_VALUES_H

#include "format/buffer.h"
#include "format/cursor.h"
#include "format/model.h"

static inline void trc_values_append(struct trc_buffer *values, uint32_t key,
                                     struct trc_value value)
{
    trc_buffer_append_varint(values, (uint64_t)key << 3 | value.type);
    trc_buffer_append_varint(values, value.type == TRC_TYPE_STRING ? value.size : value.bits);
    trc_buffer_append(values, value.text, value.size);
}

static inline struct trc_value trc_values_next(struct trc_cursor *values)
{
    uint64_t head = trc_cursor_varint(values);
    struct trc_value value = {(uint32_t)(head >> 3), (enum trc_type)(head & 7),
                              .bits = trc_cursor_varint(values)};
    if (value.type == TRC_TYPE_STRING) {
        value.size = (uint32_t)value.bits;
        value.text = trc_cursor_take(values, value.size);
    }
    return value;
}

#endif
