/* Rows in the order in which they are shown: each after its parent, and siblings by rank. */
#ifndef TRC_CMD_ANALYSIS_LINES_H
#define TRC_CMD_ANALYSIS_LINES_H

#include "format/intern.h"

struct trc_line {
    uint32_t row;
    uint32_t depth;  /* in the tree */
    uint32_t parent; /* an index in the same list, or TRC_NONE */
};

struct trc_lines {
    TRC_ARRAY(struct trc_line) shown;
    size_t left_out; /* by `top` */
};

struct trc_ranked_rows {
    TRC_ARRAY(uint32_t) rows;    /* the first is the most important */
    TRC_ARRAY(uint32_t) parents; /* by row, ranked or not: a row or TRC_NONE */
    TRC_ARRAY(uint32_t) pinned;  /* ranked rows that are shown whatever the top */
};

/* Fills zeroed lines with the first `top` rows and their ancestors. False without memory. */
bool trc_lines_make(struct trc_lines *lines, const struct trc_ranked_rows *ranked, size_t top);

void trc_ranked_rows_free(struct trc_ranked_rows *ranked);

#endif
