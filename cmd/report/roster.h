/* The timers that a page knows by name, out of any number, and their colours. */
#ifndef TRC_CMD_REPORT_ROSTER_H
#define TRC_CMD_REPORT_ROSTER_H

#include "cmd/analysis/ranking.h"

enum {
    TRC_MAX_LISTED_TIMERS = 1000, /* the first so many have their figures in the page */
    TRC_UNNAMED_TIMER = 4095,     /* the number of every timer that is not on the roster */
    TRC_PAGE_NAME_SIZE = 300,
};

struct trc_roster {
    TRC_ARRAY(uint32_t) by_self; /* the names of all timers, from the most self time down */
    /* Taken in turn from the tops of self time and of total time. A timer's place here is its
     * number in the page. */
    TRC_ARRAY(uint32_t) names;
    size_t listed;
    TRC_ARRAY(uint32_t) numbers; /* by name */
    TRC_ARRAY(uint32_t) colours; /* by name */
};

/* Fills a zeroed roster from a tally by name. False without memory. */
bool trc_roster_make(struct trc_roster *roster, const struct trc_road *road,
                     struct trc_tally *tally);

void trc_roster_free(struct trc_roster *roster);

#endif
