/* From an event's arguments to values, by the rules of keys.h. */
#ifndef TRC_CMD_IMPORT_ARGS_H
#define TRC_CMD_IMPORT_ARGS_H

#include "cmd/import/json.h"
#include "cmd/import/parcel.h"

/* A JSON value as it was read: a string's text, or else its spelling. */
struct trc_token {
    struct trc_text text;
    char first; /* of its spelling */
};

TRC_JSON_INLINE struct trc_token trc_read_token(struct trc_json *json, unsigned depth)
{
    char first = trc_json_peek(json);
    return (struct trc_token){first == '"'                   ? trc_json_string(json)
                              : first == '[' || first == '{' ? trc_json_skip(json, depth)
                                                             : trc_json_word(json),
                              first};
}

/* Puts the object at `json` in place of the parcel's `values`. Returns whether it marks its event
 * as partial. */
bool trc_read_args(struct trc_parcel *parcel, struct trc_json *json);

/* Adds to the parcel's `values`. */
void trc_add_token(struct trc_parcel *parcel, uint32_t key, struct trc_token token);

#endif
