/* Rows of sums of spans, instants and counter values. */
#ifndef TRC_CMD_ANALYSIS_TALLY_H
#define TRC_CMD_ANALYSIS_TALLY_H

#include "cmd/analysis/meters.h"
#include "cmd/analysis/road.h"
#include "cmd/analysis/row_index.h"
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

struct trc_row {
    struct trc_summary summary;    /* an instant has only the count, and a counter nothing */
    unsigned __int128 overhead_ps; /* the recorder's own time, estimated */
    uint64_t covered_until;        /* spans before this one are inside another of this row */
    struct trc_gauge *gauge;       /* a counter's */
    struct trc_meter_sums *meters; /* NULL until it needs them */
    struct trc_row_key key;
    uint32_t hash;
};

struct trc_tally {
    struct trc_tally_options options;
    TRC_ARRAY(struct trc_row) rows; /* parents come before their children */
    struct trc_row_index index;
    struct trc_intern args;
    struct trc_meter_columns meters;
    bool is_inverted; /* see trc_tally_invert() */

    /* These serve while counting. */
    TRC_ARRAY(uint32_t) callers;              /* by depth: first their hashes, then their rows */
    TRC_ARRAY(struct trc_place) block_places; /* by span */
    struct trc_buffer scratch;
    uint64_t spans_seen;
    uint32_t span_cost_ps; /* in the block being counted */
};

/* Returns the row with this key, which may be new; TRC_NONE without memory. */
uint32_t trc_tally_add_row(struct trc_tally *tally, struct trc_row_key key);

/* Returns the row with this key, or TRC_NONE. */
uint32_t trc_tally_find_row(const struct trc_tally *tally, struct trc_row_key key);

/* Gives the row its `meters` if it has none yet. False without memory. */
bool trc_row_make_meters(struct trc_row *row);

/* Makes the index ready for so many rows. False without memory. */
bool trc_tally_reserve_index(struct trc_tally *tally, size_t rows);

/* Finds the group of a value, which may be new, with TRC_BY_ARG. False without memory. */
bool trc_tally_add_arg(struct trc_tally *tally, struct trc_value value, uint32_t *group);

/* Adds a row of another tally. Unless its calls are `outermost`, they leave totals as they are.
 * False without memory. */
bool trc_tally_add_to_row(struct trc_tally *tally, uint32_t index, struct trc_row added,
                          bool are_outermost);

/* Adds all of a tally with the same options and meters, and leaves that fit only to be freed. False
 * without memory. */
bool trc_tally_merge(struct trc_tally *into, struct trc_tally *from);

/* Gives a tally by stream, which is no tree, another grouping than by an arg. False without memory.
 */
bool trc_tally_regroup(struct trc_tally *tally, const struct trc_trace *trace,
                       enum trc_grouping grouping);

/* The group of a stream's events, unless they go by an arg. */
uint32_t trc_tally_group_of(const struct trc_tally *tally, const struct trc_trace *trace,
                            uint32_t stream);

/* The recorder's estimated time in one row and in all, rounded up. 0 if it is not known. */
unsigned __int128 trc_tally_row_overhead_ns(const struct trc_tally *tally, uint32_t row);
unsigned __int128 trc_tally_overhead_ns(const struct trc_tally *tally);

enum {
    TRC_LARGE_OVERHEAD_PERCENT = 10,
    TRC_PREFETCH_LEAD = 16, /* how many rows ahead a loop fetches */
};

static inline bool trc_tally_has_large_overhead(const struct trc_tally *tally, uint32_t row)
{
    return trc_tally_row_overhead_ns(tally, row) * 100 >
           tally->rows.items[row].summary.sum_ns * TRC_LARGE_OVERHEAD_PERCENT;
}

/* It can be 0: a span that ends later has a row even if it turns out to be left out. */
static inline uint64_t trc_row_count(const struct trc_row *row)
{
    return row->gauge ? row->gauge->count : row->summary.count;
}

/* Valid until a row is added. */
static inline const struct trc_row_key *trc_tally_key(const struct trc_tally *tally, uint32_t row)
{
    return &tally->rows.items[row].key;
}

static inline const struct trc_meter_sums *trc_tally_meter_sums(const struct trc_tally *tally,
                                                                uint32_t row)
{
    static const struct trc_meter_sums none;
    return tally->rows.items[row].meters ? tally->rows.items[row].meters : &none;
}

/* For a loop over rows that are not in order, and too many for the cache. Unless it is inlined
 * first, gcc finds that it has no effect, and drops the call. */
static inline __attribute__((always_inline)) void trc_row_prefetch(const struct trc_row *row)
{
    const char *bytes = (const char *)row;
    __builtin_prefetch(bytes);
    __builtin_prefetch(bytes + 64);
    __builtin_prefetch(bytes + 128);
    __builtin_prefetch(bytes + sizeof(struct trc_row) - 1);
}

/* The value that a group stands for, with TRC_BY_ARG. */
struct trc_value trc_tally_arg(const struct trc_tally *tally, uint32_t group);

void trc_tally_free(struct trc_tally *tally);

#endif
