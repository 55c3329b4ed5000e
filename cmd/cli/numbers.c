#include "cmd/cli/numbers.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define PAIRS(a) a "0" a "1" a "2" a "3" a "4" a "5" a "6" a "7" a "8" a "9"
static const char digit_pairs[] = PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4") PAIRS("5")
    PAIRS("6") PAIRS("7") PAIRS("8") PAIRS("9");

static const uint64_t powers_of_ten[] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
    10000000000000000000u,
};

uint8_t *trc_put_digits(uint8_t *at, uint64_t number, unsigned count)
{
    uint8_t *end = at + count;
    for (; count >= 2; count -= 2, number /= 100)
        memcpy(at + count - 2, digit_pairs + number % 100 * 2, 2);
    if (count)
        *at = (uint8_t)('0' + number % 10);
    return end;
}

uint8_t *trc_put_unsigned(uint8_t *at, uint64_t number)
{
    /* 1233 / 4096 is just under log10(2), so this is the count of digits or one less. */
    unsigned count = (unsigned)(64 - __builtin_clzll(number | 1)) * 1233 >> 12;
    return trc_put_digits(at, number, count + ((number | 1) >= powers_of_ten[count]));
}

uint8_t *trc_put_signed(uint8_t *at, int64_t number)
{
    *at = '-';
    return trc_put_unsigned(at + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number);
}

uint8_t *trc_put_wide(uint8_t *at, unsigned __int128 number)
{
    if (number <= UINT64_MAX)
        return trc_put_unsigned(at, (uint64_t)number);
    at = trc_put_wide(at, number / powers_of_ten[19]);
    return trc_put_digits(at, (uint64_t)(number % powers_of_ten[19]), 19);
}

static uint8_t *put_string(uint8_t *at, const char *string)
{
    while (*string)
        *at++ = (uint8_t)*string++;
    return at;
}

/* `scaled` / 10^`decimals` */
static uint8_t *put_fixed(uint8_t *at, uint64_t scaled, unsigned decimals)
{
    at = trc_put_unsigned(at, scaled / powers_of_ten[decimals]);
    if (decimals)
        *at++ = '.';
    return trc_put_digits(at, scaled, decimals);
}

static uint8_t *put_without_last_zeros(uint8_t *at, uint64_t scaled, unsigned decimals)
{
    for (; decimals > 4 && scaled % 10000 == 0; decimals -= 4)
        scaled /= 10000;
    for (; decimals > 1 && scaled % 10 == 0; decimals--)
        scaled /= 10;
    if (decimals < TRC_COUNT_OF(powers_of_ten))
        return put_fixed(at, scaled, decimals);
    return trc_put_digits(put_string(at, "0."), scaled, decimals);
}

/* From 1e-5 up to 1e15, a double is mantissa / 2^shift, and that times any power of ten that it can
 * need fits in 128 bits. So this finds exactly the fewest decimals that are nearer to it than to
 * its neighbours. */
static uint8_t *put_usual_double(uint8_t *at, double number)
{
    const uint64_t least_mantissa = 1ULL << (DBL_MANT_DIG - 1);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t mantissa = bits % least_mantissa + least_mantissa;
    unsigned shift = 1075 - (unsigned)(bits / least_mantissa);
    /* The first try has steps ten times as wide as the doubles', or more: 1233 / 4096 is just under
     * log10(2). */
    unsigned decimals = TRC_MAX((shift * 1233 >> 12), 2) - 1;
    unsigned __int128 scale =
        (unsigned __int128)powers_of_ten[decimals / 2] * powers_of_ten[decimals - decimals / 2];
    for (;; decimals++, scale *= 10) {
        unsigned __int128 exact = mantissa * scale;
        unsigned __int128 scaled = ((exact >> (shift - 1)) + 1) / 2, back = scaled << shift;
        /* Below a power of two, the neighbour is only half as far. */
        unsigned __int128 error = back >= exact
                                      ? 2 * (back - exact)
                                      : (mantissa == least_mantissa ? 4 : 2) * (exact - back);
        if (error < scale)
            return put_without_last_zeros(at, (uint64_t)scaled, decimals);
    }
}

static uint8_t *put_double_slowly(uint8_t *at, double number)
{
    char *text = (char *)at;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, TRC_NUMBER_ROOM / 2, "%.*g", digits, number);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == number)
            break;
    }
    return put_string(at + strlen(text), strpbrk(text, ".e") ? "" : ".0");
}

/* A name's 0.000001 must print as it was written. Both sides of the division are exact, so it
 * rounds just as a reader of the decimal will. */
static uint8_t *put_small_double(uint8_t *at, double number)
{
    uint64_t scaled = (uint64_t)llround(number * 1e15);
    return (double)scaled / 1e15 == number ? put_without_last_zeros(at, scaled, 15)
                                           : put_double_slowly(at, number);
}

