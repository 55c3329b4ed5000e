#include "cmd/cli/units.h"
#include "tests/unit/unit.h"

#include <string.h>

static struct trc_error error;

/* -1 if it is refused. */
static int64_t duration(const char *text)
{
    int64_t duration_ns;
    return trc_parse_duration(text, &duration_ns, &error) ? duration_ns : -1;
}

static bool refused(const char *text, const char *reason)
{
    return duration(text) == -1 && strstr(error.message, reason);
}

TRC_TEST(each_unit_has_its_length)
{
    CU_ASSERT(duration("7ns") == 7);
    CU_ASSERT(duration("7us") == 7000);
    CU_ASSERT(duration("7ms") == 7000000);
    CU_ASSERT(duration("7s") == 7000000000);
    CU_ASSERT(duration("7min") == 420000000000);
    CU_ASSERT(duration("7h") == 25200000000000);
}

TRC_TEST(a_duration_may_be_spelled_in_many_ways)
{
    const char *spellings[] = {"10ms",
                               "10 ms",
                               " 10MS ",
                               "10 Milliseconds",
                               "10msec",
                               ".01s",
                               "10000\u00b5s",
                               "10000\u03bcs",
                               "010ms",
                               "+10.ms",
                               "0.01000000000000000000000000 secs"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        CU_ASSERT(duration(spellings[i]) == 10000000);
}

TRC_TEST(decimals_are_exact_where_a_double_is_not)
{
    CU_ASSERT(duration("1000000000.000000001s") == 1000000000000000001);
    CU_ASSERT(duration("4.35ms") == 4350000);
    CU_ASSERT(duration("0.0000000000025h") == 9);
}

TRC_TEST(only_zero_needs_no_unit)
{
    CU_ASSERT(duration("0") == 0);
    CU_ASSERT(duration("0.0") == 0);
    CU_ASSERT(refused("10", "no unit"));
    CU_ASSERT(refused("0.5", "no unit"));
}

TRC_TEST(a_doubtful_duration_is_refused)
{
    const char *texts[] = {"", "ms", ".s", "10m", "1,5s", "1e3us", "1min30s", "10mss", "--1s"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        CU_ASSERT(refused(texts[i], "expected"));
    CU_ASSERT(refused("-1s", "negative"));
    CU_ASSERT(refused("0.5ns", "whole number of nanoseconds"));
}

TRC_TEST(a_duration_past_the_longest_trace_is_refused)
{
    CU_ASSERT(duration("2305843009213693952ns") == (int64_t)1 << 61);
    CU_ASSERT(refused("2305843009.213693953s", "longer"));
    CU_ASSERT(refused("18446744073709551617ns", "longer"));
    CU_ASSERT(refused("5124096h", "longer"));
}

TRC_TEST(minus_zero_keeps_its_sign)
{
    bool negative;
    int64_t duration_ns;
    CU_ASSERT(trc_parse_signed_duration("-0", &negative, &duration_ns, &error));
    CU_ASSERT(negative && duration_ns == 0);
}

TRC_TEST(a_count_is_decimal_and_within_its_bounds)
{
    uint64_t count;
    CU_ASSERT(trc_parse_count("010", 1, 10, &count, &error) && count == 10);
    CU_ASSERT(trc_parse_count("18446744073709551615", 0, UINT64_MAX, &count, &error));
    CU_ASSERT(count == UINT64_MAX);
    CU_ASSERT(!trc_parse_count("18446744073709551616", 0, UINT64_MAX, &count, &error));
    const char *texts[] = {"", "0", "11", "-1", "7up", "1.0", "0x2", "1 2"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        CU_ASSERT(!trc_parse_count(texts[i], 1, 10, &count, &error));
}
