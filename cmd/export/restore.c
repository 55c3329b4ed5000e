#include "cmd/export/restore.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "format/hash.h"

#include <inttypes.h>

/* The roles beyond enum trc_key. */
enum {
    ARG = TRC_KEY_COUNT,
    RESERVED_ARG,
    FIELD,
    PATH_MARK,
    TEXT_MARK,
};

static struct trc_text without_start(struct trc_text text, size_t size)
{
    return (struct trc_text){text.bytes + size, text.size - size};
}

static struct trc_key_role role_of(const struct trc_intern *names, struct trc_text name)
{
    static const struct {
        const char *prefix;
        uint8_t role;
    } prefixes[] = {{TRC_FIELD_PREFIX, FIELD},
                    {TRC_PATH_PREFIX, PATH_MARK},
                    {TRC_TEXT_PREFIX, TEXT_MARK},
                    {TRC_RESERVED_PREFIX, RESERVED_ARG}};
    for (size_t i = 0; i < TRC_COUNT_OF(prefixes); i++)
        if (trc_text_starts_with(name, prefixes[i].prefix))
            return (struct trc_key_role){
                prefixes[i].role,
                trc_intern_find(names, without_start(name, strlen(prefixes[i].prefix)))};
    return (struct trc_key_role){ARG, TRC_NONE};
}

bool trc_key_roles_prepare(struct trc_key_roles *roles, const struct trc_trace *trace)
{
    roles->names = &trace->names;
    if (!trc_array_resize(&roles->by_name, trace->names.keys.count))
        return false;
    for (size_t i = 0; i < roles->by_name.count; i++)
        roles->by_name.items[i] = role_of(&trace->names, trace->names.keys.items[i]);
    for (enum trc_key key = 0; key < TRC_KEY_COUNT; key++) {
        uint32_t name = trc_intern_find(&trace->names, trc_key_text(key));
        if (name != TRC_NONE)
            roles->by_name.items[name].role = (uint8_t)key;
    }
    return true;
}

static void mark_member(struct trc_member *member, struct trc_key_role role,
                        const struct trc_value *mark)
{
    if (member->value->key != role.subject)
        return;
    if (role.role == TEXT_MARK) {
        member->is_string = true;
    } else if (mark->type == TRC_TYPE_STRING && mark->size <= member->key.size) {
        member->path = mark->text;
        member->key.size = mark->size;
    }
}

static void take_value(struct trc_restorer *restorer, const struct trc_value *value)
{
    struct trc_key_role role = restorer->roles->by_name.items[value->key];
    struct trc_member member = {restorer->roles->names->keys.items[value->key], .value = value};
    if (role.role < TRC_KEY_COUNT)
        restorer->kept[role.role] = value;
    if (role.role == ARG || role.role == RESERVED_ARG) {
        member.path = role.role == ARG ? member.key.bytes : NULL;
        restorer->buffer->failed |= !trc_array_push(&restorer->args, member);
    } else if (role.role == FIELD || role.role == TRC_KEY_INSTANT_SCOPE ||
               role.role == TRC_KEY_ODD_ARGS || role.role == TRC_KEY_THREAD_TIME) {
        member.key = without_start(member.key, strlen(TRC_FIELD_PREFIX));
        restorer->buffer->failed |= !trc_array_push(&restorer->fields, member);
    } else if (role.role >= PATH_MARK) { /* a companion follows its subject */
        TRC_EACH(arg, &restorer->args)
            mark_member(arg, role, value);
        TRC_EACH(field, &restorer->fields)
            mark_member(field, role, value);
    }
}

void trc_restorer_load(struct trc_restorer *restorer, const struct trc_block *block,
                       const struct trc_span *span, const struct trc_value *own)
{
    memset(restorer->kept, 0, sizeof restorer->kept);
    restorer->args.count = restorer->fields.count = 0;
    TRC_EACH_VALUE(value, block, span)
        if (value != own)
            take_value(restorer, value);
}

struct trc_text trc_restored_text(const struct trc_restorer *restorer, enum trc_key key)
{
    const struct trc_value *value = restorer->kept[key];
    return value && value->type == TRC_TYPE_STRING ? trc_value_text(value) : trc_text_of("");
}

char trc_restored_phase(const struct trc_restorer *restorer, const char *phases)
{
    struct trc_text phase = trc_restored_text(restorer, TRC_KEY_PHASE);
    return *(phase.size && *phase.bytes && strchr(phases, *phase.bytes) ? phase.bytes : phases);
}

static struct trc_text without_last_word(struct trc_text name, struct trc_text word)
{
    if (!word.size || word.size > name.size)
        return name;
    size_t rest = name.size - word.size;
    bool has_it =
        trc_text_equal(without_start(name, rest), word) && (!rest || name.bytes[rest - 1] == ' ');
    return has_it ? (struct trc_text){name.bytes, rest - (rest != 0)} : name;
}

