/* The meters that a trace has readings of, and their sums over a set of spans. */
#ifndef TRC_CMD_ANALYSIS_METERS_H
#define TRC_CMD_ANALYSIS_METERS_H

#include "cmd/analysis/road.h"

enum {
    TRC_MOST_METER_COLUMNS = 64,
    TRC_METER_RATIOS = 6,
};

struct trc_meter_column {
    const char *name; /* its key without TRC_METER_PREFIX */
    uint32_t key;
    bool is_time;
    bool is_level; /* bytes at the span's end, so it takes a maximum and not a sum */
};

struct trc_meter_columns {
    struct trc_meter_column items[TRC_MOST_METER_COLUMNS];
    size_t count;
    uint32_t scaled_key;
};

/* A zeroed one has no readings. */
struct trc_meter_sums {
    uint64_t metered; /* calls that had a reading */
    uint64_t scaled;  /* those of them whose counts were scaled for multiplexing */
    uint64_t present; /* a bit for each column that has a value */
    TRC_ARRAY(unsigned __int128) values;
};

extern const struct trc_meter_ratio {
    const char *name;
    const char *dividend, *divisor;
    bool is_share;
} trc_meter_ratios[TRC_METER_RATIOS];

/* Lists the meters among a trace's names, in an order that does not depend on theirs. */
void trc_meter_columns_find(struct trc_meter_columns *columns, const struct trc_intern *names);

/* Only an outermost call adds to the sums, since it includes those inside it. These return false
 * without memory. */
bool trc_meter_sums_add(struct trc_meter_sums *sums, const struct trc_meter_columns *columns,
                        const struct trc_block *block, const struct trc_span *span,
                        bool is_outermost);
bool trc_meter_sums_merge(struct trc_meter_sums *into, const struct trc_meter_columns *columns,
                          const struct trc_meter_sums *from, bool is_outermost);

/* From and to a summary's readings. */
bool trc_meter_sums_add_readings(struct trc_meter_sums *sums,
                                 const struct trc_meter_columns *columns,
                                 const struct trc_readings *readings);
bool trc_meter_sums_list(const struct trc_meter_sums *sums, const struct trc_meter_columns *columns,
                         struct trc_timer *timer);

static inline bool trc_meter_sums_have(const struct trc_meter_sums *sums, size_t column)
{
    return column < TRC_MOST_METER_COLUMNS && sums->present >> column & 1;
}

/* Whether the trace has both meters of a ratio. */
bool trc_meter_columns_give(const struct trc_meter_columns *columns,
                            const struct trc_meter_ratio *ratio);

/* False if a part has no value, or the divisor is 0. */
bool trc_meter_ratio_of(const struct trc_meter_sums *sums, const struct trc_meter_columns *columns,
                        const struct trc_meter_ratio *ratio, double *quotient);

/* Adds the names of the meters that a kept recording asked for in vain. False without memory. */
bool trc_list_unavailable_meters(struct trc_intern *names, const struct trc_road *road);

#endif
