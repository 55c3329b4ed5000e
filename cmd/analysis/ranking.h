/* The rows of a tally, in the order in which they are shown. The order never depends on how the
 * work was shared out, or on the order of the inputs. */
#ifndef TRC_CMD_ANALYSIS_RANKING_H
#define TRC_CMD_ANALYSIS_RANKING_H

#include "cmd/analysis/figures.h"
#include "cmd/analysis/lines.h"
#include "cmd/analysis/tally.h"

#define TRC_SORT_BY_NAME TRC_FIGURES

struct trc_ranking {
    const struct trc_road *road;
    struct trc_tally *tally;
    enum trc_figure sort;
    struct trc_lines kinds[TRC_KIND_COUNTER + 1];
    unsigned __int128
        whole_ns; /* the self time of all spans, or in a tree the total of its roots */
    unsigned __int128 overhead_ns; /* of all rows, shown or not */
};

/* Largest first; a tree has each row after its parent. Of each kind the first `top` rows are shown,
 * and in a tree their ancestors too. Set the first three fields, and zero the rest. False without
 * memory. */
bool trc_ranking_make(struct trc_ranking *ranking, size_t top);

/* Call it for each of the lines in turn: it fetches what those ahead will need, step by step. */
void trc_ranking_prefetch(const struct trc_ranking *ranking, const struct trc_lines *lines,
                          const struct trc_line *line);

void trc_ranking_free(struct trc_ranking *ranking);

#endif
