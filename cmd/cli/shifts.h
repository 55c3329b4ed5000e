/* The offsets that `--shift WHO=TIME` sets by hand. */
#ifndef TRC_CMD_CLI_SHIFTS_H
#define TRC_CMD_CLI_SHIFTS_H

#include "format/trace.h"

struct trc_shift {
    struct trc_text who; /* within the flag's value */
    int64_t ns;
};

bool trc_shift_parse(const char *text, struct trc_shift *shift, struct trc_error *error);

/* Adds to the entries of `shifts_ns`, by recording, that `who` stands for. There must be one. */
bool trc_shift_add(const struct trc_shift *shift, const struct trc_trace *trace, int64_t *shifts_ns,
                   struct trc_error *error);

#endif
