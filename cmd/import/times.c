#include "cmd/import/times.h"

#include "cmd/import/json.h"

#include <ctype.h>

/* Nearly every time has no sign and no exponent. */
static inline bool parse_usual_microseconds(struct trc_text spelling, struct trc_exact_time *time)
{
    const char *at = spelling.bytes, *end = at + spelling.size;
    uint64_t whole = 0, decimals = 0;
    for (; at < end && (unsigned char)(*at - '0') < 10; at++)
        whole = whole * 10 + (unsigned)(*at - '0');
    if (at == spelling.bytes || at - spelling.bytes > 16 ||
        (at < end && (*at++ != '.' || end - at > 18)))
        return false;
    ptrdiff_t places = end - at;
    for (; at < end && (unsigned char)(*at - '0') < 10; at++)
        decimals = decimals * 10 + (unsigned)(*at - '0');
    if (places <= 3) {
        static const uint64_t scales[] = {1000, 100, 10, 1};
        *time = (struct trc_exact_time){(int64_t)(whole * 1000 + decimals * scales[places]), 0};
    } else {
        for (; places < 18; places++)
            decimals *= 10;
        *time = (struct trc_exact_time){(int64_t)(whole * 1000 + decimals / TRC_FRACTION_UNIT),
                                        (int64_t)(decimals % TRC_FRACTION_UNIT)};
    }
    return at == end && (uint64_t)time->ns < TRC_MAX_TIME_NS;
}

/* Sums the digits at their places, in units of 10^-18 microseconds. */
static bool parse_any_microseconds(const char *at, const char *end, __int128 *sum)
{
    const char *mantissa_end = at, *point = NULL;
    for (; mantissa_end < end &&
           (isdigit((unsigned char)*mantissa_end) || (*mantissa_end == '.' && !point));
         mantissa_end++)
        point = *mantissa_end == '.' ? mantissa_end : point;
    struct trc_value exponent = {};
    if (mantissa_end < end) {
        const char *digits = mantissa_end + 1 + (mantissa_end + 1 < end && mantissa_end[1] == '+');
        exponent = trc_json_value_of((struct trc_text){digits, (size_t)(end - digits)});
        if ((*mantissa_end | 32) != 'e' || exponent.type != TRC_TYPE_SIGNED ||
            exponent.integer > 9999 || exponent.integer < -9999)
            return false;
    }
    bool has_digits = mantissa_end - at > (point != NULL);
    for (int64_t place = 18 + exponent.integer + ((point ? point : mantissa_end) - at);
         at < mantissa_end; at++) {
        if (*at == '.' || --place < 0 || *at == '0')
            continue;
        if (place > 34)
            return false;
        __int128 term = *at - '0';
        for (int64_t i = 0; i < place; i++)
            term *= 10;
        *sum += term;
    }
    return has_digits;
}

bool trc_parse_microseconds(struct trc_text spelling, struct trc_exact_time *time)
{
    if (parse_usual_microseconds(spelling, time))
        return true;
    bool is_negative = spelling.size && *spelling.bytes == '-';
    __int128 sum = 0;
    if (!parse_any_microseconds(spelling.bytes + is_negative, spelling.bytes + spelling.size,
                                &sum) ||
        sum / TRC_FRACTION_UNIT >= TRC_MAX_TIME_NS)
        return false;
    *time = (struct trc_exact_time){(int64_t)(sum / TRC_FRACTION_UNIT),
                                    (int64_t)(sum % TRC_FRACTION_UNIT)};
    if (is_negative)
        *time = (struct trc_exact_time){-time->ns - (time->fraction != 0),
                                        time->fraction ? TRC_FRACTION_UNIT - time->fraction : 0};
    return true;
}
