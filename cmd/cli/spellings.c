#include "cmd/cli/spellings.h"

#include "cmd/cli/escape.h"

bool trc_spellings_prepare(struct trc_spellings *spellings, const struct trc_intern *names,
                           bool is_json)
{
    spellings->is_json = is_json;
    return trc_spellings_prepare_with(spellings, names,
                                      is_json ? trc_append_json_string : trc_append_terminal_text);
}

bool trc_spellings_prepare_with(struct trc_spellings *spellings, const struct trc_intern *names,
                                void (*append)(struct trc_buffer *buffer, struct trc_text text))
{
    if (!trc_array_resize(&spellings->offsets, names->keys.count + 1))
        return false;
    for (size_t i = 0; i < names->keys.count; i++) {
        append(&spellings->text, names->keys.items[i]);
        spellings->offsets.items[i + 1] = spellings->text.count;
    }
    static const char slack[TRC_SPELLING_SLACK];
    trc_buffer_append(&spellings->text, slack, sizeof slack);
    return !spellings->text.failed;
}

static void append_json_metadata(struct trc_buffer *buffer, const struct trc_spellings *spellings,
                                 const struct trc_block *block, const struct trc_span *span)
{
    trc_buffer_append_string(buffer, "{");
    TRC_EACH_VALUE(value, block, span) {
        trc_append_name(buffer, spellings, value->key);
        trc_buffer_append_string(buffer, ":");
        trc_append_json_value(buffer, value);
        if (value->next)
            trc_buffer_append_string(buffer, ",");
    }
    trc_buffer_append_string(buffer, "}");
}

void trc_append_metadata(struct trc_buffer *buffer, const struct trc_spellings *spellings,
                         const struct trc_block *block, const struct trc_span *span)
{
    if (spellings->is_json) {
        append_json_metadata(buffer, spellings, block, span);
        return;
    }
    TRC_EACH_VALUE(value, block, span) {
        trc_buffer_append_string(buffer, " ");
        trc_append_name(buffer, spellings, value->key);
        trc_buffer_append_string(buffer, "=");
        trc_append_terminal_value(buffer, value);
    }
}

void trc_spellings_free(struct trc_spellings *spellings)
{
    trc_buffer_free(&spellings->text);
    trc_array_free(&spellings->offsets);
}
