/* How evenly each timer's total time is spread over the ranks, or over one process's threads. */
#ifndef TRC_CMD_ANALYSIS_BALANCE_H
#define TRC_CMD_ANALYSIS_BALANCE_H

#include "cmd/analysis/tally.h"

/* A timer's total time in one thread. A rank's is that of its busiest thread. */
struct trc_load {
    unsigned __int128 ns;
    uint64_t calls;
    uint32_t name;
    uint32_t thread; /* a stream's `identity` */
};

/* Over the members, which are ranks or threads, that ran a timer. */
struct trc_spread {
    struct trc_load min, max;
    unsigned __int128 mean_ns, stddev_ns;
    unsigned __int128 lost_ns; /* from the mean to the maximum */
    uint64_t calls;
    uint32_t members;
};

enum trc_spread_figure {
    TRC_SPREAD_LOST,
    TRC_SPREAD_MEAN,
    TRC_SPREAD_STDDEV,
    TRC_SPREAD_MIN,
    TRC_SPREAD_MAX,
    TRC_SPREAD_CALLS,
    TRC_SPREAD_NAME, /* only to sort by */
};

/* Set `road` and `sort`, and zero the rest. */
struct trc_balance {
    const struct trc_road *road;
    enum trc_spread_figure sort;
    TRC_ARRAY(struct trc_load) loads;
    /* After trc_balance_finish(): */
    bool compares_threads;
    uint32_t members; /* that ran any timer */
    TRC_ARRAY(struct trc_spread) spreads;
};

/* Takes a tally by stream. These are false without memory. */
bool trc_balance_add(struct trc_balance *balance, const struct trc_tally *tally);
bool trc_balance_finish(struct trc_balance *balance);

unsigned __int128 trc_spread_figure(const struct trc_spread *spread, enum trc_spread_figure figure);

void trc_balance_free(struct trc_balance *balance);

#endif
