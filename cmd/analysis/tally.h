/* Rows of sums of spans, instants and counter values. */
#ifndef TRC_CMD_ANALYSIS_TALLY_H
#define TRC_CMD_ANALYSIS_TALLY_H

#include "cmd/analysis/meters.h"
#include "cmd/analysis/road.h"
#include "format/gauge.h"
#include "format/summary.h"

enum trc_grouping {
    TRC_BY_NAME,
    TRC_BY_THREAD,
    TRC_BY_PROCESS,
    TRC_BY_ARG,
    TRC_BY_RANK,
    TRC_BY_STREAM,
};

struct trc_tally_options {
    enum trc_grouping grouping;
    const char *key;             /* with TRC_BY_ARG */
    bool as_tree;                /* a span's row also stands for the kept spans around it */
    struct trc_range recordings; /* all, if it is empty */
};

struct trc_row_key {
    uint32_t name;
    uint32_t kind;
    uint32_t parent; /* a row, or TRC_NONE */
    /* A stream or its `identity`, a recording's `process`, or else TRC_NONE, a rank or a number in
     * `args`. */
    uint32_t group;
};

struct trc_row {
    struct trc_summary summary;    /* an instant has only the count, and a counter nothing */
    struct trc_gauge *gauge;       /* a counter's */
    unsigned __int128 overhead_ps; /* the recorder's own time, estimated */
    uint64_t covered_until;        /* spans before this one are inside another of this row */
};

struct trc_tally {
    struct trc_tally_options options;
    TRC_ARRAY(struct trc_row) rows; /* parents come before their children */
    struct trc_intern keys;         /* of the rows */
    struct trc_intern args;
    TRC_ARRAY(struct trc_meter_sums) meter_sums; /* by row */
    struct trc_meter_columns meters;
    bool is_inverted; /* see trc_tally_invert() */

    /* These serve while counting. */
    TRC_ARRAY(struct trc_recent_row) recent;
    TRC_ARRAY(struct trc_caller) callers; /* by depth */
    TRC_ARRAY(uint32_t) block_rows;       /* by span */
    struct trc_buffer scratch;
    uint64_t spans_seen;
    uint32_t span_cost_ps; /* in the block being counted */
};

/* Returns the row with this key, which may be new; TRC_NONE without memory. */
uint32_t trc_tally_add_row(struct trc_tally *tally, struct trc_row_key key);

/* Finds the group of a value, which may be new, with TRC_BY_ARG. False without memory. */
bool trc_tally_add_arg(struct trc_tally *tally, struct trc_value value, uint32_t *group);

/* Adds a row of another tally. Unless its calls are `outermost`, they leave totals as they are.
 * False without memory. */
bool trc_tally_merge_row(struct trc_tally *into, uint32_t into_row, const struct trc_tally *from,
                         uint32_t from_row, bool are_outermost);

/* Adds all of a tally with the same options and meters, and leaves that fit only to be freed. False
 * without memory. */
bool trc_tally_merge(struct trc_tally *into, struct trc_tally *from);

/* The group of a stream's events, unless they go by an arg. */
uint32_t trc_tally_group_of(const struct trc_tally *tally, const struct trc_trace *trace,
                            uint32_t stream);

/* The recorder's estimated time in one row and in all, rounded up. 0 if it is not known. */
unsigned __int128 trc_tally_row_overhead_ns(const struct trc_tally *tally, uint32_t row);
unsigned __int128 trc_tally_overhead_ns(const struct trc_tally *tally);

enum {
    TRC_LARGE_OVERHEAD_PERCENT = 10
};

static inline bool trc_tally_has_large_overhead(const struct trc_tally *tally, uint32_t row)
{
    return trc_tally_row_overhead_ns(tally, row) * 100 >
           tally->rows.items[row].summary.sum_ns * TRC_LARGE_OVERHEAD_PERCENT;
}

static inline const struct trc_row_key *trc_tally_key(const struct trc_tally *tally, uint32_t row)
{
    return (const struct trc_row_key *)(const void *)tally->keys.keys.items[row].bytes;
}

/* The value that a group stands for, with TRC_BY_ARG. */
struct trc_value trc_tally_arg(const struct trc_tally *tally, uint32_t group);

void trc_tally_free(struct trc_tally *tally);

#endif