struct trc_text trc_restored_counter_name(const struct trc_restorer *restorer, uint32_t name)
{
    static const enum trc_key added[] = {TRC_KEY_SERIES, TRC_KEY_ID, TRC_KEY_LOCAL_ID,
                                         TRC_KEY_GLOBAL_ID};
    struct trc_text text = restorer->roles->names->keys.items[name];
    for (size_t i = 0; i < TRC_COUNT_OF(added); i++) {
        const struct trc_value *value = restorer->kept[added[i]];
        uint8_t digits[TRC_NUMBER_ROOM];
        struct trc_text word = trc_restored_text(restorer, added[i]);
        if (value && value->type <= TRC_TYPE_UNSIGNED) {
            uint8_t *end = value->type == TRC_TYPE_SIGNED ? trc_put_signed(digits, value->integer)
                                                          : trc_put_unsigned(digits, value->bits);
            word = (struct trc_text){(char *)digits, (size_t)(end - digits)};
        }
        text = without_last_word(text, word);
    }
    return text;
}

/* Returns whether the event has that key. */
static bool append_kept(struct trc_restorer *restorer, const char *start, enum trc_key key,
                        uint64_t salt)
{
    const struct trc_value *value = restorer->kept[key];
    if (!value)
        return false;
    trc_buffer_append_string(restorer->buffer, start);
    size_t offset = restorer->buffer->count;
    trc_append_json_value(restorer->buffer, value);
    if (salt && !restorer->buffer->failed) {
        size_t quotes = value->type == TRC_TYPE_STRING; /* 5 and "5" are one id */
        uint64_t hash = trc_hash(restorer->buffer->items + offset + quotes,
                                 restorer->buffer->count - offset - 2 * quotes);
        restorer->buffer->count = offset;
        trc_buffer_printf(restorer->buffer, "\"0x%" PRIx64 "\"", hash ^ salt);
    }
    return true;
}

void trc_restore_category(struct trc_restorer *restorer)
{
    append_kept(restorer, ",\"cat\":", TRC_KEY_CATEGORY, 0);
    append_kept(restorer, ",\"scope\":", TRC_KEY_ID_SCOPE, 0);
}

void trc_restore_id(struct trc_restorer *restorer, bool is_salted)
{
    uint64_t salt = is_salted ? restorer->id_salt : 0;
    append_kept(restorer, ",\"id\":", TRC_KEY_ID, salt);
    if (append_kept(restorer, ",\"id2\":{\"local\":", TRC_KEY_LOCAL_ID, 0) ||
        append_kept(restorer, ",\"id2\":{\"global\":", TRC_KEY_GLOBAL_ID, salt))
        trc_buffer_append_string(restorer->buffer, "}");
}

void trc_restore_begin(struct trc_restorer *restorer, char phase)
{
    TRC_EACH(field, &restorer->fields) {
        trc_buffer_append_string(restorer->buffer, ",");
        trc_append_json_string(restorer->buffer, field->key);
        trc_buffer_append_string(restorer->buffer, ":");
        trc_append_member_value(restorer->buffer, field);
    }
    append_kept(restorer, ",\"bind_id\":", TRC_KEY_BIND_ID, restorer->id_salt);
    if (phase == 'X')
        append_kept(restorer, ",\"tdur\":", TRC_KEY_THREAD_DURATION, 0);
}

static bool is_number(const struct trc_value *value)
{
    return value && (value->type == TRC_TYPE_SIGNED || value->type == TRC_TYPE_DOUBLE);
}

static double real_of(const struct trc_value *value)
{
    return value->type == TRC_TYPE_DOUBLE ? value->real : (double)value->integer;
}

/* An X that is written as two events has its thread's time at each. */
void trc_restore_end(struct trc_restorer *restorer)
{
    const struct trc_value *begin = restorer->kept[TRC_KEY_THREAD_TIME],
                           *duration = restorer->kept[TRC_KEY_THREAD_DURATION];
    if (append_kept(restorer, ",\"tts\":", TRC_KEY_END_THREAD_TIME, 0) || !is_number(begin) ||
        !is_number(duration))
        return;
    struct trc_value end = {.type = TRC_TYPE_SIGNED, .bits = begin->bits + duration->bits};
    if (begin->type == TRC_TYPE_DOUBLE || duration->type == TRC_TYPE_DOUBLE)
        end =
            (struct trc_value){.type = TRC_TYPE_DOUBLE, .real = real_of(begin) + real_of(duration)};
    trc_buffer_append_string(restorer->buffer, ",\"tts\":");
    trc_append_json_value(restorer->buffer, &end);
}

/* DevTools takes it for granted that Chrome's own events have "args", if only empty ones. */
void trc_restore_args(struct trc_restorer *restorer)
{
    if (!restorer->args.count &&
        (restorer->kept[TRC_KEY_ODD_ARGS] || !restorer->kept[TRC_KEY_CATEGORY]))
        return;
    trc_buffer_append_string(restorer->buffer, ",\"args\":");
    trc_append_nested(restorer->buffer, restorer->args.items, restorer->args.count);
}

void trc_restorer_free(struct trc_restorer *restorer)
{
    trc_array_free(&restorer->args);
    trc_array_free(&restorer->fields);
}
