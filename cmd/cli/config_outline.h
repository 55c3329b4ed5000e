/* Where each setting stands in a YAML file, once its keys and their shapes are known to be right.
 */
#ifndef TRC_CMD_CLI_CONFIG_OUTLINE_H
#define TRC_CMD_CLI_CONFIG_OUTLINE_H

#include "cmd/cli/settings.h"
#include "cmd/cli/yaml_file.h"
#include "libtrace/settings.h"

/* Both are NULL for a key that the file lacks. */
struct trc_config_entry {
    const yaml_node_t *key;
    const yaml_node_t *value;
};

/* By place in trc_settings. A section is at the place of its first setting. */
struct trc_config_outline {
    struct trc_config_entry settings[TRC_SETTING_COUNT];
    struct trc_config_entry sections[TRC_SETTING_COUNT];
    struct trc_config_entry budgets;
    struct trc_config_entry record_section;
    struct trc_config_entry record[TRC_RECORDER_SETTING_COUNT]; /* as in trc_recorder_settings */
};

/* Refuses unknown and repeated keys, and values of the wrong shape. It points into the file. */
bool trc_config_outline(const struct trc_yaml_file *file, struct trc_config_outline *outline,
                        struct trc_error *error);

/* Finds the keys that `names` lists, up to a NULL, in a mapping that has only those, each with a
 * single value. The entries start zeroed. */
bool trc_config_note_texts(const struct trc_yaml_file *file, const yaml_node_t *mapping,
                           const char *const *names, struct trc_config_entry *entries,
                           struct trc_error *error);

/* A value's items: none if it is null, and itself if it is not a list. */
size_t trc_config_item_count(const yaml_node_t *value);
const yaml_node_t *trc_config_item(const struct trc_yaml_file *file, const yaml_node_t *value,
                                   size_t index);

#endif
