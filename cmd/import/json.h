/* A tokenizer for JSON as tracers write it: numbers keep their exact text, and NaN, raw control
 * characters, invalid UTF-8 and stray commas all pass. A failure sticks, so a caller reads freely
 * and checks once. What runs for every token is inline. */
#ifndef TRC_CMD_IMPORT_JSON_H
#define TRC_CMD_IMPORT_JSON_H

#include "format/arena.h"
#include "format/model.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define TRC_JSON_INLINE static inline __attribute__((always_inline))

enum {
    TRC_MAX_JSON_DEPTH = 256,
    TRC_JSON_PADDING = 32, /* quotes that must follow the text, and end every loop */
};

/* Having failed at or past `end` means that more text may help. */
struct trc_json {
    const char *at;
    const char *end;
    bool failed;
    bool is_too_deep;
    struct trc_arena *unescaped;
};

/* Passes any value that stands inside `depth` others, and returns its spelling. */
struct trc_text trc_json_skip(struct trc_json *json, unsigned depth);

/* What a spelling stands for: an integer if 64 bits hold it, a double, a bool, or else text. */
struct trc_value trc_json_value_of(struct trc_text spelling);

/* Whether strict JSON allows the spelling as a number. */
bool trc_json_is_number(struct trc_text spelling);

/* Whether text could be the spelling of what no other type holds: an array, an object, null, or a
 * number that is too big. */
bool trc_json_stands_for_itself(struct trc_text text);

/* Reads a string that has a backslash or no end. */
struct trc_text trc_json_odd_string(struct trc_json *json);

TRC_JSON_INLINE struct trc_text trc_json_fail(struct trc_json *json)
{
    json->failed = true;
    json->at = TRC_MIN(json->at, json->end);
    return (struct trc_text){"", 0};
}

/* Skips white space, and returns the next byte without taking it. */
TRC_JSON_INLINE char trc_json_peek(struct trc_json *json)
{
    const char *at = json->at;
    if (__builtin_expect((unsigned char)*at > ' ', 1))
        return *at;
    while ((unsigned char)(*at - 1) < ' ')
        at++;
    json->at = at;
    return *at;
}

TRC_JSON_INLINE char trc_json_peek_past_commas(struct trc_json *json)
{
    char next;
    while ((next = trc_json_peek(json)) == ',')
        json->at++;
    return next;
}

TRC_JSON_INLINE const char *trc_json_next_quote_or_backslash(const char *at)
{
#ifdef __SSE2__
    for (;; at += 16) {
        __m128i bytes = _mm_loadu_si128((const void *)at);
        int found = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) |
                                      _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#else
    /* A byte of `word ^ pattern` is zero where they agree. */
    for (const uint64_t ones = 0x0101010101010101;; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        uint64_t quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
        uint64_t found =
            (((quotes - ones) & ~quotes) | ((backslashes - ones) & ~backslashes)) & ones << 7;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
#endif
}

TRC_JSON_INLINE struct trc_text trc_json_string(struct trc_json *json)
{
    const char *start = json->at + 1, *stop = trc_json_next_quote_or_backslash(start);
    if (__builtin_expect(*stop == '\\' || stop >= json->end, 0))
        return trc_json_odd_string(json);
    json->at = stop + 1;
    return (struct trc_text){start, (size_t)(stop - start)};
}

TRC_JSON_INLINE struct trc_text trc_json_word(struct trc_json *json)
{
    static const bool is_in_a_word[256] = {['0' ... '9'] = true, ['a' ... 'z'] = true,
                                           ['A' ... 'Z'] = true, ['.'] = true,
                                           ['-'] = true,         ['+'] = true};
    const char *start = json->at, *at = start;
    while (is_in_a_word[(unsigned char)*at])
        at++;
    json->at = at;
    return at > start && at < json->end ? (struct trc_text){start, (size_t)(at - start)}
                                        : trc_json_fail(json);
}

/* Takes the `{` that starts an object. */
TRC_JSON_INLINE void trc_json_enter(struct trc_json *json)
{
    if (trc_json_peek(json) == '{')
        json->at++;
    else
        trc_json_fail(json);
}

/* Gives the object's next key, and stops at its value. False at the object's end or on a failure.
 */
TRC_JSON_INLINE bool trc_json_next_key(struct trc_json *json, struct trc_text *key)
{
    if (json->failed)
        return false;
    char next = trc_json_peek_past_commas(json);
    if (next == '}') {
        json->at++;
        return false;
    }
    *key = next == '"' ? trc_json_string(json) : trc_json_fail(json);
    if (json->failed || trc_json_peek(json) != ':')
        return trc_json_fail(json), false;
    json->at++;
    return true;
}

#endif
