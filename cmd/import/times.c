#include "cmd/import/times.h"

#include "cmd/import/json.h"

#include <ctype.h>

#define FRACTION_UNIT 1000000000000000

/* Nearly every time has at most three decimals and no exponent. */
static bool parse_usual_microseconds(struct trc_text spelling, int64_t *ns)
{
    static const uint64_t scales[] = {1000, 100, 10, 1};
    uint64_t number = 0;
    size_t point = 0;
    if (spelling.size > 20)
        return false;
    for (size_t i = 0; i < spelling.size; i++) {
        unsigned digit = (unsigned)(spelling.bytes[i] - '0');
        if (digit < 10)
            number = number * 10 + digit;
        else if (spelling.bytes[i] == '.' && i && !point)
            point = i;
        else
            return false;
    }
    size_t decimals = point ? spelling.size - point - 1 : 0;
    return spelling.size && decimals <= 3 && (point ? point : spelling.size) <= 16 &&
           (*ns = (int64_t)(number * scales[decimals])) >= 0 && *ns <= TRC_MAX_TIME_NS;
}

/* Sums the digits at their places, in units of 10^-18 microseconds. */
static bool parse_any_microseconds(const char *at, const char *end, __int128 *sum)
{
    const char *mantissa_end = at, *point = NULL;
    for (; mantissa_end < end &&
           (isdigit((unsigned char)*mantissa_end) || (*mantissa_end == '.' && !point));
         mantissa_end++)
        point = *mantissa_end == '.' ? mantissa_end : point;
    struct trc_value exponent = {0};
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
    time->fraction = 0;
    if (parse_usual_microseconds(spelling, &time->ns))
        return true;
    bool is_negative = spelling.size && *spelling.bytes == '-';
    __int128 sum = 0;
    if (!parse_any_microseconds(spelling.bytes + is_negative, spelling.bytes + spelling.size,
                                &sum) ||
        sum / FRACTION_UNIT >= TRC_MAX_TIME_NS)
        return false;
    *time = (struct trc_exact_time){(int64_t)(sum / FRACTION_UNIT), (int64_t)(sum % FRACTION_UNIT)};
    if (is_negative)
        *time = (struct trc_exact_time){-time->ns - (time->fraction != 0),
                                        time->fraction ? FRACTION_UNIT - time->fraction : 0};
    return true;
}

int64_t trc_rounded_sum(struct trc_exact_time a, struct trc_exact_time b)
{
    int64_t fraction = a.fraction + b.fraction, ns = a.ns + b.ns + (fraction >= FRACTION_UNIT);
    fraction -= fraction >= FRACTION_UNIT ? FRACTION_UNIT : 0;
    return ns + (fraction >= FRACTION_UNIT / 2 + (ns < 0));
}
