/* Conditions on metadata, such as `bytes >= 4096` and `path ~ *.png`. */
#ifndef TRC_CMD_ANALYSIS_WHERE_H
#define TRC_CMD_ANALYSIS_WHERE_H

#include "format/error.h"
#include "format/glob.h"
#include "format/model.h"

/* How a value stands to a condition's operand. */
enum trc_outcome {
    TRC_OUTCOME_NONE = 0,
    TRC_OUTCOME_LESS = 1,
    TRC_OUTCOME_EQUAL = 2,
    TRC_OUTCOME_GREATER = 4,
    TRC_OUTCOME_UNLIKE = 8, /* different, with no order: text, NaN, or another type */
};

enum trc_operand_kind {
    TRC_OPERAND_TEXT,
    TRC_OPERAND_GLOB,
    TRC_OPERAND_NUMBER,
    TRC_OPERAND_NAN,
    TRC_OPERAND_TRUE,
    TRC_OPERAND_FALSE,
};

struct trc_condition {
    char *key;
    char *operand;     /* as written, without its quotes; empty for a bare key */
    unsigned accepted; /* the operator, as a set of enum trc_outcome */
    bool is_ordering;  /* <, <=, > or >= */
    enum trc_operand_kind kind;
    struct trc_glob glob; /* of the operand, whatever its kind */

    /* A number is held in two forms, so that no value has to be rounded to be compared. */
    __int128 floor;            /* for integers: the greatest that is not above it, */
    enum trc_outcome at_floor; /* and how that stands to it */
    double nearest;            /* likewise for doubles */
    enum trc_outcome at_nearest;
};

/* Reads `KEY OP VALUE` or `KEY`, as trc.yaml(5) gives them. A failure leaves nothing to free. */
bool trc_condition_parse(const char *text, struct trc_condition *condition,
                         struct trc_error *error);

/* Tests a value whose key is the condition's. An event without that key meets no condition. */
bool trc_condition_holds(const struct trc_condition *condition, const struct trc_value *value);

void trc_condition_free(struct trc_condition *condition);

#endif
