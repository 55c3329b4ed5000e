#include "cmd/cli/numbers.h"
#include "tests/unit/unit.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define TEXT(put, number) (*put((uint8_t *)text, number) = 0, text)

static char text[TRC_NUMBER_ROOM + 1];

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 32;
}

static bool matches_printf(uint64_t number)
{
    char as_unsigned[32], as_signed[32];
    snprintf(as_unsigned, sizeof as_unsigned, "%" PRIu64, number);
    snprintf(as_signed, sizeof as_signed, "%" PRId64, (int64_t)number);
    return strcmp(TEXT(trc_put_unsigned, number), as_unsigned) == 0 &&
           strcmp(TEXT(trc_put_signed, (int64_t)number), as_signed) == 0;
}

TRC_TEST(integers_match_printf_around_every_power_of_two_and_ten)
{
    uint64_t ten = 1;
    for (int i = 0; i < 64; i++, ten *= 10)
        for (uint64_t step = 0; step < 3; step++) {
            CU_ASSERT(matches_printf((1ull << i) + step - 1));
            CU_ASSERT(matches_printf(ten + step - 1));
            CU_ASSERT(matches_printf(-ten + step - 1));
        }
}

TRC_TEST(wide_integers_keep_their_inner_zeros)
{
    CU_ASSERT_STRING_EQUAL(TEXT(trc_put_wide, (unsigned __int128)10000000000000000000u * 10 + 7),
                           "100000000000000000007");
    CU_ASSERT_STRING_EQUAL(TEXT(trc_put_wide, ~(unsigned __int128)0),
                           "340282366920938463463374607431768211455");
}

TRC_TEST(doubles_are_short_and_look_like_doubles)
{
    static const struct {
        double number;
        const char *text;
    } cases[] = {
        {0, "0.0"},
        {-0.0, "-0.0"},
        {3, "3.0"},
        {0.1, "0.1"},
        {-1234.5678, "-1234.5678"},
        {0.1 + 0.2, "0.30000000000000004"},
        {1e-5, "0.00001"},
        {1.0 / 3 / 10000, "0.00003333333333333333"},
        {0.5 - 0x1p-54, "0.49999999999999994"},
        {999999999999999.9, "999999999999999.9"},
        {1e300, "1e+300"},
        {1e-20, "1e-20"},
        {123456789012345, "123456789012345.0"},
        {NAN, "NaN"},
        {-INFINITY, "-Infinity"},
    };
    for (size_t i = 0; i < TRC_COUNT_OF(cases); i++)
        CU_ASSERT_STRING_EQUAL(TEXT(trc_put_double, cases[i].number), cases[i].text);
}

static bool reads_back(double number)
{
    return isnan(number) || strtod(TEXT(trc_put_double, number), NULL) == number;
}

TRC_TEST(doubles_read_back_exactly)
{
    uint64_t state = 1;
    CU_ASSERT(reads_back(DBL_MAX) && reads_back(DBL_TRUE_MIN));
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = next_random(&state);
        double any;
        memcpy(&any, &bits, sizeof any);
        CU_ASSERT_FATAL(reads_back(any));
        CU_ASSERT_FATAL(reads_back((double)(bits >> i % 64) / pow(10, i % 19)));
        CU_ASSERT_FATAL(reads_back(ldexp((double)(bits >> 11), -(i % 75))));
        CU_ASSERT_FATAL(reads_back(ldexp(1, i % 80 - 25)));
    }
}

TRC_TEST(durations_have_three_digits_even_where_rounding_carries)
{
    static const struct {
        int64_t ns;
        const char *text;
    } cases[] = {
        {0, "0 ns"},
        {999, "999 ns"},
        {1000, "1.00 us"},
        {9994, "9.99 us"},
        {9995, "10.0 us"},
        {99950, "100 us"},
        {999499, "999 us"},
        {999500, "1.00 ms"},
        {-1234567, "-1.23 ms"},
        {999000000000, "999 s"},
        {1200000000000, "20.0 min"},
        {INT64_MAX, "106752 d"},
    };
    for (size_t i = 0; i < TRC_COUNT_OF(cases); i++)
        CU_ASSERT_STRING_EQUAL(trc_duration_phrase(cases[i].ns).text, cases[i].text);
}

TRC_TEST(counts_have_commas_and_sizes_have_binary_units)
{
    CU_ASSERT_STRING_EQUAL(trc_count_phrase(999).text, "999");
    CU_ASSERT_STRING_EQUAL(trc_count_phrase(1002003).text, "1,002,003");
    CU_ASSERT_STRING_EQUAL(trc_count_phrase(UINT64_MAX).text, "18,446,744,073,709,551,615");
    CU_ASSERT_STRING_EQUAL(trc_size_phrase(512).text, "512 B");
    CU_ASSERT_STRING_EQUAL(trc_size_phrase(1536).text, "1.50 KiB");
    CU_ASSERT_STRING_EQUAL(trc_size_phrase(64 << 20).text, "64.0 MiB");
}
