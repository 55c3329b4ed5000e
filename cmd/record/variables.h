/* The recorder's settings as text, on their way from flags and YAML to a program's environment. */
#ifndef TRC_CMD_RECORD_VARIABLES_H
#define TRC_CMD_RECORD_VARIABLES_H

#include "libtrace/settings.h"

struct trc_variables {
    char *values[TRC_RECORDER_SETTING_COUNT]; /* as in trc_recorder_settings; NULL if not given */
};

/* Adds to a list, or replaces a single value, and checks the result. */
bool trc_variables_add(struct trc_variables *variables, size_t setting, const char *text,
                       struct trc_error *error);

/* Puts them in this process's environment, with `output` as TRC_OUTPUT. It fails if a variable that
 * was there already would stop the recorder. */
bool trc_variables_export(const struct trc_variables *variables, const char *output,
                          struct trc_error *error);

void trc_variables_free(struct trc_variables *variables);

#endif
