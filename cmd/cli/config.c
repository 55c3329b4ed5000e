/* libcyaml has no field that is either a scalar or a list, and refuses a bare `key:`, so its schema
 * is made to fit the outline of the file at hand. Every scalar loads as a string, for the parser of
 * the matching flag: libcyaml would read `10ms` as 10. */
#include "cmd/cli/config.h"

#include "cmd/cli/config_budgets.h"
#include "cmd/cli/config_outline.h"

#include <cyaml/cyaml.h>

/* An item is one string, or a string for each of the setting's parts. */
struct loaded_setting {
    char *lone_item[TRC_MAX_SETTING_PARTS];
    char **items;
    uint32_t item_count;
};

struct loaded_file {
    struct loaded_setting settings[TRC_SETTING_COUNT];
};

/* Arrays by setting. A list of fields ends with a zeroed one. */
struct schema {
    cyaml_schema_value_t file;
    cyaml_schema_field_t top_fields[TRC_SETTING_COUNT + 1];
    cyaml_schema_field_t section_fields[TRC_SETTING_COUNT][TRC_SETTING_COUNT + 1];
    cyaml_schema_value_t items[TRC_SETTING_COUNT];
    cyaml_schema_field_t part_fields[TRC_SETTING_COUNT][TRC_MAX_SETTING_PARTS + 1];
};

static const cyaml_schema_value_t string_schema = {
    CYAML_VALUE_STRING(CYAML_FLAG_POINTER, char, 0, CYAML_UNLIMITED)};

static const cyaml_config_t cyaml_settings = {
    .mem_fn = cyaml_mem,
    .log_level = CYAML_LOG_ERROR,
    .flags = CYAML_CFG_NO_ALIAS | CYAML_CFG_CASE_INSENSITIVE,
};

static size_t strings_per_item(const struct trc_setting *setting)
{
    size_t count = 1;
    while (count < TRC_MAX_SETTING_PARTS && setting->parts[count])
        count++;
    return count;
}

static cyaml_schema_value_t mapping_schema(const cyaml_schema_field_t *fields, size_t size)
{
    return (cyaml_schema_value_t){
        .type = CYAML_MAPPING, .data_size = (uint32_t)size, .mapping = {fields}};
}

static cyaml_schema_value_t item_schema(const struct trc_setting *setting,
                                        cyaml_schema_field_t *fields)
{
    if (!setting->parse_parts)
        return string_schema;
    for (size_t i = 0; setting->parts[i]; i++)
        fields[i] = (cyaml_schema_field_t){.key = setting->parts[i],
                                           .data_offset = (uint32_t)(i * sizeof(char *)),
                                           .value = string_schema};
    return mapping_schema(fields, strings_per_item(setting) * sizeof(char *));
}

/* A field with the key as the file spells it, which loads nothing yet. */
static cyaml_schema_field_t ignored_field(const struct trc_config_entry *entry)
{
    return (cyaml_schema_field_t){.key = (const char *)entry->key->data.scalar.value,
                                  .value.type = CYAML_IGNORE};
}

static cyaml_schema_field_t setting_field(struct schema *schema,
                                          const struct trc_config_outline *outline, size_t index)
{
    const struct trc_config_entry *entry = &outline->settings[index];
    cyaml_schema_field_t field = ignored_field(entry);
    if (!trc_config_item_count(entry->value))
        return field;

    size_t base = index * sizeof(struct loaded_setting);
    cyaml_schema_value_t *item = &schema->items[index];
    *item = item_schema(&trc_settings[index], schema->part_fields[index]);
    if (entry->value->type != YAML_SEQUENCE_NODE) {
        field.data_offset = (uint32_t)(base + offsetof(struct loaded_setting, lone_item));
        field.value = *item;
        return field;
    }
    field.data_offset = (uint32_t)(base + offsetof(struct loaded_setting, items));
    field.count_offset = (uint32_t)(base + offsetof(struct loaded_setting, item_count));
    field.count_size = sizeof(uint32_t);
    field.value = (cyaml_schema_value_t){
        CYAML_VALUE_SEQUENCE(CYAML_FLAG_POINTER, char *, item, 0, CYAML_UNLIMITED)};
    field.value.data_size *= (uint32_t)strings_per_item(&trc_settings[index]);
    return field;
}

/* A section is no struct of its own: its fields lie in the loaded file with all the others. */
static cyaml_schema_field_t section_field(struct schema *schema,
                                          const struct trc_config_outline *outline, size_t first)
{
    cyaml_schema_field_t field = ignored_field(&outline->sections[first]);
    cyaml_schema_field_t *next = schema->section_fields[first];
    for (size_t i = first; i < TRC_SETTING_COUNT; i++)
        if (outline->settings[i].key &&
            trc_settings_share_section(&trc_settings[i], &trc_settings[first]))
            *next++ = setting_field(schema, outline, i);
    if (next != schema->section_fields[first])
        field.value = mapping_schema(schema->section_fields[first], sizeof(struct loaded_file));
    return field;
}

