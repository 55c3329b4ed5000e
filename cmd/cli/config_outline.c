#include "cmd/cli/config_outline.h"

#include "cmd/cli/suggestion.h"

/* The keys that one mapping may have, and where each is noted. */
struct keys {
    const char *names[TRC_SETTING_COUNT];
    struct trc_config_entry *entries[TRC_SETTING_COUNT];
    size_t count;
    bool is_top;
};

static const char *const shape_names[] = {
    [YAML_SCALAR_NODE] = "a single value",
    [YAML_SEQUENCE_NODE] = "a list",
    [YAML_MAPPING_NODE] = "keys with values",
};

static const yaml_node_t *node_at(const struct trc_yaml_file *file, int number)
{
    return &file->document.nodes.start[number - 1];
}

size_t trc_config_item_count(const yaml_node_t *value)
{
    if (!value || trc_yaml_is_null(value))
        return 0;
    if (value->type != YAML_SEQUENCE_NODE)
        return 1;
    return (size_t)(value->data.sequence.items.top - value->data.sequence.items.start);
}

const yaml_node_t *trc_config_item(const struct trc_yaml_file *file, const yaml_node_t *value,
                                   size_t index)
{
    return value->type == YAML_SEQUENCE_NODE
               ? node_at(file, value->data.sequence.items.start[index])
               : value;
}

static size_t find_key(const struct keys *keys, const char *name)
{
    size_t index = 0;
    while (index < keys->count && strcmp(keys->names[index], name) != 0)
        index++;
    return index;
}

static void add_key(struct keys *keys, const char *name, struct trc_config_entry *entry)
{
    if (find_key(keys, name) < keys->count)
        return;
    keys->names[keys->count] = name;
    keys->entries[keys->count++] = entry;
}

/* Ends the message with the keys that would be right. */
static bool fail_listing_keys(const struct keys *keys, struct trc_error *error)
{
    for (size_t i = 0; i < keys->count; i++) {
        struct trc_error start = *error;
        trc_error_set(error, 0, "%s%s%s", start.message, i ? ", " : "; the keys here are ",
                      keys->names[i]);
    }
    return false;
}

static const struct trc_setting *setting_with_key(const char *name)
{
    for (size_t i = 0; i < TRC_SETTING_COUNT; i++)
        if (strcmp(trc_settings[i].key, name) == 0)
            return &trc_settings[i];
    return NULL;
}

static bool refuse_key(const struct keys *keys, const char *name, const char *closest,
                       struct trc_error *error)
{
    const struct trc_setting *elsewhere = setting_with_key(name);
    if (elsewhere && elsewhere->section && keys->is_top)
        return trc_fail(error, "\"%s\" belongs under \"%s:\", indented", name, elsewhere->section);
    if (elsewhere && !elsewhere->section)
        return trc_fail(error, "\"%s\" belongs at the top level, not indented", name);
    if (closest)
        return trc_fail(error, "unknown key \"%s\"; did you mean \"%s\"?", name, closest);
    trc_error_set(error, 0, "unknown key \"%.80s\"", name);
    return fail_listing_keys(keys, error);
}

static bool note_entry(const struct keys *keys, struct trc_config_entry found,
                       struct trc_error *error)
{
    if (found.key->type != YAML_SCALAR_NODE)
        return trc_fail(error, "expected a key, not %s", shape_names[found.key->type]);
    const char *name = (const char *)found.key->data.scalar.value;
    struct trc_suggestion suggestion = {.typed = trc_text_of(name)};
    for (size_t i = 0; i < keys->count; i++)
        trc_suggestion_offer(&suggestion, keys->names[i]);
    if (!suggestion.best || suggestion.distance)
        return refuse_key(keys, name, suggestion.best, error);

    struct trc_config_entry *entry = keys->entries[find_key(keys, suggestion.best)];
    if (entry->key)
        return trc_fail(error, "\"%s\" was already given on line %zu", name,
                        entry->key->start_mark.line + 1);
    *entry = found;
    return true;
}

static bool note_mapping(const struct trc_yaml_file *file, const yaml_node_t *node,
                         const struct keys *keys, struct trc_error *error)
{
    if (node->type != YAML_MAPPING_NODE) {
        trc_error_set(error, 0, "expected \"key: value\", not %s", shape_names[node->type]);
        fail_listing_keys(keys, error);
        return trc_yaml_blame(file, node->start_mark, error);
    }
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        struct trc_config_entry found = {node_at(file, pair->key), node_at(file, pair->value)};
        if (!note_entry(keys, found, error))
            return trc_yaml_blame(file, found.key->start_mark, error);
    }
    return true;
}

