#include "cmd/cli/numbers.h"
#include "libtrace/traceme.h"
#include "tests/unit/unit.h"

#include <inttypes.h>
#include <stdio.h>

#define ARGS(...) TRC_ARGS_(__VA_ARGS__)

static void describe_value(FILE *stream, const struct trc_arg *value)
{
    uint8_t number[TRC_NUMBER_ROOM] = {};
    double real;
    memcpy(&real, &value->bits, sizeof real);
    if (value->type == TRC_STRING_) {
        fprintf(stream, "<%.*s>", (int)value->bits, value->text);
    } else if (value->type == TRC_DOUBLE_) {
        *trc_put_double(number, real) = 0;
        fprintf(stream, "%sd", (char *)number);
    } else if (value->type == TRC_SIGNED_) {
        fprintf(stream, "%" PRId64, (int64_t)value->bits);
    } else {
        fprintf(stream, "%" PRIu64 "u", value->bits);
    }
}

/* As "name|key:<text>|key:-1|key:1u|key:1.5d". */
static const char *described(const char *name)
{
    static char description[256];
    struct trc_text text = trc_text_of(name), key;
    if (!trc_traceme_has_metadata(text))
        return name;
    FILE *stream = fmemopen(description, sizeof description, "w");
    struct trc_traceme reader;
    text = trc_traceme_open(&reader, text);
    *description = '\0';
    fwrite(text.bytes, 1, text.size, stream);
    for (struct trc_arg value; trc_traceme_next(&reader, &key, &value);) {
        fprintf(stream, "|%.*s:", (int)key.size, key.bytes);
        describe_value(stream, &value);
    }
    fclose(stream);
    return description;
}

#define READS(name, expected) CU_ASSERT_STRING_EQUAL(described(name), expected)

TRC_TEST(without_a_final_hash_all_of_it_is_the_name)
{
    READS("", "");
    READS("io#a=1", "io#a=1");
    READS(" io#a=1# ", " io#a=1# ");
}

TRC_TEST(the_name_ends_at_the_first_hash_and_the_items_at_the_next)
{
    READS("load#file=a,n=7#", "load|file:<a>|n:7");
    READS("io#a=1#b=2#", "io|a:1");
    READS("#a=1#", "|a:1");
    READS("io##", "io");
    READS("io#", "io");
    READS("#", "");
}

TRC_TEST(items_are_trimmed_and_dropped_if_a_side_is_empty)
{
    READS("io#=1,b=,c==3#", "io|c:<=3>");
    READS(" my io\t# a b = c d ,, e , f= ,g=\n1 #", "my io|a b:<c d>|g:1");
}

TRC_TEST(commas_split_only_outside_brackets_and_quotes)
{
    READS("io#a=(1,2),b=\"3,4\"#", "io|a:<(1,2)>|b:<\"3,4\">");
    READS("io#a={[1,2],(3)},b='\",(',c=1#", "io|a:<{[1,2],(3)}>|b:<'\",('>|c:1");
    READS("io#a=),b=[0,8),c=(1,d=2#", "io|a:<)>|b:<[0,8)>|c:<(1,d=2>");
}

TRC_TEST(integers_are_numbers_up_to_the_limits_of_64_bits)
{
    READS("#a=0,b=-9223372036854775808,c=9223372036854775807#",
          "|a:0|b:-9223372036854775808|c:9223372036854775807");
    READS("#a=9223372036854775808,b=18446744073709551615#",
          "|a:9223372036854775808u|b:18446744073709551615u");
    READS("#a=-9223372036854775809,b=18446744073709551616#",
          "|a:<-9223372036854775809>|b:<18446744073709551616>");
}

TRC_TEST(what_would_print_differently_stays_text)
{
    const char *texts[] = {"007", "1.50", "+1",  "-0",   "true", "1.",    ".5",
                           "-",   "1e3",  "0x1", "00.5", "1.00", "1.2.3", "9007199254740993.0"};
    struct trc_arg value;
    for (size_t i = 0; i < TRC_COUNT_OF(texts); i++)
        CU_ASSERT(!trc_traceme_read_number(trc_text_of(texts[i]), &value));
    READS("#a=1.5,b=-0.001,c=2.0,d=-0.0#", "|a:1.5d|b:-0.001d|c:2.0d|d:-0.0d");
}

