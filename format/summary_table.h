/* Timers' figures, to and from the Summary attachments of a recording made in summary mode. */
#ifndef TRC_FORMAT_SUMMARY_TABLE_H
#define TRC_FORMAT_SUMMARY_TABLE_H

#include "format/gauge.h"
#include "format/summary.h"
#include "format/trace.h"
#include "format/writer.h"

/* Summaries take the part numbers from here up. */
#define TRC_FIRST_SUMMARY_PART 0x80000000U

/* One name and kind of event in one thread. In a table, `stream` and `name` are numbers in the
 * trace; in the recorder they are a thread's index and a label. */
struct trc_timer {
    struct trc_summary summary; /* an instant has only the count, and a counter nothing */
    struct trc_gauge *gauge;    /* a counter's, or NULL */
    uint32_t stream;
    uint32_t name;
    enum trc_kind kind; /* TRC_KIND_SPAN, _INSTANT or _COUNTER */
};

static inline uint64_t trc_timer_count(const struct trc_timer *timer)
{
    return timer->gauge ? timer->gauge->count : timer->summary.count;
}

/* Adds the figures alone, and gives `into` a gauge if it needs one. False without memory. */
bool trc_timer_merge(struct trc_timer *into, const struct trc_timer *from);

/* Leaves the same timer, with no figures. */
void trc_timer_free(struct trc_timer *timer);

/* Each timer of a recording needs its own `number`, below 2^31. One with no count is left out. */
bool trc_timer_write(struct trc_timer *timer, uint32_t number, struct trc_writer *writer,
                     struct trc_error *error);

/* Several timers may have the same stream, name and kind, and then add up. An activity is a span of
 * the thread that began it. */
struct trc_summary_table {
    TRC_ARRAY(struct trc_timer) timers;
    uint64_t events; /* the sum of their counts */
};

/* Fills a zeroed table from a finished trace, on whose clock the gauges then are. It fails, naming
 * the file, at a summary that no recorder can have written. */
bool trc_summary_table_read(struct trc_summary_table *table, const struct trc_trace *trace,
                            struct trc_error *error);

void trc_summary_table_free(struct trc_summary_table *table);

#endif
