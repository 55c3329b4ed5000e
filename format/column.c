#include "format/column.h"

#include "format/hash.h"

size_t trc_column_append_string(struct trc_column_writer *column, uint32_t column_index,
                                struct trc_string_cache *cache, struct trc_text text)
{
    size_t place = (trc_hash(text.bytes, text.size) + column_index) % TRC_COUNT_OF(cache->entries);
    struct trc_cached_string *cached = &cache->entries[place];
    if (cached->column_plus_one == column_index + 1 && !column->strings.failed) {
        struct trc_text earlier = {(char *)column->strings.items + cached->offset, cached->size};
        if (trc_text_equal(earlier, text)) {
            trc_buffer_append_varint(&column->values, (uint64_t)cached->number << 1 | 1);
            return 0;
        }
    }
    *cached = (struct trc_cached_string){column_index + 1, (uint32_t)column->strings.count,
                                         (uint32_t)text.size, (uint32_t)column->previous++};
    cache->is_used = true;
    trc_buffer_append_varint(&column->values, text.size << 1);
    trc_buffer_append(&column->strings, text.bytes, text.size);
    return text.size;
}

struct trc_text trc_column_next_string(struct trc_column_reader *column)
{
    uint64_t code = trc_cursor_varint(&column->values);
    if (code & 1) {
        if (code >> 1 < column->seen.count)
            return column->seen.items[code >> 1];
    } else {
        struct trc_text text = {trc_cursor_take(&column->strings, code >> 1), code >> 1};
        if (text.bytes && trc_array_push(&column->seen, text))
            return text;
    }
    column->values.failed = true;
    return (struct trc_text){"", 0};
}