uint8_t *trc_put_double(uint8_t *at, double number)
{
    if (isnan(number))
        return put_string(at, "NaN");
    if (signbit(number)) {
        *at++ = '-';
        number = -number;
    }
    if (isinf(number))
        return put_string(at, "Infinity");
    if (number == 0)
        return put_string(at, "0.0");
    if (number < 1e-5)
        return put_small_double(at, number);
    return number < 1e15 ? put_usual_double(at, number) : put_double_slowly(at, number);
}

#define APPEND(buffer, put, number)                                                                \
    do {                                                                                           \
        uint8_t *room = trc_buffer_room(buffer, TRC_NUMBER_ROOM);                                  \
        if (room)                                                                                  \
            (buffer)->count += (size_t)(put(room, number) - room);                                 \
    } while (0)

void trc_append_unsigned(struct trc_buffer *buffer, uint64_t number)
{
    APPEND(buffer, trc_put_unsigned, number);
}

void trc_append_signed(struct trc_buffer *buffer, int64_t number)
{
    APPEND(buffer, trc_put_signed, number);
}

static uint8_t *put_hexadecimal(uint8_t *at, uint64_t number)
{
    for (int place = (63 - __builtin_clzll(number | 1)) / 4; place >= 0; place--)
        *at++ = (uint8_t)"0123456789abcdef"[number >> 4 * place & 15];
    return at;
}

void trc_append_hexadecimal(struct trc_buffer *buffer, uint64_t number)
{
    APPEND(buffer, put_hexadecimal, number);
}

static uint8_t *put_thousandths(uint8_t *at, uint64_t number)
{
    return put_fixed(at, number, 3);
}

void trc_append_thousandths(struct trc_buffer *buffer, uint64_t number)
{
    APPEND(buffer, put_thousandths, number);
}

void trc_append_wide(struct trc_buffer *buffer, unsigned __int128 number)
{
    APPEND(buffer, trc_put_wide, number);
}

void trc_append_double(struct trc_buffer *buffer, double number)
{
    APPEND(buffer, trc_put_double, number);
}

struct unit {
    const char *suffix; /* NULL ends a table */
    uint64_t size;
};

static const struct unit time_units[] = {
    {" ns", 1},
    {" us", 1000},
    {" ms", 1000000},
    {" s", 1000000000},
    {" min", 60000000000},
    {" h", 3600000000000},
    {" d", 86400000000000},
    {NULL, 0},
};

static const struct unit size_units[] = {
    {" B", 1},         {" KiB", 1 << 10},    {" MiB", 1 << 20},
    {" GiB", 1 << 30}, {" TiB", 1ull << 40}, {" PiB", 1ull << 50},
    {NULL, 0},
};

/* Takes the first unit in which the rounded amount is under 1,000. */
static uint8_t *put_scaled(uint8_t *at, unsigned __int128 amount, const struct unit *unit)
{
    if (amount < 1000)
        return put_string(trc_put_unsigned(at, (uint64_t)amount), unit->suffix);
    while (unit[1].suffix && amount + unit->size / 2 >= (unsigned __int128)unit->size * 1000)
        unit++;
    for (unsigned decimals = 2; decimals && amount <= UINT64_MAX; decimals--) {
        unsigned __int128 rounded = amount * powers_of_ten[decimals] + unit->size / 2;
        if (rounded < (unsigned __int128)unit->size * 1000) /* which fits in 64 bits */
            return put_string(put_fixed(at, (uint64_t)rounded / unit->size, decimals),
                              unit->suffix);
    }
    return put_string(trc_put_wide(at, (amount + unit->size / 2) / unit->size), unit->suffix);
}

uint8_t *trc_put_duration(uint8_t *at, __int128 ns)
{
    *at = '-';
    unsigned __int128 magnitude = ns < 0 ? -(unsigned __int128)ns : (unsigned __int128)ns;
    return put_scaled(at + (ns < 0), magnitude, time_units);
}

struct trc_phrase trc_duration_phrase(__int128 ns)
{
    struct trc_phrase phrase = {""};
    trc_put_duration((uint8_t *)phrase.text, ns);
    return phrase;
}

/* The product is exact in a long double, so this rounds just as printf() does. */
uint8_t *trc_put_percent(uint8_t *at, double share)
{
    long double tenths = (long double)(share * 100) * 10;
    return put_string(put_fixed(at, (uint64_t)llrintl(TRC_MIN(tenths, 1e18L)), 1), "%");
}

struct trc_phrase trc_size_phrase(uint64_t bytes)
{
    struct trc_phrase phrase = {""};
    put_scaled((uint8_t *)phrase.text, bytes, size_units);
    return phrase;
}

uint8_t *trc_put_count(uint8_t *at, uint64_t count)
{
    if (count < 1000)
        return trc_put_unsigned(at, count);
    return trc_put_digits(put_string(trc_put_count(at, count / 1000), ","), count, 3);
}

struct trc_phrase trc_count_phrase(uint64_t count)
{
    struct trc_phrase phrase = {""};
    trc_put_count((uint8_t *)phrase.text, count);
    return phrase;
}
