#include "cmd/analysis/where.h"
#include "tests/unit/unit.h"

#include <math.h>

#define SIGNED(number) ((struct trc_value){.type = TRC_TYPE_SIGNED, .integer = (number)})
#define UNSIGNED(number) ((struct trc_value){.type = TRC_TYPE_UNSIGNED, .bits = (number)})
#define DOUBLE(number) ((struct trc_value){.type = TRC_TYPE_DOUBLE, .real = (number)})
#define BOOL(truth) ((struct trc_value){.type = TRC_TYPE_BOOL, .bits = (truth)})
#define STRING(literal)                                                                            \
    ((struct trc_value){.type = TRC_TYPE_STRING, .text = literal, .size = sizeof literal - 1})

static bool holds(const char *text, struct trc_value value)
{
    TRC_AUTO(trc_condition_free) struct trc_condition condition;
    struct trc_error error;
    CU_ASSERT_FATAL(trc_condition_parse(text, &condition, &error));
    return trc_condition_holds(&condition, &value);
}

static bool has_key(const char *text, const char *key)
{
    TRC_AUTO(trc_condition_free) struct trc_condition condition;
    struct trc_error error;
    return trc_condition_parse(text, &condition, &error) && strcmp(condition.key, key) == 0;
}

static bool refused(const char *text, const char *reason)
{
    TRC_AUTO(trc_condition_free) struct trc_condition condition;
    struct trc_error error;
    return !trc_condition_parse(text, &condition, &error) && strstr(error.message, reason);
}

TRC_TEST(each_operator_accepts_its_own_side_for_every_numeric_type)
{
    const struct {
        const char *text, *on_4_5_6;
    } cases[] = {{"n=5", "-+-"},      {"n == 5", "-+-"},  {"n!=5", "+-+"},    {"n<5", "+--"},
                 {"n <= 5", "++-"},   {"n> 5", "--+"},    {"n >=5", "-++"},   {"n < 5.5", "++-"},
                 {"n >= 5.5", "--+"}, {"n = 5.5", "---"}, {"n = 0x5", "-+-"}, {"n = .5e1", "-+-"},
                 {"n", "+++"}};
    for (size_t i = 0; i < TRC_COUNT_OF(cases); i++) {
        for (int number = 4; number <= 6; number++) {
            bool expected = cases[i].on_4_5_6[number - 4] == '+';
            CU_ASSERT(holds(cases[i].text, SIGNED(number)) == expected);
            CU_ASSERT(holds(cases[i].text, UNSIGNED(number)) == expected);
            CU_ASSERT(holds(cases[i].text, DOUBLE(number)) == expected);
        }
    }
}

TRC_TEST(signed_and_unsigned_numbers_never_wrap)
{
    CU_ASSERT(holds("n > -1", UNSIGNED(UINT64_MAX)) && holds("n != -1", UNSIGNED(UINT64_MAX)));
    CU_ASSERT(holds("n < 9223372036854775808", SIGNED(INT64_MAX)));
    CU_ASSERT(holds("n = -9223372036854775808", SIGNED(INT64_MIN)));
    CU_ASSERT(holds("n > 18446744073709551614", UNSIGNED(UINT64_MAX)));
    CU_ASSERT(holds("n < 18446744073709551616", UNSIGNED(UINT64_MAX)));
    CU_ASSERT(holds("n < 1e300", UNSIGNED(UINT64_MAX)) && holds("n > -inf", SIGNED(INT64_MIN)));
    CU_ASSERT(holds("n < -0.5", SIGNED(-1)) && holds("n > -0.5", SIGNED(0)));
}

TRC_TEST(an_integer_is_not_rounded_to_a_double)
{
    CU_ASSERT(holds("n < 9007199254740993", DOUBLE(0x1p53)));
    CU_ASSERT(holds("n > 9007199254740992.0", SIGNED(9007199254740993)));
    CU_ASSERT(holds("n > 18446744073709551615", DOUBLE(0x1p64)));
}

