/* The YAML file of `-c`, as trc.yaml(5) describes it. */
#ifndef TRC_CMD_CLI_CONFIG_H
#define TRC_CMD_CLI_CONFIG_H

#include "cmd/analysis/budgets.h"
#include "cmd/analysis/filter.h"
#include "cmd/cli/yaml_file.h"
#include "cmd/record/variables.h"

/* Adds to the budgets and to the filter's lists, and replaces its single values. A message starts
 * with PATH:LINE. */
bool trc_config_load(const char *path, trc_yaml_reader *reader, struct trc_filter *filter,
                     struct trc_budgets *budgets, struct trc_error *error);

/* The same for the `record:` section. Each of the two checks only the shape of the other's keys. */
bool trc_config_load_record(const char *path, struct trc_variables *variables,
                            struct trc_error *error);

#endif
