#include "cmd/cli/escape.h"

#include "cmd/cli/numbers.h"
#include "format/utf8.h"

#include <math.h>

/* How one destination spells what it can't take as it is. */
struct dialect {
    const char *invalid_byte;      /* stands before the byte's two hex digits */
    const char *control;           /* likewise for an ASCII control; NULL leaves those alone */
    const char *spellings[0x80];   /* of single ASCII characters */
    bool escapes_unicode_controls; /* as \uNNNN */
};

#define WHITESPACE ['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t"
#define QUOTING ['"'] = "\\\"", ['\\'] = "\\\\"

static const struct dialect json = {"\\\\x", "\\u00", {WHITESPACE, QUOTING}, true};
static const struct dialect csv = {"\\x", NULL, {['"'] = "\"\"", [0] = "\\x00"}, false};
static const struct dialect valid = {"\\x", NULL, {0}, false};
static const struct dialect terminal = {"\\x", "\\x", {WHITESPACE}, true};
static const struct dialect quoted_terminal = {"\\x", "\\x", {WHITESPACE, QUOTING}, true};
static const struct dialect folded = {"\\x", "\\x", {WHITESPACE, [';'] = "\\x3b"}, true};
static const struct dialect xml = {
    "\\x", "\\x", {WHITESPACE, ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"}, true};

/* Markdown goes on inside an element, and in a table a bar ends the cell even there. */
static const struct dialect markdown = {"\\x",
                                        "\\x",
                                        {WHITESPACE, ['&'] = "&amp;", ['<'] = "&lt;",
                                         ['>'] = "&gt;", ['|'] = "&#124;", ['`'] = "&#96;",
                                         ['*'] = "&#42;", ['_'] = "&#95;", ['['] = "&#91;",
                                         ['\\'] = "&#92;", ['~'] = "&#126;", ['$'] = "&#36;"},
                                        true};

/* C1 controls, line and paragraph separators, the marks of bidirectional text, and the two
 * noncharacters that XML forbids. */
static bool is_unicode_control(uint32_t character)
{
    static const uint32_t ranges[][2] = {
        {0x80, 0x9f},     {0x61c, 0x61c},   {0x200e, 0x200f},
        {0x2028, 0x202e}, {0x2066, 0x2069}, {0xfffe, 0xffff},
    };
    for (size_t i = 0; i < TRC_COUNT_OF(ranges); i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

static void append_hex(struct trc_buffer *buffer, const char *prefix, uint32_t number, int digits)
{
    trc_buffer_append_string(buffer, prefix);
    while (digits--)
        trc_buffer_append(buffer, &"0123456789abcdef"[number >> 4 * digits & 15], 1);
}

/* Returns how many bytes it took. */
static size_t append_character(struct trc_buffer *buffer, const uint8_t *at, const uint8_t *end,
                               const struct dialect *dialect)
{
    uint32_t character;
    size_t size = trc_utf8_decode(at, end, &character);
    if (!size)
        append_hex(buffer, dialect->invalid_byte, *at, 2);
    else if (size == 1 && dialect->spellings[character])
        trc_buffer_append_string(buffer, dialect->spellings[character]);
    else if (dialect->control && (character < ' ' || character == 0x7f))
        append_hex(buffer, dialect->control, character, 2);
    else if (dialect->escapes_unicode_controls && is_unicode_control(character))
        append_hex(buffer, "\\u", character, 4);
    else
        trc_buffer_append(buffer, at, size);
    return size ? size : 1;
}

static void append_escaped(struct trc_buffer *buffer, struct trc_text text,
                           const struct dialect *dialect)
{
    if (!text.size)
        return;
    const uint8_t *at = (const uint8_t *)text.bytes, *end = at + text.size;
    while (at < end) {
        const uint8_t *plain = at;
        while (at < end && *at >= ' ' && *at < 0x7f && !dialect->spellings[*at])
            at++;
        trc_buffer_append(buffer, plain, (size_t)(at - plain));
        if (at < end)
            at += append_character(buffer, at, end, dialect);
    }
}

static void append_quoted(struct trc_buffer *buffer, struct trc_text text,
                          const struct dialect *dialect)
{
    trc_buffer_append_string(buffer, "\"");
    append_escaped(buffer, text, dialect);
    trc_buffer_append_string(buffer, "\"");
}

void trc_append_json_string(struct trc_buffer *buffer, struct trc_text text)
{
    append_quoted(buffer, text, &json);
}

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

void trc_append_csv_field(struct trc_buffer *buffer, struct trc_text text)
{
    const char *quote = "";
    for (size_t i = 0; i < text.size && !*quote; i++)
        if (is_one_of(text.bytes[i], ",\"\r\n"))
            quote = "\"";
    trc_buffer_append_string(buffer, quote);
    if (text.size && is_one_of(text.bytes[0], "=+-@\t\r"))
        trc_buffer_append_string(buffer, "'");
    append_escaped(buffer, text, &csv);
    trc_buffer_append_string(buffer, quote);
}

void trc_append_valid_text(struct trc_buffer *buffer, struct trc_text text)
{
    append_escaped(buffer, text, &valid);
}

void trc_append_terminal_text(struct trc_buffer *buffer, struct trc_text text)
{
    append_escaped(buffer, text, &terminal);
}

void trc_append_folded_name(struct trc_buffer *buffer, struct trc_text text)
{
    append_escaped(buffer, text, &folded);
}

void trc_append_xml_text(struct trc_buffer *buffer, struct trc_text text)
{
    append_escaped(buffer, text, &xml);
}

void trc_append_markdown_code(struct trc_buffer *buffer, struct trc_text text)
{
    trc_buffer_append_string(buffer, "<code>");
    append_escaped(buffer, text, &markdown);
    trc_buffer_append_string(buffer, "</code>");
}

void trc_append_cut_text(struct trc_buffer *buffer, struct trc_text text, size_t most,
                         void (*append)(struct trc_buffer *buffer, struct trc_text text))
{
    size_t size = TRC_MIN(text.size, most);
    while (size && size < text.size && size + 3 > most && (text.bytes[size] & 0xc0) == 0x80)
        size--;
    append(buffer, (struct trc_text){text.bytes, size});
    if (size < text.size)
        trc_buffer_append_string(buffer, "...");
}

static void append_value(struct trc_buffer *buffer, const struct trc_value *value,
                         const struct dialect *dialect)
{
    switch (value->type) {
    case TRC_TYPE_SIGNED:
        trc_append_signed(buffer, value->integer);
        break;
    case TRC_TYPE_UNSIGNED:
    case TRC_TYPE_ENTITY:
        trc_append_unsigned(buffer, value->bits);
        break;
    case TRC_TYPE_DOUBLE:
        trc_append_double(buffer, value->real);
        break;
    case TRC_TYPE_BOOL:
        trc_buffer_append_string(buffer, value->bits ? "true" : "false");
        break;
    case TRC_TYPE_STRING:
        append_quoted(buffer, trc_value_text(value), dialect);
        break;
    }
}

void trc_append_json_double(struct trc_buffer *buffer, double number)
{
    bool is_quoted = !isfinite(number);
    if (is_quoted)
        trc_buffer_append_string(buffer, "\"");
    trc_append_double(buffer, number);
    if (is_quoted)
        trc_buffer_append_string(buffer, "\"");
}

void trc_append_json_value(struct trc_buffer *buffer, const struct trc_value *value)
{
    if (value->type == TRC_TYPE_DOUBLE)
        trc_append_json_double(buffer, value->real);
    else
        append_value(buffer, value, &json);
}

void trc_append_terminal_value(struct trc_buffer *buffer, const struct trc_value *value)
{
    append_value(buffer, value, &quoted_terminal);
}
