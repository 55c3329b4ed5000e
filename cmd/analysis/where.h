/* Conditions on metadata, such as `bytes >= 4096` and `path ~ *.png`. */
#ifndef TRC_CMD_ANALYSIS_WHERE_H
#define TRC_CMD_ANALYSIS_WHERE_H

#include "format/error.h"
#include "format/model.h"

struct trc_condition {
    char *key;
};

bool trc_condition_parse(const char *text, struct trc_condition *condition,
                         struct trc_error *error);

/* Tests a value whose key is the condition's. An event without that key meets no condition. */
bool trc_condition_holds(const struct trc_condition *condition, const struct trc_value *value);

void trc_condition_free(struct trc_condition *condition);

#endif
