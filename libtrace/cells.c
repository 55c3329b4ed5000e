#include "libtrace/cells.h"

#include "libtrace/session.h"

/* A cell's id is its unit's place in the list, and then its offset in units of the smallest size.
 */
enum {
    SMALLEST_SIZE = 128,
    SIZE_COUNT = 7, /* each four times the last, up to more than any event has */
    IDS_PER_UNIT = TRC_UNIT_SIZE / SMALLEST_SIZE,
    MOST_UNITS = (1 << TRC_CELL_ID_BITS) / IDS_PER_UNIT,
    GROWTH = 16 << 10,
};

struct trc_cells {
    struct size_class {
        uint64_t free_list; /* atomic: the first id, below a count of changes that defeats ABA */
        uint32_t unit_plus_one;
        char apart[52];
    } sizes[SIZE_COUNT];
    uint32_t unit_count; /* atomic */
    struct cell_unit {
        struct trc_unit unit;
        uint32_t size_class;
        uint32_t used_end; /* atomic */
    } units[MOST_UNITS];
};

static struct trc_cells *current; /* atomic */

struct trc_cells *trc_cells_current(void)
{
    return __atomic_load_n(&current, __ATOMIC_ACQUIRE);
}

static uint32_t size_of_class(uint32_t size_class)
{
    return (uint32_t)SMALLEST_SIZE << 2 * size_class;
}

static struct trc_cell *cell_at(const struct trc_cells *cells, uint32_t id)
{
    return (void *)((char *)cells->units[id / IDS_PER_UNIT].unit.slot +
                    (size_t)(id % IDS_PER_UNIT) * SMALLEST_SIZE);
}

struct trc_cell *trc_cells_find(struct trc_cells *cells, uint32_t id)
{
    if (!cells || id / IDS_PER_UNIT >= __atomic_load_n(&cells->unit_count, __ATOMIC_ACQUIRE))
        return NULL;
    const struct cell_unit *unit = &cells->units[id / IDS_PER_UNIT];
    uint32_t offset = id % IDS_PER_UNIT * SMALLEST_SIZE;
    bool is_cell = offset >= TRC_RING_START &&
                   offset < __atomic_load_n(&unit->used_end, __ATOMIC_ACQUIRE) &&
                   ((offset - TRC_RING_START) & (size_of_class(unit->size_class) - 1)) == 0;
    return is_cell ? cell_at(cells, id) : NULL;
}

static uint64_t changed(uint64_t list, uint32_t first)
{
    return ((list >> 32) + 1) << 32 | first;
}

void trc_cells_give_back(struct trc_cells *cells, uint32_t id)
{
    uint64_t *list = &cells->sizes[cells->units[id / IDS_PER_UNIT].size_class].free_list;
    uint64_t old = __atomic_load_n(list, __ATOMIC_RELAXED);
    do
        __atomic_store_n(&cell_at(cells, id)->next_free, (uint32_t)old, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(list, &old, changed(old, id), true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED));
}

static uint32_t pop(struct trc_cells *cells, uint32_t size_class)
{
    uint64_t *list = &cells->sizes[size_class].free_list;
    uint64_t old = __atomic_load_n(list, __ATOMIC_ACQUIRE);
    while ((uint32_t)old) {
        uint32_t next =
            __atomic_load_n(&cell_at(cells, (uint32_t)old)->next_free, __ATOMIC_RELAXED);
        if (__atomic_compare_exchange_n(list, &old, changed(old, next), true, __ATOMIC_ACQUIRE,
                                        __ATOMIC_ACQUIRE))
            break;
    }
    return (uint32_t)old;
}

static struct cell_unit *unit_with_room(struct trc_cells *cells, uint32_t size_class)
{
    uint32_t *newest_plus_one = &cells->sizes[size_class].unit_plus_one;
    if (*newest_plus_one &&
        cells->units[*newest_plus_one - 1].used_end + size_of_class(size_class) <= TRC_RING_END)
        return &cells->units[*newest_plus_one - 1];
    struct cell_unit *unit = &cells->units[cells->unit_count];
    if (cells->unit_count == MOST_UNITS || !trc_live_add_unit(&trc_session.live, &unit->unit))
        return NULL;
    unit->size_class = size_class;
    unit->used_end = TRC_RING_START;
    unit->unit.slot->cell_size = size_of_class(size_class);
    __atomic_store_n(&unit->unit.slot->state, TRC_SLOT_CELLS, __ATOMIC_RELEASE);
    *newest_plus_one = cells->unit_count + 1;
    __atomic_store_n(&cells->unit_count, *newest_plus_one, __ATOMIC_RELEASE);
    return unit;
}

/* Returns the cells with more of this size free, or NULL. */
static struct trc_cells *grow(uint32_t size_class, uint32_t generation)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    if (generation != trc_session.generation)
        return NULL;
    if (!current)
        __atomic_store_n(&current, trc_map_memory(NULL, sizeof *current), __ATOMIC_RELEASE);
    struct cell_unit *unit = current ? unit_with_room(current, size_class) : NULL;
    if (!unit)
        return NULL;
    uint32_t size = size_of_class(size_class), start = unit->used_end,
             end = start + TRC_MAX(size, GROWTH);
    trc_live_prepare(&trc_session.live, &unit->unit, end);
    __atomic_store_n(&unit->used_end, end, __ATOMIC_RELEASE);
    for (; end > start; end -= size)
        trc_cells_give_back(current, (uint32_t)(unit - current->units) * IDS_PER_UNIT +
                                         (end - size) / SMALLEST_SIZE);
    return current;
}

uint32_t trc_cells_take(struct trc_cells **cells, size_t size, uint32_t generation)
{
    uint32_t size_class = 0, id = 0;
    while (sizeof(struct trc_cell) + size > size_of_class(size_class))
        size_class++;
    for (*cells = trc_cells_current(); !*cells || !(id = pop(*cells, size_class));)
        if (!(*cells = grow(size_class, generation)))
            break;
    return id;
}

struct trc_cell *trc_cells_next_in_use(uint32_t *id)
{
    struct trc_cells *cells = trc_cells_current();
    while (cells && *id / IDS_PER_UNIT < __atomic_load_n(&cells->unit_count, __ATOMIC_ACQUIRE)) {
        struct trc_cell *cell = trc_cells_find(cells, (*id)++);
        if (cell &&
            __atomic_load_n(&cell->state, __ATOMIC_ACQUIRE) % TRC_CELL_PHASES != TRC_CELL_FREE)
            return cell;
    }
    return NULL;
}

/* Nothing tells when the last late thread has left, so the addresses stay valid for good. */
void trc_cells_close(void)
{
    for (uint32_t i = 0; current && i < current->unit_count; i++)
        trc_live_abandon_unit(&current->units[i].unit);
    __atomic_store_n(&current, NULL, __ATOMIC_RELEASE);
}
