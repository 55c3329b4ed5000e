/* The `budgets:` of the YAML file. */
#ifndef TRC_CMD_CLI_CONFIG_BUDGETS_H
#define TRC_CMD_CLI_CONFIG_BUDGETS_H

#include "cmd/analysis/budgets.h"
#include "cmd/cli/yaml_file.h"

/* `list` is that key's value, or NULL. */
bool trc_config_add_budgets(const struct trc_yaml_file *file, const yaml_node_t *list,
                            struct trc_budgets *budgets, struct trc_error *error);

#endif
