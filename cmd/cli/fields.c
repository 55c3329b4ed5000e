#include "cmd/cli/fields.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"

void trc_fields_add_whole(struct trc_fields *fields, const char *key, bool is_present,
                          unsigned __int128 whole)
{
    fields->items[fields->count++] =
        (struct trc_field){key, is_present ? TRC_FIELD_WHOLE : TRC_FIELD_ABSENT, whole, {0}};
}

void trc_fields_add_value(struct trc_fields *fields, const char *key, bool is_present,
                          struct trc_value value)
{
    fields->items[fields->count++] =
        (struct trc_field){key, is_present ? TRC_FIELD_VALUE : TRC_FIELD_ABSENT, 0, value};
}

void trc_fields_add_text(struct trc_fields *fields, const char *key, struct trc_text text)
{
    trc_fields_add_value(fields, key, true,
                         (struct trc_value){.type = TRC_TYPE_STRING,
                                            .text = text.bytes,
                                            .size = (uint32_t)text.size});
}

void trc_fields_add_nothing(struct trc_fields *fields, const char *key)
{
    fields->items[fields->count++] = (struct trc_field){.key = key, .form = TRC_FIELD_NOTHING};
}

void trc_fields_add_rank(struct trc_fields *fields, const char *key, uint32_t rank_plus_one)
{
    if (rank_plus_one)
        trc_fields_add_whole(fields, key, true, rank_plus_one - 1);
    else
        trc_fields_add_nothing(fields, key);
}

void trc_append_json_object(struct trc_buffer *text, const struct trc_fields *fields)
{
    for (const struct trc_field *field = fields->items; field < fields->items + fields->count;
         field++) {
        if (field->form == TRC_FIELD_ABSENT)
            continue;
        trc_buffer_append_string(text, field == fields->items ? "{\"" : ", \"");
        trc_buffer_append_string(text, field->key);
        trc_buffer_append_string(text, "\": ");
        if (field->form == TRC_FIELD_WHOLE)
            trc_append_wide(text, field->whole);
        else if (field->form == TRC_FIELD_VALUE)
            trc_append_json_value(text, &field->value);
        else
            trc_buffer_append_string(text, "null");
    }
    trc_buffer_append_string(text, "}");
}

static void append_csv_cell(struct trc_buffer *text, const struct trc_field *field)
{
    trc_buffer_append_string(text, ",");
    if (field->form == TRC_FIELD_WHOLE)
        trc_append_wide(text, field->whole);
    else if (field->form == TRC_FIELD_VALUE && field->value.type == TRC_TYPE_STRING)
        trc_append_csv_field(text, trc_value_text(&field->value));
    else if (field->form == TRC_FIELD_VALUE)
        trc_append_terminal_value(text, &field->value);
}

void trc_append_csv_header(struct trc_buffer *text, const struct trc_fields *fields)
{
    trc_buffer_append_string(text, "kind");
    for (size_t i = 0; i < fields->count; i++)
        trc_buffer_printf(text, ",%s", fields->items[i].key);
    trc_buffer_append_string(text, "\n");
}

void trc_append_csv_row(struct trc_buffer *text, const char *kind, const struct trc_fields *fields)
{
    trc_buffer_append_string(text, kind);
    for (size_t i = 0; i < fields->count; i++)
        append_csv_cell(text, &fields->items[i]);
    trc_buffer_append_string(text, "\n");
}