/* False if the file has no key at all. */
static bool fit_schema(struct schema *schema, const struct trc_config_outline *outline)
{
    cyaml_schema_field_t *next = schema->top_fields;
    for (size_t i = 0; i < TRC_SETTING_COUNT; i++) {
        if (outline->sections[i].key)
            *next++ = section_field(schema, outline, i);
        else if (outline->settings[i].key && !trc_settings[i].section)
            *next++ = setting_field(schema, outline, i);
    }
    if (outline->record_section.key)
        *next++ = ignored_field(&outline->record_section);
    if (outline->budgets.key)
        *next++ = ignored_field(&outline->budgets);
    schema->file = mapping_schema(schema->top_fields, sizeof(struct loaded_file));
    schema->file.flags = CYAML_FLAG_POINTER;
    return next != schema->top_fields;
}

static bool apply_item(const struct trc_setting *setting, char *const *texts,
                       struct trc_filter *filter, struct trc_error *error)
{
    void *field = trc_setting_field(setting, filter);
    /* NOLINTBEGIN(clang-analyzer-security.ArrayBound): a lone item is counted as one */
    bool parsed = setting->parse_parts ? setting->parse_parts(texts, field, error)
                                       : setting->parse(*texts, field, error);
    /* NOLINTEND(clang-analyzer-security.ArrayBound) */
    return parsed || trc_fail_within(error, "%s: ", setting->key);
}

static bool apply_file(const struct trc_yaml_file *file, const struct trc_config_outline *outline,
                       const struct loaded_file *loaded, struct trc_filter *filter,
                       struct trc_error *error)
{
    for (size_t i = 0; i < TRC_SETTING_COUNT; i++) {
        const struct trc_setting *setting = &trc_settings[i];
        const yaml_node_t *value = outline->settings[i].value;
        char *const *texts =
            loaded->settings[i].items ? loaded->settings[i].items : loaded->settings[i].lone_item;
        for (size_t item = 0; item < trc_config_item_count(value); item++)
            if (!apply_item(setting, texts + item * strings_per_item(setting), filter, error))
                return trc_yaml_blame(file, trc_config_item(file, value, item)->start_mark, error);
    }
    return true;
}

/* The recorder takes text, so the outline has all that it needs. */
static bool apply_record_section(const struct trc_yaml_file *file,
                                 const struct trc_config_outline *outline,
                                 struct trc_variables *variables, struct trc_error *error)
{
    for (size_t i = 0; i < TRC_RECORDER_SETTING_COUNT; i++) {
        const yaml_node_t *value = outline->record[i].value;
        for (size_t item = 0; item < trc_config_item_count(value); item++) {
            const yaml_node_t *node = trc_config_item(file, value, item);
            if (trc_variables_add(variables, i, (const char *)node->data.scalar.value, error))
                continue;
            trc_error_prefix(error, "%s: ", trc_recorder_settings[i].key);
            return trc_yaml_blame(file, node->start_mark, error);
        }
    }
    return true;
}

bool trc_config_load_record(const char *path, struct trc_variables *variables,
                            struct trc_error *error)
{
    TRC_AUTO(trc_yaml_file_free) struct trc_yaml_file file = {};
    struct trc_config_outline outline;
    return trc_yaml_file_read(&file, path, trc_yaml_read_bytes, error) &&
           trc_config_outline(&file, &outline, error) &&
           apply_record_section(&file, &outline, variables, error);
}

bool trc_config_load(const char *path, trc_yaml_reader *reader, struct trc_filter *filter,
                     struct trc_budgets *budgets, struct trc_error *error)
{
    TRC_AUTO(trc_yaml_file_free) struct trc_yaml_file file = {};
    struct trc_config_outline outline;
    if (!trc_yaml_file_read(&file, path, reader, error) ||
        !trc_config_outline(&file, &outline, error) ||
        !trc_config_add_budgets(&file, outline.budgets.value, budgets, error))
        return false;
    struct schema schema = {};
    if (!fit_schema(&schema, &outline))
        return true;

    cyaml_data_t *loaded = NULL;
    cyaml_err_t fault = cyaml_load_data(file.bytes.items, file.bytes.count, &cyaml_settings,
                                        &schema.file, &loaded, NULL);
    if (fault != CYAML_OK)
        return trc_fail(error, "%s: %s", path, cyaml_strerror(fault));
    bool applied = apply_file(&file, &outline, loaded, filter, error);
    cyaml_free(&cyaml_settings, &schema.file, loaded, 0);
    return applied;
}
