#include "cmd/import/json.h"

#include <ctype.h>

static struct trc_text fail(struct trc_json *json)
{
    json->failed = true;
    json->at = TRC_MIN(json->at, json->end);
    return (struct trc_text){"", 0};
}

/* Eight bytes at a time: a byte of `word ^ pattern` is zero where they agree. */
static const char *next_quote_or_backslash(const char *at)
{
    const uint64_t ones = 0x0101010101010101;
    for (;; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        uint64_t quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
        uint64_t found =
            (((quotes - ones) & ~quotes) | ((backslashes - ones) & ~backslashes)) & ones << 7;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
}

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
        return fail(json);
    while (at < end) {
        const char *letter = *at == '\\' && at[1] ? strchr(letters, at[1]) : NULL;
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

/* Leaves `json` after the closing quote, and returns whether there was a backslash. */
static inline bool pass_string(struct trc_json *json)
{
    bool has_escapes = false;
    const char *at = json->at + 1;
    for (; *(at = next_quote_or_backslash(at)) == '\\'; at += 2)
        has_escapes = true;
    json->at = at + 1;
    if (at >= json->end)
        fail(json);
    return has_escapes;
}

static inline struct trc_text read_string(struct trc_json *json)
{
    const char *start = json->at + 1;
    bool has_escapes = pass_string(json);
    if (json->failed)
        return fail(json);
    return has_escapes ? unescape(json, start, json->at - 1)
                       : (struct trc_text){start, (size_t)(json->at - 1 - start)};
}

static bool is_in_a_word(char byte)
{
    return (unsigned)(byte - '0') < 10 || byte == '.' || byte == '-' || byte == '+' ||
           (unsigned)((byte | 32) - 'a') < 26;
}

struct trc_text trc_json_scalar(struct trc_json *json)
{
    if (trc_json_peek(json) == '"')
        return read_string(json);
    const char *start = json->at;
    while (is_in_a_word(*json->at))
        json->at++;
    return json->at > start && json->at < json->end
               ? (struct trc_text){start, (size_t)(json->at - start)}
               : fail(json);
}

void trc_json_enter(struct trc_json *json)
{
    if (trc_json_peek(json) == '{')
        json->at++;
    else
        fail(json);
}

static char peek_past_commas(struct trc_json *json)
{
    while (trc_json_peek(json) == ',')
        json->at++;
    return *json->at;
}

bool trc_json_next_key(struct trc_json *json, struct trc_text *key)
{
    if (json->failed)
        return false;
    char next = peek_past_commas(json);
    if (next == '}') {
        json->at++;
        return false;
    }
    *key = next == '"' ? read_string(json) : fail(json);
    if (json->failed || trc_json_peek(json) != ':')
        return fail(json), false;
    json->at++;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
struct trc_text trc_json_skip(struct trc_json *json, unsigned depth)
{
    char first = trc_json_peek(json);
    const char *start = json->at;
    if (depth > TRC_MAX_JSON_DEPTH) {
        json->is_too_deep = true;
        fail(json);
    } else if (first == '{') {
        json->at++;
        for (struct trc_text key; trc_json_next_key(json, &key);)
            trc_json_skip(json, depth + 1);
    } else if (first == '[') {
        for (json->at++; !json->failed && peek_past_commas(json) != ']';)
            trc_json_skip(json, depth + 1);
        json->at += !json->failed;
    } else if (first == '"') {
        pass_string(json);
    } else {
        trc_json_scalar(json);
    }
    return json->failed ? fail(json) : (struct trc_text){start, (size_t)(json->at - start)};
}

static bool read_integer(struct trc_text spelling, struct trc_value *value)
{
    bool is_negative = spelling.size && *spelling.bytes == '-';
    uint64_t magnitude = 0;
    for (size_t i = is_negative; i < spelling.size; i++)
        if (!isdigit((unsigned char)spelling.bytes[i]) ||
            __builtin_mul_overflow(magnitude, 10, &magnitude) ||
            __builtin_add_overflow(magnitude, (unsigned)(spelling.bytes[i] - '0'), &magnitude))
            return false;
    *value = (struct trc_value){.type = is_negative || magnitude <= INT64_MAX ? TRC_TYPE_SIGNED
                                                                              : TRC_TYPE_UNSIGNED,
                                .bits = is_negative ? -magnitude : magnitude};
    return spelling.size > is_negative && (!is_negative || magnitude <= (uint64_t)INT64_MAX + 1);
}

struct trc_value trc_json_value_of(struct trc_text spelling)
{
    struct trc_value value;
    if (read_integer(spelling, &value))
        return value;
    bool is_true = trc_text_equal(spelling, trc_text_of("true"));
    if (is_true || trc_text_equal(spelling, trc_text_of("false")))
        return (struct trc_value){.type = TRC_TYPE_BOOL, .bits = is_true};
    char digits[512], *end; /* %f prints a double in up to 317 bytes; anything longer is text */
    size_t size = spelling.size < sizeof digits ? spelling.size : 0;
    memcpy(digits, spelling.bytes, size);
    digits[size] = '\0';
    double real = strtod(digits, &end);
    /* An integer too long for 64 bits stays text, since a double would change it. */
    if (size && end == digits + size && digits[strspn(digits, "-0123456789")])
        return (struct trc_value){.type = TRC_TYPE_DOUBLE, .real = real};
    return (struct trc_value){
        .type = TRC_TYPE_STRING, .size = (uint32_t)spelling.size, .text = spelling.bytes};
}
