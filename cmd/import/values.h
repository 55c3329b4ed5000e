/* How an item's metadata is stored while it is sorted. Two runs of values end to end are one.
 * A value is 4 bytes of key and type, and then 8 of a number, or 4 of size and the text. */
#ifndef TRC_CMD_IMPORT_VALUES_H
#define TRC_CMD_IMPORT_VALUES_H

#include "format/buffer.h"
#include "format/model.h"

static inline struct trc_value trc_text_value(struct trc_text text)
{
    return (struct trc_value){
        .type = TRC_TYPE_STRING, .size = (uint32_t)text.size, .text = text.bytes};
}

/* Gives the value that starts at `at` its key and type. */
static inline void trc_values_set_head(uint8_t *at, uint32_t key, enum trc_type type)
{
    uint32_t head = key << 3 | type;
    memcpy(at, &head, sizeof head);
}

static inline void trc_values_append(struct trc_buffer *values, uint32_t key,
                                     struct trc_value value)
{
    uint8_t *at = trc_buffer_room(values, 12 + (size_t)value.size);
    if (!at)
        return;
    trc_values_set_head(at, key, value.type);
    if (value.type == TRC_TYPE_STRING) {
        memcpy(at + 4, &value.size, 4);
        trc_copy_bytes(at + 8, value.text, value.size);
        values->count += 8 + (size_t)value.size;
    } else {
        memcpy(at + 4, &value.bits, 8);
        values->count += 12;
    }
}

/* Reads the value at `*offset`, and moves that past it. Returning it instead would stall on the
 * copy. */
static inline void trc_values_read(const void *values, size_t *offset, struct trc_value *value)
{
    const char *at = (const char *)values + *offset;
    uint32_t head;
    memcpy(&head, at, sizeof head);
    value->key = head >> 3;
    value->type = (enum trc_type)(head & 7);
    value->size = value->next = 0;
    if (value->type == TRC_TYPE_STRING) {
        memcpy(&value->size, at + 4, 4);
        value->text = at + 8;
        *offset += 8 + (size_t)value->size;
    } else {
        memcpy(&value->bits, at + 4, 8);
        *offset += 12;
    }
}

#endif
