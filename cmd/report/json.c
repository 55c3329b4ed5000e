#include "cmd/report/json.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "format/error.h"

#include <math.h>

/* From here on, valueText() shows every digit before the point. */
constexpr double LEAST_SHOWN_WHOLE = 1000;

void trc_page_raw(struct trc_buffer *out, const char *key, const char *json)
{
    if (out->count && *trc_array_last(out) != '[' && *trc_array_last(out) != '{')
        trc_buffer_append_string(out, ",");
    if (key) {
        trc_buffer_append_string(out, "\"");
        trc_buffer_append_string(out, key);
        trc_buffer_append_string(out, "\":");
    }
    trc_buffer_append_string(out, json);
}

void trc_page_whole(struct trc_buffer *out, const char *key, __int128 number)
{
    trc_page_raw(out, key, number < 0 ? "-" : "");
    trc_append_wide(out, (unsigned __int128)(number < 0 ? -number : number));
}

void trc_page_real(struct trc_buffer *out, const char *key, double number)
{
    trc_page_raw(out, key, isfinite(number) ? "" : "null");
    if (!isfinite(number))
        return;
    if (fabs(number) >= LEAST_SHOWN_WHOLE)
        trc_buffer_printf(out, "%.15g", round(number));
    else
        trc_buffer_printf(out, "%.6g", number);
}

void trc_page_flag(struct trc_buffer *out, const char *key, bool flag)
{
    trc_page_raw(out, key, flag ? "true" : "false");
}

void trc_page_text(struct trc_buffer *out, const char *key, struct trc_text text, size_t most)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer shown = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer quoted = {};
    trc_append_cut_text(&shown, text, most, trc_append_terminal_text);
    trc_append_json_string(&quoted, (struct trc_text){(const char *)shown.items, shown.count});
    trc_page_raw(out, key, "");
    TRC_EACH(byte, &quoted) {
        if (*byte == '<')
            trc_buffer_append_string(out, "\\u003c");
        else
            trc_buffer_append(out, byte, 1);
    }
    out->failed |= shown.failed || quoted.failed;
}
