/* Numbers as text: exact and fast for programs, scaled for people. */
#ifndef TRC_CMD_CLI_NUMBERS_H
#define TRC_CMD_CLI_NUMBERS_H

#include "format/buffer.h"

enum {
    TRC_NUMBER_ROOM = 64
};

/* These write at `at`, which must have TRC_NUMBER_ROOM bytes, and return the end. No NUL follows.
 */
uint8_t *trc_put_unsigned(uint8_t *at, uint64_t number);
uint8_t *trc_put_signed(uint8_t *at, int64_t number);
uint8_t *trc_put_wide(uint8_t *at, unsigned __int128 number);
/* Exactly `count` digits, with leading zeros. */
uint8_t *trc_put_digits(uint8_t *at, uint64_t number, unsigned count);
/* Few digits that read back as the same double, always with a point or an exponent; or else NaN,
 * Infinity or -Infinity. */
uint8_t *trc_put_double(uint8_t *at, double number);

/* As the phrases below; and a share that is not negative, with 1 as "100.0%". */
uint8_t *trc_put_duration(uint8_t *at, __int128 ns);
uint8_t *trc_put_count(uint8_t *at, uint64_t count);
uint8_t *trc_put_percent(uint8_t *at, double share);

void trc_append_unsigned(struct trc_buffer *buffer, uint64_t number);
void trc_append_signed(struct trc_buffer *buffer, int64_t number);
void trc_append_hexadecimal(struct trc_buffer *buffer, uint64_t number);
/* 1234 as 1.234 */
void trc_append_thousandths(struct trc_buffer *buffer, uint64_t number);
void trc_append_wide(struct trc_buffer *buffer, unsigned __int128 number);
void trc_append_double(struct trc_buffer *buffer, double number);

/* Returned by value, for printf("%s", trc_count_phrase(n).text). */
struct trc_phrase {
    char text[TRC_NUMBER_ROOM];
};

/* Three significant digits: "7 ns", "45.6 us", "1.23 ms", "999 s", "16.7 min", "2.50 h". */
struct trc_phrase trc_duration_phrase(__int128 ns);
/* "1,234,567" */
struct trc_phrase trc_count_phrase(uint64_t count);
/* "512 B", "1.50 KiB" */
struct trc_phrase trc_size_phrase(uint64_t bytes);

#endif
