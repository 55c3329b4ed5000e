/* Builds names with metadata, which traceme.c reads. */
#include "libtrace/traceme.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>

enum {
    NUMBER_ROOM = 48
};

/* As with snprintf(), `length` goes on growing when `bytes` is full. */
struct output {
    char *bytes;
    size_t size;
    size_t length;
};

static void put_text(struct output *output, struct trc_text text)
{
    if (output->length < output->size && text.size)
        memmove(output->bytes + output->length, text.bytes,
                TRC_MIN(text.size, output->size - output->length));
    output->length += text.size;
}

static void put(struct output *output, const char *string)
{
    if (string)
        put_text(output, trc_text_of(string));
}

static size_t finish(const struct output *output)
{
    if (output->size)
        output->bytes[TRC_MIN(output->length, output->size - 1)] = '\0';
    return output->length;
}

/* Prefers the form that a name's reader takes as a number. */
static void print_double(char text[NUMBER_ROOM], uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    for (int decimals = 1; decimals <= DBL_DIG; decimals++) {
        struct trc_arg read;
        snprintf(text, NUMBER_ROOM, "%.*f", decimals, number);
        if (trc_traceme_read_number(trc_text_of(text), &read) && read.type == TRC_DOUBLE_ &&
            read.bits == bits)
            return;
    }
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, NUMBER_ROOM, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            return;
    }
}

/* The program's locale may write the point as a comma, which would split the item. */
static void print_double_with_point(char text[NUMBER_ROOM], uint64_t bits)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t previous = uselocale(plain);
    print_double(text, bits);
    uselocale(previous);
    if (plain)
        freelocale(plain);
}

static void put_value(struct output *output, const struct trc_arg *arg)
{
    char number[NUMBER_ROOM] = "";
    if (arg->type == TRC_STRING_ && arg->bits != TRC_UNTIL_NUL_)
        put_text(output, (struct trc_text){arg->text, arg->bits});
    else if (arg->type == TRC_STRING_)
        put(output, arg->text);
    else if (arg->type == TRC_BOOL_)
        put(output, arg->bits ? "true" : "false");
    else if (arg->type == TRC_DOUBLE_)
        print_double_with_point(number, arg->bits);
    else if (arg->type == TRC_SIGNED_)
        snprintf(number, sizeof number, "%" PRId64, (int64_t)arg->bits);
    else
        snprintf(number, sizeof number, "%" PRIu64, arg->bits);
    put(output, number);
}

/* `name` is what the output holds so far, and new items go after any that it has. */
static size_t finish_with_items(struct output *output, struct trc_text name,
                                const struct trc_arg *args, size_t count)
{
    if (!count)
        return finish(output);
    const char *separator = "#";
    if (trc_traceme_has_metadata(name)) {
        struct trc_traceme reader;
        trc_traceme_open(&reader, name);
        output->length = (size_t)(reader.rest.bytes - name.bytes) + reader.rest.size;
        separator = reader.rest.size ? "," : "";
    }
    for (size_t i = 0; i < count; i++, separator = ",") {
        put(output, separator);
        put(output, args[i].key);
        put(output, "=");
        put_value(output, &args[i]);
    }
    put(output, "#");
    return finish(output);
}

size_t trc_encode(char *out, size_t size, const char *name, const struct trc_arg *args,
                  size_t count)
{
    struct output output = {out, size, 0};
    struct trc_text text = trc_text_of(name ? name : "");
    put_text(&output, text);
    return finish_with_items(&output, text, args, count);
}

size_t trc_encode_append(char *text, size_t size, const struct trc_arg *args, size_t count)
{
    struct output output = {text, size, size ? strnlen(text, size) : 0};
    return finish_with_items(&output, (struct trc_text){text, output.length}, args, count);
}

static size_t encode_op(struct output output, const char *prefix, const char *name,
                        const char *type, const char *suffix)
{
    const char *parts[] = {prefix, name, ":", type, suffix};
    for (size_t i = 0; i < TRC_COUNT_OF(parts); i++)
        put(&output, parts[i]);
    return finish(&output);
}

size_t trc_encode_op(char *out, size_t size, const char *name, const char *type)
{
    return encode_op((struct output){out, size, 0}, "", name, type, "");
}

size_t trc_encode_op_override(char *out, size_t size, const char *name, const char *type)
{
    return encode_op((struct output){out, size, 0}, "#tf_op=", name, type, "#");
}
