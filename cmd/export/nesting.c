#include "cmd/export/nesting.h"

#include "cmd/cli/escape.h"
#include "cmd/import/json.h"
#include "cmd/import/keys.h"
#include "format/error.h"

/* Tracers write NaN, which would cost a viewer the whole file. */
static void append_word(struct trc_buffer *buffer, struct trc_text word)
{
    if (trc_json_is_number(word) || trc_text_is(word, "true") || trc_text_is(word, "false") ||
        trc_text_is(word, "null")) {
        trc_buffer_append(buffer, word.bytes, word.size);
        return;
    }
    struct trc_value value = trc_json_value_of(word);
    trc_append_json_value(buffer, &value);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
static void append_strictly(struct trc_buffer *buffer, struct trc_json *json, unsigned depth)
{
    char first = trc_json_peek(json);
    const char *separator = "";
    if (depth > TRC_MAX_JSON_DEPTH) {
        trc_json_fail(json);
    } else if (first == '{') {
        trc_buffer_append(buffer, json->at++, 1);
        for (struct trc_text key; trc_json_next_key(json, &key); separator = ",") {
            trc_buffer_append_string(buffer, separator);
            trc_append_json_string(buffer, key);
            trc_buffer_append_string(buffer, ":");
            append_strictly(buffer, json, depth + 1);
        }
        trc_buffer_append_string(buffer, "}");
    } else if (first == '[') {
        trc_buffer_append(buffer, json->at++, 1);
        for (; !json->failed && trc_json_peek_past_commas(json) != ']'; separator = ",") {
            trc_buffer_append_string(buffer, separator);
            append_strictly(buffer, json, depth + 1);
        }
        trc_buffer_append(buffer, json->at, 1);
        json->at += !json->failed;
    } else if (first == '"') {
        trc_append_json_string(buffer, trc_json_string(json));
    } else {
        append_word(buffer, trc_json_word(json));
    }
}

/* Appends nothing, and returns false, unless the text is one JSON value. */
static bool append_json(struct trc_buffer *buffer, struct trc_text text)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer padded = {};
    TRC_AUTO(trc_arena_free) struct trc_arena unescaped = {};
    char *copy = (char *)trc_buffer_room(&padded, text.size + 1 + TRC_JSON_PADDING);
    buffer->failed |= !copy;
    if (!copy)
        return false;
    char *end = mempcpy(copy, text.bytes, text.size);
    *end = ' '; /* a word that reaches the end might go on */
    memset(end + 1, '"', TRC_JSON_PADDING);
    struct trc_json json = {copy, end + 1, .unescaped = &unescaped};
    size_t start = buffer->count;
    append_strictly(buffer, &json, 0);
    if (!json.failed && json.at == end)
        return true;
    buffer->count = start;
    return false;
}

void trc_append_member_value(struct trc_buffer *buffer, const struct trc_member *member)
{
    const struct trc_value *value = member->value;
    if (value->type != TRC_TYPE_STRING || member->is_string ||
        !trc_json_stands_for_itself(trc_value_text(value)) ||
        !append_json(buffer, trc_value_text(value)))
        trc_append_json_value(buffer, value);
}

/* The size of the key up to its first nesting dot, or all of it. */
static size_t first_step_size(const struct trc_member *member)
{
    const char *dot = member->path ? memchr(member->path, '.', member->key.size) : NULL;
    return dot ? (size_t)(dot - member->path) : member->key.size;
}

/* Moves the members that lie inside the object named `step` to the front, in their order, and takes
 * that step off their keys. The arguments of a begin and of its end can share an object. */
static size_t gather(struct trc_member *members, size_t count, struct trc_text step)
{
    size_t inside = 0, size = step.size + 1;
    for (size_t i = 0; i < count; i++) {
        struct trc_member member = members[i];
        if (member.key.size < size || first_step_size(&member) != step.size ||
            memcmp(member.key.bytes, step.bytes, step.size) != 0)
            continue;
        member.key = (struct trc_text){member.key.bytes + size, member.key.size - size};
        member.path += size;
        memmove(members + inside + 1, members + inside, (i - inside) * sizeof *members);
        members[inside++] = member;
    }
    return inside;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
static void append_object(struct trc_buffer *buffer, struct trc_member *members, size_t count,
                          unsigned depth)
{
    trc_buffer_append_string(buffer, "{");
    for (size_t i = 0; i < count;) {
        struct trc_text step = members[i].key;
        step.size = depth < TRC_MAX_JSON_DEPTH ? first_step_size(&members[i]) : step.size;
        trc_buffer_append_string(buffer, i ? "," : "");
        trc_append_json_string(buffer, step);
        trc_buffer_append_string(buffer, ":");
        if (step.size == members[i].key.size) {
            trc_append_member_value(buffer, &members[i++]);
            continue;
        }
        size_t inside = gather(members + i, count - i, step);
        append_object(buffer, members + i, inside, depth + 1);
        i += inside;
    }
    trc_buffer_append_string(buffer, "}");
}

void trc_append_nested(struct trc_buffer *buffer, struct trc_member *members, size_t count)
{
    append_object(buffer, members, count, 1);
}
