/* A tokenizer for JSON as tracers write it: numbers keep their exact text, and NaN, raw control
 * characters, invalid UTF-8 and stray commas all pass. A failure sticks, so a caller reads freely
 * and checks once. */
#ifndef TRC_CMD_IMPORT_JSON_H
#define TRC_CMD_IMPORT_JSON_H

#include "format/arena.h"
#include "format/model.h"

enum {
    TRC_MAX_JSON_DEPTH = 256
};

/* At least 8 quotes must follow `end`. Having failed at or past it means that more text may help.
 */
struct trc_json {
    const char *at;
    const char *end;
    bool failed;
    bool is_too_deep;
    struct trc_arena *unescaped;
};

/* Skips white space, and returns the next byte without taking it. */
static inline char trc_json_peek(struct trc_json *json)
{
    while ((unsigned char)*json->at <= ' ' && *json->at)
        json->at++;
    return *json->at;
}

/* The text of a string, or the spelling of a number, true, false or null. */
struct trc_text trc_json_scalar(struct trc_json *json);

/* Takes the `{` that starts an object. */
void trc_json_enter(struct trc_json *json);

/* Gives the object's next key, and stops at its value. False at the object's end or on a failure.
 */
bool trc_json_next_key(struct trc_json *json, struct trc_text *key);

/* Passes any value that stands inside `depth` others, and returns its spelling. */
struct trc_text trc_json_skip(struct trc_json *json, unsigned depth);

/* What a spelling stands for: an integer if 64 bits hold it, a double, a bool, or else text. */
struct trc_value trc_json_value_of(struct trc_text spelling);

#endif
