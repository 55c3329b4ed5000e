#include "cmd/import/args.h"

#include "cmd/import/values.h"
#include "format/error.h"

enum {
    /* A begin and an end share TRC_MAX_KEYS, with their other fields. */
    MOST_FLATTENED_VALUES = 400,
    LONGEST_FLATTENED_KEY = 1024,
};

/* A key, and those of the objects around it. */
struct step {
    struct trc_text key;
    const struct step *outer;
    size_t path_size;
    bool has_literal_dot; /* anywhere on the path */
};

struct reading {
    struct trc_parcel *parcel;
    struct trc_json *json;
    bool flattens;
    bool is_partial;
};

static void add_companion(struct trc_parcel *parcel, const char *prefix, uint32_t key,
                          struct trc_value value)
{
    if (parcel->failed)
        return;
    TRC_AUTO(trc_buffer_free) struct trc_buffer name = {};
    trc_buffer_append_string(&name, prefix);
    trc_buffer_append(&name, parcel->names.keys.items[key].bytes,
                      parcel->names.keys.items[key].size);
    parcel->failed |= name.failed;
    trc_values_append(&parcel->values,
                      trc_parcel_name(parcel, (struct trc_text){(char *)name.items, name.count}),
                      value);
    parcel->value_count++;
}

static inline bool looks_like_json(struct trc_token token)
{
    return token.first == '"' && trc_json_stands_for_itself(token.text);
}

static inline void add_value(struct trc_parcel *parcel, uint32_t key, struct trc_token token,
                             bool needs_text_mark)
{
    bool is_text = token.first == '"' || token.first == '[' || token.first == '{';
    trc_values_append(&parcel->values, key,
                      is_text ? trc_text_value(token.text) : trc_json_value_of(token.text));
    parcel->value_count++;
    if (needs_text_mark)
        add_companion(parcel, TRC_TEXT_PREFIX, key,
                      (struct trc_value){.type = TRC_TYPE_BOOL, .bits = true});
}

void trc_add_token(struct trc_parcel *parcel, uint32_t key, struct trc_token token)
{
    add_value(parcel, key, token, looks_like_json(token));
}

/* Joins the keys with dots in `scratch`. With `hides_dots`, those are the only ones. */
static struct trc_text path_of(struct trc_parcel *parcel, const struct step *step, bool hides_dots)
{
    parcel->scratch.count = 0;
    char *path = (char *)trc_buffer_room(&parcel->scratch, step->path_size);
    parcel->scratch.count = path ? step->path_size : 0;
    for (; path && step; step = step->outer) {
        char *key = path + step->path_size - step->key.size;
        trc_copy_bytes(key, step->key.bytes, step->key.size);
        for (size_t i = 0; hides_dots && i < step->key.size; i++)
            if (key[i] == '.')
                key[i] = '_';
        if (step->outer)
            key[-1] = '.';
    }
    return trc_parcel_scratch(parcel);
}

/* A later value replaces an earlier one with its key, which is right only if neither has a
 * companion: {"a.b": 1, "a": {"b": 2}} holds two. */
static inline bool claim_key(struct trc_parcel *parcel, uint32_t key, bool has_companion)
{
    if (key >= parcel->key_uses.count && !trc_array_resize(&parcel->key_uses, key + (size_t)1))
        parcel->failed = true;
    if (parcel->failed)
        return true;
    uint64_t *use = &parcel->key_uses.items[key];
    if (*use >> 1 == parcel->args_serial && (has_companion || *use & 1))
        return false;
    *use = parcel->args_serial << 1 | has_companion;
    return true;
}

static void add_leaf(struct trc_parcel *parcel, const struct step *step, struct trc_token token)
{
    bool needs_text_mark = looks_like_json(token), needs_path = step->has_literal_dot;
    uint32_t key = trc_parcel_name(parcel, step->outer ? path_of(parcel, step, false) : step->key);
    for (size_t ending = parcel->value_count;
         !claim_key(parcel, key, needs_text_mark || needs_path); ending += TRC_MAX_KEYS) {
        path_of(parcel, step, false);
        parcel->scratch.count = TRC_MIN(parcel->scratch.count, TRC_MAX_LABEL_SIZE / 2);
        trc_buffer_printf(&parcel->scratch, "~%zu", ending);
        parcel->failed |= parcel->scratch.failed;
        key = trc_parcel_name(parcel, trc_parcel_scratch(parcel));
        needs_path = true;
    }
    add_value(parcel, key, token, needs_text_mark);
    if (needs_path)
        add_companion(parcel, TRC_PATH_PREFIX, key, trc_text_value(path_of(parcel, step, true)));
}

static inline bool is_at_filled_object(struct trc_json *json)
{
    if (trc_json_peek(json) != '{')
        return false;
    struct trc_json inside = *json;
    inside.at++;
    return trc_json_peek_past_commas(&inside) != '}';
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
static void read_members(struct reading *reading, const struct step *outer, unsigned depth)
{
    struct trc_parcel *parcel = reading->parcel;
    struct trc_json *json = reading->json;
    size_t most = reading->flattens ? MOST_FLATTENED_VALUES : TRC_MAX_KEYS;
    trc_json_enter(json);
    for (struct step step = {.outer = outer}; trc_json_next_key(json, &step.key);) {
        bool is_reserved = !outer && trc_text_starts_with(step.key, TRC_RESERVED_PREFIX);
        step.path_size = step.key.size + (outer ? outer->path_size + 1 : 0);
        step.has_literal_dot = !is_reserved && ((outer && outer->has_literal_dot) ||
                                                memchr(step.key.bytes, '.', step.key.size));
        if (is_at_filled_object(json) && reading->flattens && depth < TRC_MAX_JSON_DEPTH &&
            step.path_size < LONGEST_FLATTENED_KEY && !is_reserved &&
            (outer || !trc_text_is(step.key, "trc"))) {
            read_members(reading, &step, depth + 1);
            continue;
        }
        struct trc_token token = trc_read_token(json, depth + 1);
        if (is_reserved && trc_text_is(step.key, TRC_PARTIAL_KEY))
            reading->is_partial = true;
        else if (parcel->value_count >= most)
            parcel->value_count++;
        else if (!json->failed)
            add_leaf(parcel, &step, token);
    }
}

static void read_object(struct reading *reading, const char *start)
{
    reading->json->at = start;
    reading->parcel->values.count = reading->parcel->value_count = 0;
    reading->parcel->args_serial++;
    read_members(reading, NULL, 1);
}

/* Nested objects with too many values between them stay as their text. */
bool trc_read_args(struct trc_parcel *parcel, struct trc_json *json)
{
    struct reading reading = {parcel, json, .flattens = true};
    const char *start = json->at;
    read_object(&reading, start);
    if (parcel->value_count > MOST_FLATTENED_VALUES && !json->failed) {
        reading.flattens = false;
        read_object(&reading, start);
    }
    return reading.is_partial;
}
