#include "format/glob.h"

#include "format/utf8.h"

#include <ctype.h>

#define SPECIAL "*?[\\"

enum {
    STRAY_BYTE = 0x110000 /* added to a byte that is not UTF-8, so that it equals no character */
};

static const struct {
    const char *spelling;
    int (*has)(int);
} classes[] = {
    {"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank},
    {"[:cntrl:]", iscntrl}, {"[:digit:]", isdigit}, {"[:graph:]", isgraph},
    {"[:lower:]", islower}, {"[:print:]", isprint}, {"[:punct:]", ispunct},
    {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit},
};

static void skip(struct trc_text *text, size_t size)
{
    text->bytes += size;
    text->size -= size;
}

static bool take_byte(struct trc_text *text, char byte)
{
    bool is_there = text->size && *text->bytes == byte;
    skip(text, is_there);
    return is_there;
}

/* The text must not be empty. */
static inline uint32_t take_character(struct trc_text *text)
{
    const uint8_t *at = (const uint8_t *)text->bytes;
    uint32_t character;
    size_t size = trc_utf8_decode(at, at + text->size, &character);
    skip(text, size ? size : 1);
    return size ? character : (uint32_t)STRAY_BYTE + *at;
}

static inline uint32_t take_escaped_character(struct trc_text *pattern)
{
    if (pattern->size > 1)
        take_byte(pattern, '\\');
    return take_character(pattern);
}

static bool starts_with(struct trc_text text, struct trc_text start)
{
    return text.size >= start.size &&
           trc_text_equal((struct trc_text){text.bytes, start.size}, start);
}

/* Takes a class, range or character from inside brackets, and says whether it has `character`. */
static bool take_member(struct trc_text *set, uint32_t character)
{
    for (size_t i = 0; *set->bytes == '[' && i < TRC_COUNT_OF(classes); i++) {
        if (starts_with(*set, trc_text_of(classes[i].spelling))) {
            skip(set, strlen(classes[i].spelling));
            return character < 0x80 && classes[i].has((int)character);
        }
    }
    uint32_t first = take_escaped_character(set), last = first;
    if (set->size > 1 && set->bytes[1] != ']' && take_byte(set, '-'))
        last = take_escaped_character(set);
    return first <= character && character <= last;
}

/* Takes what follows a `[`. False, with nothing taken, if the bracket never closes. */
static bool take_set(struct trc_text *pattern, uint32_t character, bool *accepts)
{
    struct trc_text set = *pattern;
    bool negated = take_byte(&set, '!') || take_byte(&set, '^'), found = false;
    while (set.size) {
        found |= take_member(&set, character);
        if (take_byte(&set, ']')) {
            *pattern = set;
            *accepts = found != negated;
            return true;
        }
    }
    return false;
}

/* Takes anything but a star, and says whether it accepts `character`. Once one bracket is found
 * unclosed, `unclosed` spares those after it the search. */
static bool take_element(struct trc_text *pattern, uint32_t character, const char **unclosed)
{
    if (take_byte(pattern, '?'))
        return true;
    if (!take_byte(pattern, '['))
        return take_escaped_character(pattern) == character;
    bool accepts;
    if (pattern->bytes < *unclosed && take_set(pattern, character, &accepts))
        return accepts;
    *unclosed = TRC_MIN(*unclosed, pattern->bytes);
    return character == '[';
}

/* Only the latest star is ever given more text: whatever an earlier one could take, it can. */
static bool matches_general(struct trc_text pattern, struct trc_text text)
{
    struct trc_text after_star = {}, untaken = {};
    const char *unclosed = pattern.bytes + pattern.size;
    while (text.size) {
        if (take_byte(&pattern, '*')) {
            after_star = pattern;
            untaken = text;
        } else if (!pattern.size || !take_element(&pattern, take_character(&text), &unclosed)) {
            if (!after_star.bytes)
                return false;
            take_character(&untaken);
            pattern = after_star;
            text = untaken;
        }
    }
    return strspn(pattern.bytes, "*") == pattern.size;
}

/* Bytes that are not UTF-8 could equal a part of a character, which a glob never matches. */
static bool is_utf8(struct trc_text text)
{
    while (text.size)
        if (take_character(&text) >= STRAY_BYTE)
            return false;
    return true;
}

struct trc_glob trc_glob_of(const char *pattern)
{
    static const enum trc_glob_shape by_stars[2][2] = {{TRC_GLOB_EXACT, TRC_GLOB_PREFIX},
                                                       {TRC_GLOB_SUFFIX, TRC_GLOB_INFIX}};
    const char *start = pattern + strspn(pattern, "*");
    struct trc_glob glob = {
        trc_text_of(pattern), {start, strcspn(start, SPECIAL)}, TRC_GLOB_GENERAL};
    const char *rest = start + glob.literal.size;
    if (!rest[strspn(rest, "*")] && is_utf8(glob.literal))
        glob.shape = by_stars[start != pattern][*rest == '*'];
    return glob;
}

bool trc_glob_matches(const struct trc_glob *glob, struct trc_text text)
{
    struct trc_text literal = glob->literal;
    switch (glob->shape) {
    case TRC_GLOB_EXACT:
        return trc_text_equal(text, literal);
    case TRC_GLOB_PREFIX:
        return starts_with(text, literal);
    case TRC_GLOB_SUFFIX:
        if (text.size > literal.size)
            skip(&text, text.size - literal.size);
        return trc_text_equal(text, literal);
    case TRC_GLOB_INFIX:
        return text.size && memmem(text.bytes, text.size, literal.bytes, literal.size);
    default:
        return matches_general(glob->pattern, text) || trc_text_equal(glob->pattern, text);
    }
}
