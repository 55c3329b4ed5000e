/* Splits a block's spans between frames. Time is cut at the marks into intervals, and interval i
 * ends at mark i. */
#ifndef TRC_CMD_ANALYSIS_FRAME_SPLIT_H
#define TRC_CMD_ANALYSIS_FRAME_SPLIT_H

#include "cmd/analysis/frame_marks.h"

enum trc_frame_figure {
    TRC_FRAME_SELF,
    TRC_FRAME_TOTAL,
    TRC_FRAME_CALLS, /* those that begin in the frame */
    TRC_FRAME_FIGURES,
};

/* What a timer adds to each of the intervals from `first` to `last`. */
struct trc_frame_piece {
    size_t first, last;
    uint32_t name;
    bool fills; /* the times are multiples of each interval's length */
    uint64_t figures[TRC_FRAME_FIGURES];
};

struct trc_frame_pieces {
    TRC_ARRAY(struct trc_frame_piece) all; /* by `first` */
    size_t used;
};

/* Set the first three fields and zero the rest. One serves many blocks. */
struct trc_frame_splitter {
    const struct trc_frame_marks *marks;
    const struct trc_trace *trace;
    size_t name_count;

    TRC_ARRAY(struct trc_frame_cell) cells; /* by name, and one for all that is left out */
    TRC_ARRAY(uint32_t) touched;            /* the cells in use in this interval */
    TRC_ARRAY(uint32_t) stack;              /* the cell of each open span, from index 1 */
    struct trc_frame_pieces *pieces;
    size_t interval;
    int64_t cut_ns; /* the start of the block's recording, if that is a slice */
    bool failed;
    char apart[64]; /* from the next worker's cache line */
};

/* Fills zeroed `pieces`. False without memory. */
bool trc_frame_split(struct trc_frame_splitter *splitter, const struct trc_block *block,
                     struct trc_frame_pieces *pieces);

void trc_frame_splitter_free(struct trc_frame_splitter *splitter);

#endif
