#include "cmd/import/json.h"

#include <math.h>
#include <stdckdint.h>

/* Returns the four hex digits of a \u escape at `at`, or -1. */
static long read_code_unit(const char *at, const char *end)
{
    char digits[5] = "";
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static char *put_utf8(char *to, long code)
{
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(tail ? 0xff80 >> tail | code >> 6 * tail : code);
    while (tail--)
        *to++ = (char)(0x80 | (code >> 6 * tail & 0x3f));
    return to;
}

/* A backslash that starts no escape stays, as in a Windows path that was written as it is. */
static struct trc_text unescape(struct trc_json *json, const char *at, const char *end)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    char *start = trc_arena_allocate(json->unescaped, (size_t)(end - at)), *to = start;
    if (!start)
        return trc_json_fail(json);
    while (at < end) {
        if (*at != '\\') {
            size_t size = (size_t)(trc_json_next_quote_or_backslash(at) - at);
            to = mempcpy(to, at, size);
            at += size;
            continue;
        }
        const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
        long code = read_code_unit(at, end),
             low = code >> 10 == 0x36 ? read_code_unit(at + 6, end) : -1;
        if (low >> 10 == 0x37) {
            to = put_utf8(to, 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)));
            at += 12;
        } else if (code >= 0) {
            to = put_utf8(to, code);
            at += 6;
        } else {
            *to++ = *(letter ? meanings + (letter - letters) : at);
            at += letter ? 2 : 1;
        }
    }
    return (struct trc_text){start, (size_t)(to - start)};
}

/* Leaves `json` after the closing quote. */
static inline void pass_string(struct trc_json *json)
{
    const char *at = json->at + 1;
    while (*(at = trc_json_next_quote_or_backslash(at)) == '\\')
        at += 2;
    json->at = at + 1;
    if (at >= json->end)
        trc_json_fail(json);
}

struct trc_text trc_json_odd_string(struct trc_json *json)
{
    const char *start = json->at + 1;
    pass_string(json);
    return json->failed ? trc_json_fail(json) : unescape(json, start, json->at - 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
struct trc_text trc_json_skip(struct trc_json *json, unsigned depth)
{
    char first = trc_json_peek(json);
    const char *start = json->at;
    if (depth > TRC_MAX_JSON_DEPTH) {
        json->is_too_deep = true;
        trc_json_fail(json);
    } else if (first == '{') {
        json->at++;
        for (struct trc_text key; trc_json_next_key(json, &key);)
            trc_json_skip(json, depth + 1);
    } else if (first == '[') {
        for (json->at++; !json->failed && trc_json_peek_past_commas(json) != ']';)
            trc_json_skip(json, depth + 1);
        json->at += !json->failed;
    } else if (first == '"') {
        pass_string(json);
    } else {
        trc_json_word(json);
    }
    return json->failed ? trc_json_fail(json)
                        : (struct trc_text){start, (size_t)(json->at - start)};
}

static inline bool is_digit(char byte)
{
    return (unsigned char)(byte - '0') < 10;
}

/* Reads an integer that fits, or a decimal short enough for one division to round it right. */
static bool read_plain_number(struct trc_text spelling, enum trc_type *type, uint64_t *bits)
{
    const char *at = spelling.bytes, *end = at + spelling.size;
    bool is_negative = *at == '-';
    uint64_t magnitude = 0;
    const char *first = at += is_negative;
    for (; at < end && is_digit(*at); at++)
        if (ckd_mul(&magnitude, magnitude, 10) ||
            ckd_add(&magnitude, magnitude, (unsigned)(*at - '0')))
            return false;
    if (at == end) {
        *type = is_negative || magnitude <= INT64_MAX ? TRC_TYPE_SIGNED : TRC_TYPE_UNSIGNED;
        *bits = is_negative ? -magnitude : magnitude;
        return at > first && (!is_negative || magnitude <= (uint64_t)INT64_MAX + 1);
    }
    if (at == first || *at != '.' || end - first > 16)
        return false;
    uint64_t scale = 1;
    for (at++; at < end && is_digit(*at); at++, scale *= 10)
        magnitude = magnitude * 10 + (unsigned)(*at - '0');
    double real = (is_negative ? -(double)magnitude : (double)magnitude) / (double)scale;
    *type = TRC_TYPE_DOUBLE;
    memcpy(bits, &real, sizeof real);
    return at == end;
}

static bool read_any_double(struct trc_text spelling, double *real)
{
    char digits[512], *end; /* %f prints a double in up to 317 bytes; anything longer is text */
    if (spelling.size >= sizeof digits)
        return false;
    memcpy(digits, spelling.bytes, spelling.size);
    digits[spelling.size] = '\0';
    *real = strtod(digits, &end);
    /* A double would change an integer too long for 64 bits, and a number past its own range. */
    return end == digits + spelling.size && digits[strspn(digits, "-0123456789")] &&
           !(isinf(*real) && is_digit(end[-1]));
}

struct trc_value trc_json_value_of(struct trc_text spelling)
{
    enum trc_type type;
    uint64_t bits;
    if (spelling.size && read_plain_number(spelling, &type, &bits))
        return (struct trc_value){.type = type, .bits = bits};
    bool is_true = trc_text_equal(spelling, trc_text_of("true"));
    if (is_true || trc_text_equal(spelling, trc_text_of("false")))
        return (struct trc_value){.type = TRC_TYPE_BOOL, .bits = is_true};
    double real;
    if (spelling.size && read_any_double(spelling, &real))
        return (struct trc_value){.type = TRC_TYPE_DOUBLE, .real = real};
    return (struct trc_value){
        .type = TRC_TYPE_STRING, .size = (uint32_t)spelling.size, .text = spelling.bytes};
}

/* Takes a byte if it is one of the two. */
static bool take(struct trc_text *text, char one, char other)
{
    if (!text->size || (*text->bytes != one && *text->bytes != other))
        return false;
    *text = (struct trc_text){text->bytes + 1, text->size - 1};
    return true;
}

static bool take_digits(struct trc_text *text)
{
    size_t size = text->size;
    for (; text->size && is_digit(*text->bytes); text->size--)
        text->bytes++;
    return text->size < size;
}

bool trc_json_is_number(struct trc_text spelling)
{
    take(&spelling, '-', '-');
    if ((!take(&spelling, '0', '0') && !take_digits(&spelling)) ||
        (take(&spelling, '.', '.') && !take_digits(&spelling)))
        return false;
    if (!take(&spelling, 'e', 'E'))
        return !spelling.size;
    take(&spelling, '+', '-');
    return take_digits(&spelling) && !spelling.size;
}

bool trc_json_stands_for_itself(struct trc_text text)
{
    if (text.size < 2)
        return false;
    char first = *text.bytes, last = text.bytes[text.size - 1];
    if (first == '[' || first == '{')
        return last == (first == '[' ? ']' : '}');
    if (first == 'n')
        return trc_text_equal(text, trc_text_of("null"));
    return is_digit(last) && trc_json_is_number(text) &&
           trc_json_value_of(text).type == TRC_TYPE_STRING;
}
