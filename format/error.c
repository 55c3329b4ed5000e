#include "format/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(struct trc_error *error, const char *text)
{
    size_t used = strlen(error->message);
    size_t size = strnlen(text, sizeof error->message - 1 - used);
    memcpy(error->message + used, text, size);
    error->message[used + size] = '\0';
}

void trc_error_set(struct trc_error *error, int number, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->number = number;
    if (number) {
        append(error, ": ");
        append(error, strerror(number));
    }
}

void trc_error_prefix(struct trc_error *error, const char *format, ...)
{
    struct trc_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append(error, cause.message);
}

void trc_error_set_out_of_memory(struct trc_error *error)
{
    *error = (struct trc_error){ENOMEM, "out of memory"};
}
