/* JSON for a script element. Each function starts with the comma that is due, and with `key` unless
 * that is NULL. A key needs no escapes. */
#ifndef TRC_CMD_REPORT_JSON_H
#define TRC_CMD_REPORT_JSON_H

#include "format/buffer.h"
#include "format/text.h"

/* Writes `json` as it is: a bracket that opens, or a whole value. */
void trc_page_raw(struct trc_buffer *out, const char *key, const char *json);
void trc_page_whole(struct trc_buffer *out, const char *key, __int128 number);
/* With the digits that the page shows. One that is not finite is null. */
void trc_page_real(struct trc_buffer *out, const char *key, double number);
void trc_page_flag(struct trc_buffer *out, const char *key, bool flag);
/* As a terminal would show it, cut to `most` bytes, and with no < that could end the element. */
void trc_page_text(struct trc_buffer *out, const char *key, struct trc_text text, size_t most);

#endif
