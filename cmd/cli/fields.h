/* A row as a list of named fields, which JSON and CSV both print. */
#ifndef TRC_CMD_CLI_FIELDS_H
#define TRC_CMD_CLI_FIELDS_H

#include "format/buffer.h"
#include "format/model.h"

struct trc_field {
    const char *key; /* it needs no escapes */
    enum {
        TRC_FIELD_ABSENT, /* no key in JSON, and an empty cell in CSV */
        TRC_FIELD_NOTHING,
        TRC_FIELD_WHOLE,
        TRC_FIELD_VALUE,
    } form;
    unsigned __int128 whole;
    struct trc_value value;
};

/* Set `count` to 0 to start a row. Its first field must be present. */
struct trc_fields {
    struct trc_field items[128];
    size_t count;
};

void trc_fields_add_whole(struct trc_fields *fields, const char *key, bool is_present,
                          unsigned __int128 whole);
void trc_fields_add_value(struct trc_fields *fields, const char *key, bool is_present,
                          struct trc_value value);
void trc_fields_add_text(struct trc_fields *fields, const char *key, struct trc_text text);
void trc_fields_add_nothing(struct trc_fields *fields, const char *key);
void trc_fields_add_rank(struct trc_fields *fields, const char *key, uint32_t rank_plus_one);

void trc_append_json_object(struct trc_buffer *text, const struct trc_fields *fields);

/* Whole lines, with a column "kind" in front. */
void trc_append_csv_header(struct trc_buffer *text, const struct trc_fields *fields);
void trc_append_csv_row(struct trc_buffer *text, const char *kind, const struct trc_fields *fields);

#endif
