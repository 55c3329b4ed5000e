/* The encoding of a column of metadata, in both directions. */
#ifndef TRC_FORMAT_COLUMN_H
#define TRC_FORMAT_COLUMN_H

#include "format/buffer.h"
#include "format/cursor.h"
#include "format/model.h"

struct trc_column_writer {
    uint32_t key;
    enum trc_type type;
    uint64_t previous; /* number, or how many strings there are */
    struct trc_buffer values;
    struct trc_buffer strings;
};

/* The strings seen lately in the columns of one chunk. Forgetting one only costs bytes. */
struct trc_string_cache {
    struct trc_cached_string {
        uint64_t digest[2]; /* all of a string of up to 16 bytes; else its hash and its offset */
        uint32_t column_plus_one;
        uint32_t size;
        uint32_t number;
    } entries[1024];
    bool is_used;
};

/* Returns how many bytes of text the column grew by. */
size_t trc_column_append_string(struct trc_column_writer *column, uint32_t column_index,
                                struct trc_string_cache *cache, struct trc_text text);

static inline void trc_column_append_number(struct trc_column_writer *column, uint64_t bits)
{
    if (column->type == TRC_TYPE_DOUBLE) {
        trc_buffer_append(&column->values, &bits, sizeof bits);
        return;
    }
    uint64_t difference = bits - column->previous;
    column->previous = bits;
    trc_buffer_append_varint(&column->values, difference << 1 ^ -(difference >> 63));
}

struct trc_column_reader {
    uint32_t key;
    enum trc_type type;
    bool is_wanted;
    uint64_t previous;
    struct trc_cursor values; /* fails if the column is malformed in any way */
    struct trc_cursor strings;
    TRC_ARRAY(struct trc_text) seen;
};

struct trc_text trc_column_next_string(struct trc_column_reader *column);

static inline void trc_column_next(struct trc_column_reader *column, struct trc_value *value)
{
    *value = (struct trc_value){.key = column->key, .type = column->type};
    if (column->type == TRC_TYPE_STRING) {
        struct trc_text text = trc_column_next_string(column);
        value->text = text.bytes;
        value->size = (uint32_t)text.size;
    } else if (column->type == TRC_TYPE_DOUBLE) {
        trc_cursor_copy(&column->values, &value->bits, sizeof value->bits);
    } else {
        uint64_t zigzag = trc_cursor_varint(&column->values);
        column->previous += zigzag >> 1 ^ -(zigzag & 1);
        value->bits = column->type == TRC_TYPE_BOOL ? column->previous != 0 : column->previous;
    }
}

#endif
