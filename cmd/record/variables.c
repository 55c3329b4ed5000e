#include "cmd/record/variables.h"

#include <stdio.h>
#include <stdlib.h>

bool trc_variables_add(struct trc_variables *variables, size_t setting, const char *text,
                       struct trc_error *error)
{
    const char *earlier =
        trc_recorder_settings[setting].is_list ? variables->values[setting] : NULL;
    char *value;
    if (asprintf(&value, "%s%s%s", earlier ? earlier : "", earlier ? "," : "", text) < 0)
        return trc_out_of_memory(error);
    free(variables->values[setting]);
    variables->values[setting] = value;
    return trc_recorder_setting_check(&trc_recorder_settings[setting], value, error);
}

bool trc_variables_export(const struct trc_variables *variables, const char *output,
                          struct trc_error *error)
{
    for (size_t i = 0; i < TRC_RECORDER_SETTING_COUNT; i++) {
        const char *value = i == TRC_RECORDER_OUTPUT ? output : variables->values[i];
        if (value && setenv(trc_recorder_settings[i].variable, value, true) != 0)
            return trc_out_of_memory(error);
    }
    return trc_settings_from_environment(&(struct trc_options){}, error);
}

void trc_variables_free(struct trc_variables *variables)
{
    for (size_t i = 0; i < TRC_RECORDER_SETTING_COUNT; i++)
        free(variables->values[i]);
    *variables = (struct trc_variables){};
}
