#include "cmd/cli/config_budgets.h"

#include "cmd/cli/config_outline.h"
#include "cmd/cli/units.h"

#include <stdio.h>

enum {
    NAME = TRC_BUDGET_KEYS
};

static_assert((int)NAME < TRC_SETTING_COUNT, "an outline takes no more keys in one mapping");

static const char *text_of(const struct trc_config_entry *entry)
{
    return (const char *)entry->value->data.scalar.value;
}

static bool parse_limit(const struct trc_budget_key *key, const char *text, uint64_t *limit,
                        struct trc_error *error)
{
    if (!trc_figures[key->figure].is_time)
        return trc_parse_count(text, 0, UINT64_MAX, limit, error);
    int64_t limit_ns = 0;
    bool is_parsed = trc_parse_duration(text, &limit_ns, error);
    *limit = (uint64_t)limit_ns;
    return is_parsed;
}

static bool add_limit(const struct trc_yaml_file *file, const struct trc_config_entry *entries,
                      size_t key, struct trc_budgets *budgets, struct trc_error *error)
{
    yaml_mark_t mark = entries[key].value->start_mark;
    struct trc_budget budget = {.key = &trc_budget_keys[key]};
    if (!parse_limit(budget.key, text_of(&entries[key]), &budget.limit, error)) {
        trc_error_prefix(error, "%s: ", budget.key->name);
        return trc_yaml_blame(file, mark, error);
    }
    char source[sizeof error->message];
    snprintf(source, sizeof source, "%s:%zu", file->path, mark.line + 1);
    budget.source = trc_arena_copy(&budgets->strings, trc_text_of(source));
    budget.pattern = trc_arena_copy(&budgets->strings, trc_text_of(text_of(&entries[NAME])));
    return (budget.source && budget.pattern && trc_array_push(&budgets->all, budget)) ||
           trc_out_of_memory(error);
}

static bool add_item(const struct trc_yaml_file *file, const yaml_node_t *item,
                     struct trc_budgets *budgets, struct trc_error *error)
{
    const char *names[TRC_BUDGET_KEYS + 2] = {[NAME] = "name"};
    struct trc_config_entry entries[TRC_BUDGET_KEYS + 1] = {};
    for (size_t key = 0; key < TRC_BUDGET_KEYS; key++)
        names[key] = trc_budget_keys[key].name;
    if (!trc_config_note_texts(file, item, names, entries, error))
        return false;
    if (!entries[NAME].key)
        return trc_yaml_fail(file, item->start_mark, error, "budgets: this item lacks \"name\"");
    size_t before = budgets->all.count;
    for (size_t key = 0; key < TRC_BUDGET_KEYS; key++)
        if (entries[key].key && !add_limit(file, entries, key, budgets, error))
            return false;
    return budgets->all.count > before ||
           trc_yaml_fail(file, item->start_mark, error,
                         "budgets: this item sets no limit, such as \"p99: 16ms\"");
}

bool trc_config_add_budgets(const struct trc_yaml_file *file, const yaml_node_t *list,
                            struct trc_budgets *budgets, struct trc_error *error)
{
    for (size_t i = 0; i < trc_config_item_count(list); i++)
        if (!add_item(file, trc_config_item(file, list, i), budgets, error))
            return false;
    return true;
}
