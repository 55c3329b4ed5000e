/* The cells in which activities wait for their end. Taking one and giving it back take no lock. */
#ifndef TRC_LIBTRACE_CELLS_H
#define TRC_LIBTRACE_CELLS_H

#include "format/cell.h"

enum {
    TRC_CELL_ID_BITS = 24
};

/* One recording's cells. A thread that is late may go on using them after the stop. */
struct trc_cells;

/* NULL if the recording under way has none yet. */
struct trc_cells *trc_cells_current(void);

/* Returns the id of a free cell with room for `size` bytes of metadata, and sets `*cells`; or 0. */
uint32_t trc_cells_take(struct trc_cells **cells, size_t size, uint32_t generation);

/* NULL unless there is a cell with this id. */
struct trc_cell *trc_cells_find(struct trc_cells *cells, uint32_t id);

void trc_cells_give_back(struct trc_cells *cells, uint32_t id);

/* Returns the first cell from `*id` on that is not free, and moves `*id` past it; or NULL. */
struct trc_cell *trc_cells_next_in_use(uint32_t *id);

/* Callers hold the lock. */
void trc_cells_close(void);

#endif
