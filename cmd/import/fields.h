/* The fields of one event of Chrome JSON, which may stand in any order. */
#ifndef TRC_CMD_IMPORT_FIELDS_H
#define TRC_CMD_IMPORT_FIELDS_H

#include "cmd/import/args.h"

enum trc_field {
    TRC_FIELD_PHASE,
    TRC_FIELD_NAME,
    TRC_FIELD_PID,
    TRC_FIELD_TID,
    TRC_FIELD_TIME,
    TRC_FIELD_DURATION,
    TRC_FIELD_CATEGORY,
    TRC_FIELD_COUNT,
};

enum {
    TRC_MAX_OTHER_FIELDS = 48
};

struct trc_other_field {
    uint32_t key; /* among the parcel's names */
    struct trc_token token;
};

struct trc_event_fields {
    struct trc_text usual[TRC_FIELD_COUNT]; /* empty for those that it lacks */
    bool is_partial;
    size_t other_count;
    size_t left_out; /* past the limits */
    struct trc_other_field others[TRC_MAX_OTHER_FIELDS];
};

/* The arguments go to the parcel's `values`. */
void trc_read_fields(struct trc_parcel *parcel, struct trc_json *json,
                     struct trc_event_fields *fields);

/* The text of one of the other fields, or an empty one. */
static inline struct trc_text trc_other_field(const struct trc_event_fields *fields, uint32_t key)
{
    for (size_t i = fields->other_count; i-- > 0;)
        if (fields->others[i].key == key)
            return fields->others[i].token.text;
    return (struct trc_text){"", 0};
}

#endif
