#include "cmd/import/fields.h"

enum {
    ARGS = TRC_FIELD_COUNT,
    OTHER,
};

/* As they are usually spelled, and with zeros after them, so that each is one word. */
#define KEY(key) "\"" key "\":"
static const char usual_keys[OTHER][sizeof(uint64_t)] = {
    KEY("ph"), KEY("name"), KEY("pid"), KEY("tid"), KEY("ts"), KEY("dur"), KEY("cat"), KEY("args")};

/* Unrolled, each row compares a word with a constant. */
TRC_JSON_INLINE unsigned take_usual_key(struct trc_json *json)
{
    uint64_t word;
    memcpy(&word, json->at, sizeof word);
#pragma GCC unroll 8
    for (unsigned field = 0; field < OTHER; field++) {
        uint64_t spelling;
        memcpy(&spelling, usual_keys[field], sizeof spelling);
        unsigned size = 8 - (unsigned)__builtin_clzll(spelling) / 8;
        if ((word ^ spelling) << (64 - 8 * size) == 0) {
            json->at += size;
            return field;
        }
    }
    return OTHER;
}

/* For a key with an escape in it, or white space after it. */
static unsigned field_of(struct trc_text key)
{
#pragma GCC unroll 8
    for (unsigned field = 0; field < OTHER; field++) {
        size_t size = strlen(usual_keys[field]) - strlen(KEY(""));
        if (key.size == size && memcmp(key.bytes, usual_keys[field] + 1, size) == 0)
            return field;
    }
    return OTHER;
}

static void add_other(struct trc_event_fields *fields, uint32_t key, struct trc_token token)
{
    if (fields->other_count < TRC_MAX_OTHER_FIELDS)
        fields->others[fields->other_count++] = (struct trc_other_field){key, token};
    else
        fields->left_out++;
}

static uint32_t key_of_other(struct trc_parcel *parcel, struct trc_text field)
{
    if (trc_text_is(field, "tts"))
        return TRC_KEY_THREAD_TIME;
    if (trc_text_is(field, "tdur"))
        return TRC_KEY_THREAD_DURATION;
    if (trc_text_is(field, "id"))
        return TRC_KEY_ID;
    parcel->scratch.count = 0;
    trc_buffer_append_string(&parcel->scratch, TRC_FIELD_PREFIX);
    trc_buffer_append(&parcel->scratch, field.bytes, field.size);
    return trc_parcel_name(parcel, trc_parcel_scratch(parcel));
}

static __attribute__((noinline)) void read_other(struct trc_parcel *parcel, struct trc_json *json,
                                                 struct trc_event_fields *fields,
                                                 struct trc_text key)
{
    if (trc_text_is(key, "id2") && trc_json_peek(json) == '{') {
        for (trc_json_enter(json); trc_json_next_key(json, &key);)
            add_other(fields, trc_text_is(key, "local") ? TRC_KEY_LOCAL_ID : TRC_KEY_GLOBAL_ID,
                      trc_read_token(json, 2));
        return;
    }
    struct trc_token token = trc_read_token(json, 1);
    /* These two point into the file's table of stack frames, which is not kept. */
    if (!trc_text_is(key, "sf") && !trc_text_is(key, "esf"))
        add_other(fields, fields->left_out ? 0 : key_of_other(parcel, key), token);
}

void trc_read_fields(struct trc_parcel *parcel, struct trc_json *json,
                     struct trc_event_fields *fields)
{
    for (size_t i = 0; i < TRC_FIELD_COUNT; i++)
        fields->usual[i] = (struct trc_text){"", 0};
    fields->other_count = fields->left_out = 0;
    fields->is_partial = false;
    parcel->values.count = parcel->value_count = parcel->cut_name_count = 0;
    if (parcel->unescaped.total)
        trc_arena_reset(&parcel->unescaped);
    json->unescaped = &parcel->unescaped;
    for (trc_json_enter(json); !json->failed;) {
        trc_json_peek_past_commas(json);
        unsigned field = take_usual_key(json);
        struct trc_text key = {"args", 4};
        if (field == OTHER) {
            if (!trc_json_next_key(json, &key))
                break;
            field = field_of(key);
        }
        if (field < ARGS)
            fields->usual[field] = trc_read_token(json, 1).text;
        else if (field == ARGS && trc_json_peek(json) == '{')
            fields->is_partial = trc_read_args(parcel, json);
        else
            read_other(parcel, json, fields, key);
    }
    if (parcel->value_count > TRC_MAX_KEYS)
        fields->left_out += parcel->value_count - TRC_MAX_KEYS;
}
