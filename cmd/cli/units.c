#include "cmd/cli/units.h"

#include "format/model.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <strings.h>

#define DIGITS "0123456789"
#define BLANKS " \t"
#define UNIT_LIST "ns, us, ms, s, min or h"

enum {
    /* No unit has more than 13 factors of 2 or 5, so later digits are below a nanosecond. */
    MAX_FRACTION_DIGITS = 18
};

static const struct unit {
    uint64_t ns;
    const char *symbols[3];
    const char *words[2]; /* these take a plural s */
} units[] = {
    {1, {"ns"}, {"nsec", "nanosecond"}},
    /* The micro sign and the Greek mu look alike, and keyboards give either. */
    {1000, {"us", "\u00b5s", "\u03bcs"}, {"usec", "microsecond"}},
    {1000000, {"ms"}, {"msec", "millisecond"}},
    {1000000000, {"s"}, {"sec", "second"}},
    {60000000000, {NULL}, {"min", "minute"}},
    {3600000000000, {"h"}, {"hr", "hour"}},
};

struct decimal {
    struct trc_text whole;
    struct trc_text fraction; /* without trailing zeros */
};

static struct trc_text trimmed(const char *string)
{
    struct trc_text text = trc_text_of(string + strspn(string, BLANKS));
    while (text.size && strchr(BLANKS, text.bytes[text.size - 1]))
        text.size--;
    return text;
}

/* False if the number needs more than 64 bits. */
static bool value_of_digits(struct trc_text digits, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.size; i++)
        if (ckd_mul(value, *value, 10) || ckd_add(value, *value, digits.bytes[i] - '0'))
            return false;
    return true;
}

bool trc_parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *value,
                     struct trc_error *error)
{
    struct trc_text digits = trimmed(text);
    uint64_t count;
    if (!digits.size || strspn(digits.bytes, DIGITS) != digits.size)
        return trc_fail(error, "expected a whole number, not \"%.80s\"", text);
    if (!value_of_digits(digits, &count) || count > most)
        return trc_fail(error, "expected at most %" PRIu64 ", not \"%.80s\"", most, text);
    if (count < least)
        return trc_fail(error, "expected at least %" PRIu64 ", not \"%.80s\"", least, text);
    *value = count;
    return true;
}

static bool spells(struct trc_text text, const char *name, bool has_plural)
{
    if (!name || strncasecmp(text.bytes, name, strlen(name)) != 0)
        return false;
    size_t extra = text.size - strlen(name);
    return extra == 0 || (has_plural && extra == 1 && strchr("sS", text.bytes[text.size - 1]));
}

/* 0 if `name` is no unit. */
static uint64_t unit_ns(struct trc_text name)
{
    for (const struct unit *unit = units; unit < units + TRC_COUNT_OF(units); unit++) {
        for (size_t i = 0; i < TRC_COUNT_OF(unit->symbols); i++)
            if (spells(name, unit->symbols[i], false))
                return unit->ns;
        for (size_t i = 0; i < TRC_COUNT_OF(unit->words); i++)
            if (spells(name, unit->words[i], true))
                return unit->ns;
    }
    return 0;
}

/* Returns what follows the number, or NULL if there is no digit. */
static const char *read_decimal(const char *at, struct decimal *number)
{
    number->whole = (struct trc_text){at, strspn(at, DIGITS)};
    at += number->whole.size;
    at += *at == '.';
    size_t fraction_size = strspn(at, DIGITS);
    number->fraction = (struct trc_text){at, fraction_size};
    while (number->fraction.size && at[number->fraction.size - 1] == '0')
        number->fraction.size--;
    return number->whole.size || fraction_size ? at + fraction_size : NULL;
}

static bool is_zero(const struct decimal *number)
{
    return strspn(number->whole.bytes, "0") == number->whole.size && !number->fraction.size;
}

/* False if the result is not a whole number of nanoseconds. */
static bool scale_fraction(struct trc_text digits, uint64_t scale_ns, uint64_t *fraction_ns)
{
    uint64_t numerator, denominator = 1;
    if (digits.size > MAX_FRACTION_DIGITS || !value_of_digits(digits, &numerator))
        return false;
    for (size_t i = 0; i < digits.size; i++)
        denominator *= 10;
    unsigned __int128 product = (unsigned __int128)numerator * scale_ns;
    *fraction_ns = (uint64_t)(product / denominator);
    return product % denominator == 0;
}

static bool scale_decimal(const char *text, const struct decimal *number, uint64_t scale_ns,
                          int64_t *duration_ns, struct trc_error *error)
{
    uint64_t whole, fraction_ns;
    if (!scale_fraction(number->fraction, scale_ns, &fraction_ns))
        return trc_fail(error, "\"%.80s\" is not a whole number of nanoseconds", text);
    if (!value_of_digits(number->whole, &whole) ||
        whole > ((uint64_t)TRC_MAX_TIME_NS - fraction_ns) / scale_ns)
        return trc_fail(error, "\"%.80s\" is longer than a trace can be (73 years)", text);
    *duration_ns = (int64_t)(whole * scale_ns + fraction_ns);
    return true;
}

bool trc_parse_signed_duration(const char *text, bool *negative, int64_t *duration_ns,
                               struct trc_error *error)
{
    const char *at = text + strspn(text, BLANKS);
    *negative = *at == '-';
    struct decimal number;
    const char *rest = read_decimal(at + (*at == '-' || *at == '+'), &number);
    if (!rest)
        return trc_fail(error, "expected a duration such as 10us or 1.5s, not \"%.80s\"", text);

    struct trc_text unit = trimmed(rest);
    if (!unit.size && !is_zero(&number))
        return trc_fail(error, "\"%.80s\" has no unit; add " UNIT_LIST, text);
    uint64_t scale_ns = unit.size ? unit_ns(unit) : 1;
    if (!scale_ns)
        return trc_fail(error, "expected a number such as 1.5 and then %s, not \"%.80s\"",
                        UNIT_LIST, text);
    return scale_decimal(text, &number, scale_ns, duration_ns, error);
}

bool trc_parse_duration(const char *text, int64_t *duration_ns, struct trc_error *error)
{
    bool negative;
    if (!trc_parse_signed_duration(text, &negative, duration_ns, error))
        return false;
    return !negative || trc_fail(error, "\"%.80s\" must not be negative", text);
}

bool trc_parse_percent(const char *text, double *fraction, struct trc_error *error)
{
    struct trc_text number = trimmed(text);
    size_t size = strspn(number.bytes, DIGITS ".");
    char *end;
    *fraction = strtod(number.bytes, &end) / 100;
    struct trc_text sign = trimmed(end);
    if (size && end == number.bytes + size &&
        (trc_text_equal(sign, trc_text_of("%")) || (!sign.size && *fraction == 0)))
        return true;
    return trc_fail(error, "expected a percentage such as 5%%, with its sign, not \"%.80s\"", text);
}