TRC_TEST(every_random_decimal_that_is_a_number_prints_back_the_same)
{
    unsigned seed = 1, numbers = 0, wrong = 0;
    for (int round = 0; round < 100000; round++) {
        char text[24] = "", name[32], expected[32];
        int size = 3 + (rand_r(&seed) & 15);
        for (int i = 0; i < size; i++)
            text[i] = "000123456789"[rand_r(&seed) % 12];
        text[1 + rand_r(&seed) % (size - 2)] = '.';
        struct trc_arg value;
        if (!trc_traceme_read_number(trc_text_of(text), &value))
            continue;
        numbers++;
        snprintf(name, sizeof name, "#a=%s#", text);
        snprintf(expected, sizeof expected, "|a:%sd", text);
        wrong += strcmp(described(name), expected) != 0 ||
                 value.bits != trc_double_(strtod(text, NULL)).bits;
    }
    CU_ASSERT(wrong == 0 && numbers > 30000);
}

TRC_TEST(every_type_of_value_is_encoded)
{
    char text[128];
    size_t length = trc_encode(text, sizeof text, "io",
                               ARGS(TRC_ARG("s", "a b"), TRC_ARG("i", -7), TRC_ARG("u", UINT64_MAX),
                                    TRC_ARG("b", true), TRC_ARG("d", 0.00001), TRC_ARG("w", 2.0),
                                    TRC_ARG("big", 1e300), TRC_ARG("sum", 0.1 + 0.2)));
    CU_ASSERT_STRING_EQUAL(text, "io#s=a b,i=-7,u=18446744073709551615,b=true,d=0.00001,w=2.0,"
                                 "big=1e+300,sum=0.30000000000000004#");
    CU_ASSERT(length == strlen(text));
    CU_ASSERT(trc_encode(text, sizeof text, "io", NULL, 0) == 2 && !strcmp(text, "io"));
}

TRC_TEST(appended_items_follow_those_that_a_name_has)
{
    const char *cases[][2] = {{"io", "io#b=2#"},   {"io#a=1#", "io#a=1,b=2#"},
                              {"io##", "io#b=2#"}, {"io#", "io#b=2#"},
                              {"", "#b=2#"},       {"io#a=1#ignored#", "io#a=1,b=2#"}};
    for (size_t i = 0; i < TRC_COUNT_OF(cases); i++) {
        char text[32];
        trc_encode(text, sizeof text, cases[i][0], ARGS(TRC_ARG("b", 2)));
        CU_ASSERT_STRING_EQUAL(text, cases[i][1]);
        snprintf(text, sizeof text, "%s", cases[i][0]);
        CU_ASSERT(trc_encode_append(text, sizeof text, ARGS(TRC_ARG("b", 2))) ==
                  strlen(cases[i][1]));
        CU_ASSERT_STRING_EQUAL(text, cases[i][1]);
    }
}

TRC_TEST(a_short_buffer_gets_what_fits_and_the_length_is_what_is_needed)
{
    const char whole[] = "io#a=1,b=22#";
    CU_ASSERT(trc_encode(NULL, 0, "io#a=1#", ARGS(TRC_ARG("b", 22))) == sizeof whole - 1);
    for (size_t size = 1; size <= sizeof whole; size++) {
        char text[sizeof whole + 1];
        memset(text, '!', sizeof text);
        CU_ASSERT(trc_encode(text, size, "io#a=1#", ARGS(TRC_ARG("b", 22))) == sizeof whole - 1);
        CU_ASSERT(!memcmp(text, whole, size - 1) && !text[size - 1] && text[size] == '!');
    }
}

TRC_TEST(an_operation_is_its_name_and_its_type)
{
    char text[32];
    CU_ASSERT(trc_encode_op(text, sizeof text, "fc1", "MatMul") == 10);
    CU_ASSERT_STRING_EQUAL(text, "fc1:MatMul");
    CU_ASSERT(trc_encode_op_override(text, sizeof text, "fc1", "MatMul") == 18);
    CU_ASSERT_STRING_EQUAL(text, "#tf_op=fc1:MatMul#");
}
