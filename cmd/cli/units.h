/* Numbers and durations as people type them. A message quotes the text and says what was expected;
 * the caller puts the flag or the line in front of it. */
#ifndef TRC_CMD_CLI_UNITS_H
#define TRC_CMD_CLI_UNITS_H

#include "format/error.h"

#include <stdint.h>

/* A whole decimal number from `least` to `most`. */
bool trc_parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *value,
                     struct trc_error *error);

/* An exact decimal and a unit, such as `1.5s` or `10 ms`, from 0 to TRC_MAX_TIME_NS. Only zero
 * needs no unit. A fraction of a nanosecond is refused. */
bool trc_parse_duration(const char *text, int64_t *duration_ns, struct trc_error *error);

/* The same after an optional sign, which is reported apart because -0 is not 0 to every caller. */
bool trc_parse_signed_duration(const char *text, bool *negative, int64_t *duration_ns,
                               struct trc_error *error);

/* A decimal and a percent sign, such as `5%` or `0.1 %`, as a fraction. Only zero needs no sign. */
bool trc_parse_percent(const char *text, double *fraction, struct trc_error *error);

#endif
