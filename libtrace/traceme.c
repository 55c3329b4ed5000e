#include "libtrace/traceme.h"

#include <float.h>
#include <stdckdint.h>

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static struct trc_text trimmed(struct trc_text text)
{
    while (text.size && is_space(text.bytes[text.size - 1]))
        text.size--;
    while (text.size && is_space(*text.bytes))
        text.bytes++, text.size--;
    return text;
}

/* Takes `size` bytes, and the separator after them if there is one. */
static struct trc_text take(struct trc_text *text, size_t size)
{
    struct trc_text taken = {text->bytes, size};
    size_t skipped = TRC_MIN(size + 1, text->size);
    *text = (struct trc_text){text->bytes + skipped, text->size - skipped};
    return taken;
}

static struct trc_text take_until(struct trc_text *text, char separator)
{
    const char *found = memchr(text->bytes, separator, text->size);
    return take(text, found ? (size_t)(found - text->bytes) : text->size);
}

/* Any bracket closes any other, so that a half-open range such as [0,8) is one value. */
static struct trc_text take_item(struct trc_text *text)
{
    size_t size = 0, depth = 0;
    for (char quote = 0; size < text->size; size++) {
        char byte = text->bytes[size];
        if (quote) {
            if (byte == quote)
                quote = 0;
        } else if (byte == '"' || byte == '\'') {
            quote = byte;
        } else if (byte == '(' || byte == '[' || byte == '{') {
            depth++;
        } else if (byte == ')' || byte == ']' || byte == '}') {
            depth -= depth > 0;
        } else if (byte == ',' && !depth) {
            break;
        }
    }
    return take(text, size);
}

/* Adds the digits to the right of `number`. False for none, for other bytes, and on overflow. */
static bool append_digits(struct trc_text digits, uint64_t *number)
{
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = (unsigned)(digits.bytes[i] - '0');
        if (digit > 9 || ckd_mul(number, *number, 10) || ckd_add(number, *number, digit))
            return false;
    }
    return digits.size > 0;
}

static bool read_integer(bool is_negative, uint64_t magnitude, struct trc_arg *value)
{
    if (is_negative && (!magnitude || magnitude - 1 > INT64_MAX))
        return false;
    value->type = is_negative || magnitude <= INT64_MAX ? TRC_SIGNED_ : TRC_UNSIGNED_;
    value->bits = is_negative ? -magnitude : magnitude;
    return true;
}

/* A double keeps any DBL_DIG digits, and is printed with the fewest decimals, but at least one. */
static bool read_double(bool is_negative, uint64_t digits, struct trc_text decimals,
                        struct trc_arg *value)
{
    if (decimals.size > DBL_DIG || !append_digits(decimals, &digits) || (double)digits >= 1e15 ||
        (decimals.size > 1 && digits % 10 == 0))
        return false;
    double scale = is_negative ? -1 : 1;
    for (size_t i = 0; i < decimals.size; i++)
        scale *= 10;
    /* Both sides are exact, so the quotient is the double nearest to the text. */
    value->bits = trc_double_((double)digits / scale).bits;
    value->type = TRC_DOUBLE_;
    return true;
}

bool trc_traceme_read_number(struct trc_text text, struct trc_arg *value)
{
    bool is_negative = text.size && *text.bytes == '-';
    struct trc_text rest = {text.bytes + is_negative, text.size - is_negative};
    struct trc_text whole = take_until(&rest, '.');
    uint64_t number = 0;
    if (!append_digits(whole, &number) || (whole.size > 1 && *whole.bytes == '0'))
        return false;
    return whole.size + is_negative == text.size ? read_integer(is_negative, number, value)
                                                 : read_double(is_negative, number, rest, value);
}

struct trc_text trc_traceme_open(struct trc_traceme *reader, struct trc_text text)
{
    struct trc_text name = take_until(&text, '#');
    reader->rest = take_until(&text, '#');
    return trimmed(name);
}

bool trc_traceme_next(struct trc_traceme *reader, struct trc_text *key, struct trc_arg *value)
{
    while (reader->rest.size) {
        struct trc_text item = take_item(&reader->rest);
        *key = trimmed(take_until(&item, '='));
        struct trc_text text = trimmed(item);
        if (!key->size || !text.size)
            continue;
        value->text = text.bytes;
        if (!trc_traceme_read_number(text, value)) {
            value->type = TRC_STRING_;
            value->bits = text.size;
        }
        return true;
    }
    return false;
}
