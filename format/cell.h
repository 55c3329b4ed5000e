/* An activity under way waits in a cell of the live file. Whichever thread ends it turns the cell
 * into one record, so a trace holds activities whole and a reader never pairs them. */
#ifndef TRC_FORMAT_CELL_H
#define TRC_FORMAT_CELL_H

#include "format/live.h"

enum trc_cell_phase {
    TRC_CELL_FREE,
    TRC_CELL_OPEN,
    TRC_CELL_ENDING,
    TRC_CELL_PHASES = 4,
};

/* An activity's begin is in ticks, unless one of these bits says otherwise. */
constexpr uint64_t TRC_BEGIN_IS_NS = (uint64_t)1 << 63; /* converted before the knots are gone */
constexpr uint64_t TRC_BEGIN_IS_DURATION = (uint64_t)1 << 62;

/* The index of a stream of activities is that of the thread that ended them, with this bit. */
constexpr uint32_t TRC_ACTIVITY_STREAM = 0x80000000;
constexpr uint32_t TRC_OPEN_AT_STOP_STREAM = UINT32_MAX;
constexpr uint32_t TRC_OPEN_AT_DEATH_STREAM = UINT32_MAX - 1;

struct trc_cell {
    uint32_t state; /* how often it has been used, times TRC_CELL_PHASES, plus its phase */
    uint32_t next_free;
    uint64_t begin;
    /* An ending cell's record is in that stream's ring once its head has passed `head_before`. */
    uint64_t head_before;
    uint32_t stream;
    uint32_t site;
    uint32_t owner;
    uint32_t size; /* of the metadata, which follows as in a record */
};

/* An activity's record starts with these two values. */
struct trc_activity_values {
    uint64_t begin;
    uint64_t owner_and_partial;
};

static inline size_t trc_cell_record_size(const struct trc_cell *cell)
{
    return sizeof(struct trc_live_record) + sizeof(struct trc_activity_values) + cell->size;
}

static inline void trc_cell_write_record(const struct trc_cell *cell, uint8_t *at, uint64_t ticks,
                                         uint32_t lap_tag, bool is_partial)
{
    struct trc_activity_values values = {__atomic_load_n(&cell->begin, __ATOMIC_RELAXED),
                                         (uint64_t)cell->owner << 1 | is_partial};
    *(struct trc_live_record *)at = (struct trc_live_record){ticks, cell->site | lap_tag};
    at += sizeof(struct trc_live_record);
    memcpy(at, &values, sizeof values);
    trc_copy_bytes(at + sizeof values, cell + 1, cell->size);
}

#endif
