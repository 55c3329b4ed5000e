#include "cmd/cli/escape.h"
#include "format/error.h"
#include "tests/unit/unit.h"

#include <math.h>

#define GIVES(append, argument, expected)                                                          \
    do {                                                                                           \
        TRC_AUTO(trc_buffer_free) struct trc_buffer buffer = {};                                   \
        append(&buffer, argument);                                                                 \
        trc_buffer_append(&buffer, "", 1);                                                         \
        CU_ASSERT_STRING_EQUAL((char *)buffer.items, expected);                                    \
    } while (0)

#define BYTES(literal) ((struct trc_text){literal, sizeof(literal) - 1})
#define VALUE(kind, ...) (&(struct trc_value){.type = TRC_TYPE_##kind, __VA_ARGS__})

TRC_TEST(json_escapes_quotes_and_controls_and_keeps_other_characters)
{
    GIVES(trc_append_json_string, BYTES("a\"\\\n\0\x1f"), "\"a\\\"\\\\\\n\\u0000\\u001f\"");
    GIVES(trc_append_json_string, BYTES("é世😀"), "\"é世😀\"");
    GIVES(trc_append_json_string, (struct trc_text){}, "\"\"");
}

TRC_TEST(json_shows_each_byte_that_is_not_utf8)
{
    GIVES(trc_append_json_string, BYTES("\xff\x80"), "\"\\\\xff\\\\x80\"");
    GIVES(trc_append_json_string, BYTES("\xe4\xb8"), "\"\\\\xe4\\\\xb8\"");
}

TRC_TEST(overlong_forms_surrogates_and_numbers_past_unicode_are_not_utf8)
{
    GIVES(trc_append_terminal_text, BYTES("\xc0\xaf"), "\\xc0\\xaf");
    GIVES(trc_append_terminal_text, BYTES("\xe0\x9f\xbf"), "\\xe0\\x9f\\xbf");
    GIVES(trc_append_terminal_text, BYTES("\xed\xa0\x80"), "\\xed\\xa0\\x80");
    GIVES(trc_append_terminal_text, BYTES("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80");
}

TRC_TEST(text_cannot_control_the_terminal)
{
    GIVES(trc_append_terminal_text, BYTES("\033[2J\r\x7f"), "\\x1b[2J\\r\\x7f");
    GIVES(trc_append_terminal_text, BYTES("\xc2\x9b"), "\\u009b");
    static const char right_to_left_override[] = {'\xe2', '\x80', '\xae', 0};
    GIVES(trc_append_terminal_text, trc_text_of(right_to_left_override), "\\u202e");
}

TRC_TEST(csv_fields_are_quoted_only_where_they_must_be)
{
    GIVES(trc_append_csv_field, BYTES("a b"), "a b");
    GIVES(trc_append_csv_field, BYTES("a,b"), "\"a,b\"");
    GIVES(trc_append_csv_field, BYTES("a\"b\n"), "\"a\"\"b\n\"");
}

TRC_TEST(a_formula_in_csv_stays_text)
{
    GIVES(trc_append_csv_field, BYTES("=1+1"), "'=1+1");
    GIVES(trc_append_csv_field, BYTES("@SUM(1,2)"), "\"'@SUM(1,2)\"");
}

TRC_TEST(values_keep_their_type)
{
    GIVES(trc_append_json_value, VALUE(SIGNED, .integer = -1), "-1");
    GIVES(trc_append_json_value, VALUE(UNSIGNED, .bits = UINT64_MAX), "18446744073709551615");
    GIVES(trc_append_json_value, VALUE(DOUBLE, .real = 7), "7.0");
    GIVES(trc_append_json_value, VALUE(BOOL, .bits = 1), "true");
    GIVES(trc_append_terminal_value, VALUE(STRING, .text = "7\"x", .size = 2), "\"7\\\"\"");
}

TRC_TEST(numbers_that_json_lacks_become_strings)
{
    GIVES(trc_append_json_value, VALUE(DOUBLE, .real = NAN), "\"NaN\"");
    GIVES(trc_append_json_value, VALUE(DOUBLE, .real = -INFINITY), "\"-Infinity\"");
}
