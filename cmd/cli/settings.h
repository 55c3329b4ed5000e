/* The filter's settings. One table gives each its flag, its YAML key, its help and its parser. */
#ifndef TRC_CMD_CLI_SETTINGS_H
#define TRC_CMD_CLI_SETTINGS_H

#include "cmd/cli/command.h"

enum {
    TRC_SETTING_COUNT = 13,
    TRC_MAX_SETTING_PARTS = 2,
};

struct trc_setting {
    struct trc_flag flag;
    const char *section; /* the YAML key that it stands under, or NULL at the top of the file */
    const char *key;
    bool is_list;
    size_t offset; /* of `field` in struct trc_filter; 0 gives a parser the whole filter */
    /* Adds to a list, or replaces a single value. */
    bool (*parse)(const char *text, void *field, struct trc_error *error);

    /* For a setting whose YAML items are mappings: their keys, all required, and their parser. */
    const char *parts[TRC_MAX_SETTING_PARTS + 1];
    bool (*parse_parts)(char *const *texts, void *field, struct trc_error *error);
};

extern const struct trc_setting trc_settings[TRC_SETTING_COUNT];

static inline void *trc_setting_field(const struct trc_setting *setting, struct trc_filter *filter)
{
    return (char *)filter + setting->offset;
}

static inline bool trc_settings_share_section(const struct trc_setting *a,
                                              const struct trc_setting *b)
{
    return a->section && b->section && strcmp(a->section, b->section) == 0;
}

/* Once all settings are in: refuses those that contradict each other. */
bool trc_settings_check(const struct trc_filter *filter, struct trc_error *error);

#endif
