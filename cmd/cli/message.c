#include "cmd/cli/message.h"

#include "cmd/cli/escape.h"
#include "format/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void trc_print_message(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    TRC_AUTO(trc_buffer_free) struct trc_buffer line = {};
    trc_append_terminal_text(&line, trc_text_of(message));
    if (line.failed)
        fputs("trc: out of memory\n", stderr);
    else
        fprintf(stderr, "trc: %.*s\n", (int)line.count, (const char *)line.items);
}

void trc_show_progress(uint64_t done, uint64_t total)
{
    static int64_t next_ms;
    static bool is_shown;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (!next_ms)
        next_ms = now_ms + 1000;
    if (done == total && is_shown) {
        fputs("\r         \r", stderr);
        is_shown = false;
    } else if (done < total && now_ms >= next_ms) {
        fprintf(stderr, "\rtrc: %2u%%", (unsigned)(done * 100 / total));
        is_shown = true;
        next_ms = now_ms + 100;
    }
}
