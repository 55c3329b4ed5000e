/* A decoded chunk: its events in time order, paired into spans. */
#ifndef TRC_FORMAT_BLOCK_H
#define TRC_FORMAT_BLOCK_H

#include "format/timer.h"

enum trc_span_flag {
    TRC_SPAN_BEGAN_EARLIER = 1, /* an earlier block of the stream has its begin event */
    TRC_SPAN_ENDS_LATER = 2,    /* a later block has its end, self time and PARTIAL flag */
    TRC_SPAN_PARTIAL = 4,
    TRC_SPAN_LEFT_OUT = 8, /* by the time window or the selection */
    TRC_SPAN_OUTSIDE = 16, /* left out by the window */
};

/* A span, or an instant or counter value, which has no duration. One that outlives its chunk is in
 * every block that it touches, and counts in the one where it does not end later. */
struct trc_span {
    int64_t begin_ns;
    int64_t end_ns;
    int64_t self_ns;
    uint32_t name;        /* a number in the trace's `names` */
    uint32_t depth;       /* how many spans are around it, left out or not */
    uint32_t after;       /* the index of the first span that is not inside it */
    uint32_t first_value; /* an index in `values`, or 0; a counter's number comes first */
    uint32_t owner;       /* of an activity: the stream of the thread that began it */
    uint8_t kind;         /* TRC_KIND_SPAN, _INSTANT or _COUNTER */
    uint8_t flags;
};

/* A block of activities has nothing else. Each is a span of depth 0 whose self time is its
 * duration, and whose one event is its end; they are in the order of their ends, and may begin
 * before time 0. */
struct trc_block {
    bool holds_activities;
    bool holds_marks;      /* as instants of depth 0, with no events and no other spans */
    uint32_t stream;       /* an index in the trace's `streams` */
    int64_t start_ns;      /* the time of the event before the first */
    int64_t start_self_ns; /* up to then, of the innermost span that began earlier; never clipped */
    int64_t end_ns;        /* self time is counted up to here */
    TRC_ARRAY(struct trc_span) spans; /* in the order of their begins, so parents come first */
    TRC_ARRAY(struct trc_value) values;

    /* Columns with an entry for each begin, end, instant and counter value, in time order. */
    TRC_ARRAY(uint32_t) events; /* read with trc_event_span() and trc_event_is_end() */
    TRC_ARRAY(int64_t) times_ns;
    TRC_ARRAY(int64_t) hidden_ns; /* or empty: time since the last event that is not self time */
    int64_t trailing_hidden_ns;   /* the same, from the last event to `end_ns` */

    TRC_ARRAY(uint32_t) open; /* the spans that end later, outermost first */

    TRC_ARRAY(struct trc_timer) timers; /* a block of a summary has these and nothing else */
};

static inline uint32_t trc_event_span(uint32_t event)
{
    return event >> 1;
}

static inline bool trc_event_is_end(uint32_t event)
{
    return event & 1;
}

/* A loop in which `value` points to each of a span's values. No two have the same key. */
#define TRC_EACH_VALUE(value, block, span)                                                         \
    for (const struct trc_value *value = (block)->values.items + (span)->first_value;              \
         value != (block)->values.items; value = (block)->values.items + value->next)

/* Gives the span at `index` a value, in place of one with the same key. False without memory, or
 * past TRC_MAX_KEYS. */
bool trc_block_set_value(struct trc_block *block, uint32_t index, const struct trc_value *value);

/* Ends all but the outermost `survivors` open spans as partial, at `time_ns` or at the last event
 * if that is later. False without memory. */
bool trc_block_cut(struct trc_block *block, uint32_t survivors, int64_t time_ns);

void trc_block_clear_timers(struct trc_block *block);
void trc_block_free(struct trc_block *block);

#endif