TRC_TEST(a_decimal_equals_the_double_that_is_written_the_same)
{
    CU_ASSERT(holds("x = 0.1", DOUBLE(0.1)) && holds("x = 1e23", DOUBLE(1e23)));
    CU_ASSERT(holds("x = 0", DOUBLE(-0.0)) && holds("x = Infinity", DOUBLE(INFINITY)));
}

TRC_TEST(nan_has_no_order_and_equals_only_nan)
{
    CU_ASSERT(!holds("x <= 1", DOUBLE(NAN)) && !holds("x >= 1", DOUBLE(NAN)));
    CU_ASSERT(holds("x != 1", DOUBLE(NAN)) && holds("x", DOUBLE(NAN)));
    CU_ASSERT(holds("x = NaN", DOUBLE(NAN)) && !holds("x = nan", DOUBLE(0)));
}

TRC_TEST(bools_are_true_or_false_in_any_case)
{
    CU_ASSERT(holds("ok = TRUE", BOOL(true)) && holds("ok = False", BOOL(false)));
    CU_ASSERT(!holds("ok = true", BOOL(false)) && holds("ok", BOOL(false)));
}

TRC_TEST(text_compares_as_text)
{
    CU_ASSERT(holds("id = 007", STRING("007")) && !holds("id = 7", STRING("007")));
    CU_ASSERT(!holds("id >= 7", STRING("7")) && !holds("id < 9", STRING("7")));
    CU_ASSERT(!holds("s = a*", STRING("ab")) && holds("s != a", STRING("a\0")));
    CU_ASSERT(holds("s != a", SIGNED(0)) && !holds("s = a", SIGNED(0)));
}

TRC_TEST(a_glob_sees_text_and_the_spelling_of_other_values)
{
    CU_ASSERT(holds("path ~ *.png", STRING("a.png")) && !holds("path!~*.png", STRING("a.png")));
    CU_ASSERT(holds("code ~ 4??", SIGNED(404)) && holds("code !~ 4??", UNSIGNED(200)));
    CU_ASSERT(holds("x ~ *.5", DOUBLE(2.5)) && holds("ok ~ t*", BOOL(true)));
}

TRC_TEST(keys_and_values_may_have_spaces_and_quotes)
{
    CU_ASSERT(has_key("  Input Dims = 3", "Input Dims") && has_key("'a=b' > 1", "a=b"));
    CU_ASSERT(has_key("\"a && b\"", "a && b") && has_key("wow! = 1", "wow!"));
    CU_ASSERT(holds("s = two words ", STRING("two words")) && holds("s=''", STRING("")));
    CU_ASSERT(holds("s = \" a && b\"", STRING(" a && b")) && holds("s = <a>", STRING("<a>")));
    CU_ASSERT(holds("url = /?a=1&b=2", STRING("/?a=1&b=2")));
}

TRC_TEST(two_conditions_in_one_are_refused_with_the_remedy)
{
    const char *texts[] = {"a > 1 && b < 2", "a=1||b=2",  "a = x AND b = y", "a = 'x' or b = 'y'",
                           "a && b",         "'a' and b", "a = 1, b = 2"};
    for (size_t i = 0; i < TRC_COUNT_OF(texts); i++)
        CU_ASSERT(refused(texts[i], "two --where"));
}

TRC_TEST(a_malformed_condition_is_refused)
{
    CU_ASSERT(refused("", "key") && refused("= 1", "key") && refused("!a", "key"));
    CU_ASSERT(refused("a =", "value") && refused("a = 'x", "closing") &&
              refused("a = 'x'y", "quote"));
    CU_ASSERT(refused("a => 1", "<=") && refused("a <> 1", "<=") && refused("a =~ x", "<="));
    CU_ASSERT(refused("a < b", "number") && refused("a > 4k", "number") &&
              refused("a > nan", "number"));
}