static bool check_text(const struct trc_yaml_file *file, const char *key, const yaml_node_t *node,
                       struct trc_error *error)
{
    if (node->type != YAML_SCALAR_NODE)
        return trc_yaml_fail(
            file, node->start_mark, error,
            "%s: expected a single value, not %s; quote text that holds [, { or \": \"", key,
            shape_names[node->type]);
    if (trc_yaml_is_null(node))
        return trc_yaml_fail(file, node->start_mark, error,
                             "%s: a value is missing; as text, \"%s\" needs its quotes", key,
                             (const char *)node->data.scalar.value);
    return true;
}

bool trc_config_note_texts(const struct trc_yaml_file *file, const yaml_node_t *mapping,
                           const char *const *names, struct trc_config_entry *entries,
                           struct trc_error *error)
{
    struct keys keys = {};
    for (size_t i = 0; names[i]; i++)
        add_key(&keys, names[i], &entries[i]);
    if (!note_mapping(file, mapping, &keys, error))
        return false;
    for (size_t i = 0; names[i]; i++)
        if (entries[i].key && !check_text(file, names[i], entries[i].value, error))
            return false;
    return true;
}

static bool check_parts(const struct trc_yaml_file *file, const struct trc_setting *setting,
                        const yaml_node_t *item, struct trc_error *error)
{
    struct trc_config_entry entries[TRC_MAX_SETTING_PARTS] = {};
    if (!trc_config_note_texts(file, item, setting->parts, entries, error))
        return false;
    for (size_t i = 0; setting->parts[i]; i++)
        if (!entries[i].key)
            return trc_yaml_fail(file, item->start_mark, error, "%s: this item lacks \"%s\"",
                                 setting->key, setting->parts[i]);
    return true;
}

static bool check_value(const struct trc_yaml_file *file, const struct trc_setting *setting,
                        const yaml_node_t *value, struct trc_error *error)
{
    if (!setting->is_list && value && !trc_yaml_is_null(value))
        return check_text(file, setting->key, value, error);
    for (size_t i = 0; i < trc_config_item_count(value); i++) {
        const yaml_node_t *item = trc_config_item(file, value, i);
        if (!(setting->parse_parts ? check_parts(file, setting, item, error)
                                   : check_text(file, setting->key, item, error)))
            return false;
    }
    return true;
}

static bool note_top(const struct trc_yaml_file *file, struct trc_config_outline *outline,
                     struct trc_error *error)
{
    const yaml_document_t *document = &file->document;
    if (document->nodes.start == document->nodes.top || trc_yaml_is_null(document->nodes.start))
        return true;
    struct keys keys = {.is_top = true};
    for (size_t i = 0; i < TRC_SETTING_COUNT; i++) {
        if (trc_settings[i].section)
            add_key(&keys, trc_settings[i].section, &outline->sections[i]);
        else
            add_key(&keys, trc_settings[i].key, &outline->settings[i]);
    }
    add_key(&keys, "budgets", &outline->budgets);
    add_key(&keys, "record", &outline->record_section);
    return note_mapping(file, document->nodes.start, &keys, error);
}

static bool note_section(const struct trc_yaml_file *file, size_t first,
                         struct trc_config_outline *outline, struct trc_error *error)
{
    if (trc_yaml_is_null(outline->sections[first].value))
        return true;
    struct keys keys = {};
    for (size_t i = first; i < TRC_SETTING_COUNT; i++)
        if (trc_settings_share_section(&trc_settings[i], &trc_settings[first]))
            add_key(&keys, trc_settings[i].key, &outline->settings[i]);
    return note_mapping(file, outline->sections[first].value, &keys, error);
}

static bool note_record_section(const struct trc_yaml_file *file,
                                struct trc_config_outline *outline, struct trc_error *error)
{
    static_assert((int)TRC_RECORDER_SETTING_COUNT <= TRC_SETTING_COUNT, "struct keys is too small");
    if (trc_yaml_is_null(outline->record_section.value))
        return true;
    struct keys keys = {};
    for (size_t i = 0; i < TRC_RECORDER_SETTING_COUNT; i++)
        add_key(&keys, trc_recorder_settings[i].key, &outline->record[i]);
    if (!note_mapping(file, outline->record_section.value, &keys, error))
        return false;
    for (size_t i = 0; i < TRC_RECORDER_SETTING_COUNT; i++) {
        struct trc_setting shape = {.key = trc_recorder_settings[i].key,
                                    .is_list = trc_recorder_settings[i].is_list};
        if (!check_value(file, &shape, outline->record[i].value, error))
            return false;
    }
    return true;
}

bool trc_config_outline(const struct trc_yaml_file *file, struct trc_config_outline *outline,
                        struct trc_error *error)
{
    *outline = (struct trc_config_outline){};
    if (!note_top(file, outline, error))
        return false;
    for (size_t i = 0; i < TRC_SETTING_COUNT; i++)
        if (!note_section(file, i, outline, error) ||
            !check_value(file, &trc_settings[i], outline->settings[i].value, error))
            return false;
    return note_record_section(file, outline, error);
}
