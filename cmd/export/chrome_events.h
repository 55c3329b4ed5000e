/* Writes single events of Chrome JSON. What every span needs is inline. */
#ifndef TRC_CMD_EXPORT_CHROME_EVENTS_H
#define TRC_CMD_EXPORT_CHROME_EVENTS_H

#include "cmd/analysis/mark_names.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/spellings.h"
#include "cmd/export/restore.h"
#include "cmd/export/tracks.h"

#include <math.h>

/* Short text is copied at a fixed size, which takes a few instructions where memcpy() is a call. */
enum {
    TRC_CHROME_HEAD_ROOM = 64,
    TRC_CHROME_DIGITS_ROOM = 24,
    TRC_CHROME_EVENT_ROOM = 256, /* for all of an event but its name and metadata */
};

#define TRC_CHROME_EVENT_START ",\n{\"ph\":\""
#define TRC_CHROME_PUT_LITERAL(at, literal) ((uint8_t *)mempcpy(at, literal, sizeof(literal) - 1))

/* Writes the events of one block. */
struct trc_chrome_pen {
    const struct trc_spellings *names;
    const struct trc_block *block;
    struct trc_buffer *buffer;
    char head[TRC_CHROME_HEAD_ROOM]; /* an event up to its name, with any phase */
    size_t head_size;
    uint64_t whole_us; /* of the last time, which the next one most often shares */
    uint8_t whole_us_digits[TRC_NUMBER_ROOM];
    size_t whole_us_size;
    int64_t nudged_ns; /* see needs_nudge() in chrome.c */

    bool is_imported;
    struct trc_restorer restorer;
    struct trc_buffer spelling;
    struct trc_text counter_name; /* of the last counter written, without its series */
    int64_t counter_ns;
    size_t counter_end; /* where that ends in `buffer`, until that is flushed; or 0 */
};

static inline uint8_t *trc_chrome_put_fraction(uint8_t *at, uint32_t ns)
{
    at[0] = '.';
    at[1] = (uint8_t)('0' + ns / 100);
    at[2] = (uint8_t)('0' + ns / 10 % 10);
    at[3] = (uint8_t)('0' + ns % 10);
    return at + 4;
}

static inline uint8_t *trc_chrome_put_duration(uint8_t *at, uint64_t ns)
{
    if (ns < 10000)
        *at++ = (uint8_t)('0' + ns / 1000);
    else
        at = trc_put_unsigned(at, ns / 1000);
    return trc_chrome_put_fraction(at, (uint32_t)(ns % 1000));
}

static inline double trc_chrome_microseconds(int64_t ns, bool is_nudged)
{
    double us = (double)ns / 1000;
    return is_nudged ? nextafter(us, INFINITY) : us;
}

static inline uint8_t *trc_chrome_put_time(struct trc_chrome_pen *pen, uint8_t *at, uint64_t ns)
{
    if ((int64_t)ns == pen->nudged_ns)
        return trc_put_double(at, trc_chrome_microseconds((int64_t)ns, true));
    if (ns / 1000 != pen->whole_us) {
        pen->whole_us = ns / 1000;
        pen->whole_us_size =
            (size_t)(trc_put_unsigned(pen->whole_us_digits, pen->whole_us) - pen->whole_us_digits);
    }
    memcpy(at, pen->whole_us_digits, TRC_CHROME_DIGITS_ROOM);
    return trc_chrome_put_fraction(at + pen->whole_us_size, (uint32_t)(ns % 1000));
}

/* Leaves the event's object open. `name` is JSON, with the slack of a spelling. */
static inline __attribute__((always_inline)) void
trc_chrome_start_event(struct trc_chrome_pen *pen, char phase, struct trc_text name,
                       const struct trc_span *span, int64_t ns)
{
    uint8_t *at = trc_buffer_room(pen->buffer, TRC_CHROME_EVENT_ROOM + name.size);
    if (!at)
        return;
    memcpy(at, pen->head, TRC_CHROME_HEAD_ROOM);
    at[sizeof TRC_CHROME_EVENT_START - 1] = (uint8_t)phase;
    at += pen->head_size;
    if (name.size <= TRC_SPELLING_SLACK)
        memcpy(at, name.bytes, TRC_SPELLING_SLACK);
    else
        memcpy(at, name.bytes, name.size);
    at = trc_chrome_put_time(pen, TRC_CHROME_PUT_LITERAL(at + name.size, ",\"ts\":"), (uint64_t)ns);
    if (phase == 'X')
        at = trc_chrome_put_duration(TRC_CHROME_PUT_LITERAL(at, ",\"dur\":"),
                                     (uint64_t)(span->end_ns - span->begin_ns));
    pen->buffer->count = (size_t)(at - pen->buffer->items);
}

static inline void trc_chrome_finish_event(struct trc_chrome_pen *pen, bool is_end,
                                           const struct trc_span *span)
{
    if (is_end && span->flags & TRC_SPAN_PARTIAL) {
        trc_buffer_append_string(pen->buffer, ",\"args\":{\"" TRC_PARTIAL_KEY "\":true}");
    } else if (!is_end && span->first_value && !pen->is_imported) {
        trc_buffer_append_string(pen->buffer, ",\"args\":");
        trc_append_metadata(pen->buffer, pen->names, pen->block, span);
    }
    trc_buffer_append_string(pen->buffer, "}");
}

/* For an imported span, between starting its event and finishing it. */
void trc_chrome_restore_span(struct trc_chrome_pen *pen, char phase, const struct trc_span *span);

/* These write whole events. */
void trc_chrome_write_instant(struct trc_chrome_pen *pen, const struct trc_mark_names *marks,
                              const struct trc_span *span, int64_t ns);
void trc_chrome_write_counter(struct trc_chrome_pen *pen, const struct trc_span *span, int64_t ns);
void trc_chrome_restore_counter(struct trc_chrome_pen *pen, const struct trc_span *span,
                                int64_t ns);
void trc_chrome_write_activity(struct trc_chrome_pen *pen, const struct trc_span *span,
                               struct trc_track track, uint64_t id);

#endif
