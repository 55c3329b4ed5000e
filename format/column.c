#include "format/column.h"

#include "format/hash.h"

enum {
    SHORT_SIZE = 16
};

/* Two overlapping loads cover a short string, and with its size they stand for it. */
static inline void digest_of(struct trc_text text, uint64_t digest[2])
{
    digest[0] = digest[1] = 0;
    if (text.size > SHORT_SIZE) {
        digest[0] = trc_hash(text.bytes, text.size);
    } else if (text.size >= 8) {
        memcpy(&digest[0], text.bytes, 8);
        memcpy(&digest[1], text.bytes + text.size - 8, 8);
    } else if (text.size >= 4) {
        uint32_t first, last;
        memcpy(&first, text.bytes, 4);
        memcpy(&last, text.bytes + text.size - 4, 4);
        digest[0] = first;
        digest[1] = last;
    } else {
        for (size_t i = 0; i < text.size; i++)
            digest[0] = digest[0] << 8 | (uint8_t)text.bytes[i];
    }
}

static bool is_cached(const struct trc_column_writer *column,
                      const struct trc_cached_string *cached, const uint64_t digest[2],
                      struct trc_text text)
{
    if (cached->size != text.size || cached->digest[0] != digest[0])
        return false;
    if (text.size <= SHORT_SIZE)
        return cached->digest[1] == digest[1];
    return !column->strings.failed &&
           memcmp(column->strings.items + cached->digest[1], text.bytes, text.size) == 0;
}

static __attribute__((noinline)) size_t append_new_string(struct trc_column_writer *column,
                                                          struct trc_text text)
{
    trc_buffer_append_varint(&column->values, text.size << 1);
    trc_buffer_append(&column->strings, text.bytes, text.size);
    return text.size;
}

size_t trc_column_append_string(struct trc_column_writer *column, uint32_t column_index,
                                struct trc_string_cache *cache, struct trc_text text)
{
    uint64_t digest[2];
    digest_of(text, digest);
    uint64_t hash = digest[0] * 0x9e3779b97f4a7c15 + (digest[1] + text.size) * 0xc2b2ae3d27d4eb4f;
    struct trc_cached_string *cached =
        &cache->entries[((hash >> 54) + column_index) % TRC_COUNT_OF(cache->entries)];
    if (cached->column_plus_one == column_index + 1 && is_cached(column, cached, digest, text)) {
        trc_buffer_append_varint(&column->values, (uint64_t)cached->number << 1 | 1);
        return 0;
    }
    *cached = (struct trc_cached_string){
        {digest[0], text.size > SHORT_SIZE ? column->strings.count : digest[1]},
        column_index + 1,
        (uint32_t)text.size,
        (uint32_t)column->previous++};
    cache->is_used = true;
    return append_new_string(column, text);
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
