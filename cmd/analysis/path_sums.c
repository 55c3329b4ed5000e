/* Sums gather in small slots, and reach the tally's rows at the end. A slot's place follows from
 * the names on its path, and not from its caller's slot, so the processor can fetch many at once.
 */
#include "cmd/analysis/path_sums.h"

enum {
    LEAST_SLOTS = 1024,
    LEAD = 12, /* how many spans ahead a slot is fetched */
};

struct slot {
    uint32_t name;
    uint32_t parent;
    uint32_t row_plus_one;
    uint32_t count;
    uint64_t total_ns;
    uint64_t self_ns;
};

struct trc_path_table {
    TRC_ARRAY(struct slot) slots; /* a power of two, and at most half of them in use */
    size_t used;
    TRC_ARRAY(uint32_t) hashes;  /* by span */
    TRC_ARRAY(uint32_t) callers; /* by depth: first their hashes, and then their rows */
    char apart[64];              /* from the next worker's cache line */
};

bool trc_path_sums_start(struct trc_path_sums *sums, const struct trc_road *road)
{
    return trc_counting_start(&sums->counting, road, (struct trc_tally_options){.as_tree = true}) &&
           trc_array_resize(&sums->tables, road->workers);
}

static void empty_slot(struct slot *slot, struct trc_tally *tally)
{
    struct trc_summary *summary = &tally->rows.items[slot->row_plus_one - 1].summary;
    summary->count += slot->count;
    summary->total_ns += slot->total_ns;
    summary->self_ns += slot->self_ns;
    *slot = (struct slot){slot->name, slot->parent, .row_plus_one = slot->row_plus_one};
}

static void empty_table(struct trc_path_table *table, struct trc_tally *tally)
{
    TRC_EACH(slot, &table->slots)
        if (slot->row_plus_one)
            empty_slot(slot, tally);
    table->slots.count = table->used = 0;
}

static inline bool is_kept(const struct trc_span *span)
{
    return span->kind == TRC_KIND_SPAN && !(span->flags & TRC_SPAN_LEFT_OUT);
}

static void hash_paths(struct trc_path_table *table, const struct trc_block *block)
{
    uint32_t *callers = table->callers.items, *hashes = table->hashes.items;
    const struct trc_span *spans = block->spans.items;
    callers[0] = 0;
    for (size_t i = 0, count = block->spans.count; i < count; i++) {
        uint32_t caller = callers[spans[i].depth];
        uint64_t mixed = ((uint64_t)caller << 32 | (spans[i].name + 1)) * 0x9e3779b97f4a7c15U;
        hashes[i] = (uint32_t)(mixed >> 32) ^ (uint32_t)(mixed >> 47);
        callers[spans[i].depth + 1] = is_kept(&spans[i]) ? hashes[i] : caller;
    }
    memset(hashes + block->spans.count, 0, LEAD * sizeof *hashes);
}

/* NULL without memory. A table that is full starts again, larger. */
static __attribute__((noinline)) struct slot *add_slot(struct trc_path_table *table,
                                                       struct trc_tally *tally, uint32_t hash,
                                                       struct trc_row_key key)
{
    size_t size = table->slots.count;
    if (2 * table->used >= size || (8 * table->used >= size && size < 1 << 16)) {
        empty_table(table, tally);
        size *= 2;
        if (!trc_array_resize(&table->slots, size))
            return NULL;
    }
    uint32_t row = trc_tally_add_row(tally, key);
    if (row == TRC_NONE)
        return NULL;
    while (table->slots.items[hash & (size - 1)].row_plus_one)
        hash++;
    table->used++;
    struct slot *slot = &table->slots.items[hash & (size - 1)];
    *slot = (struct slot){key.name, key.parent, .row_plus_one = row + 1};
    return slot;
}

static inline struct slot *find_slot(struct trc_path_table *table, struct trc_tally *tally,
                                     uint32_t hash, uint32_t name, uint32_t parent)
{
    for (uint32_t place = hash;; place++) {
        struct slot *slot = &table->slots.items[place & (table->slots.count - 1)];
        if (!slot->row_plus_one)
            return add_slot(table, tally, hash,
                            (struct trc_row_key){name, TRC_KIND_SPAN, parent, TRC_NONE});
        if (!((slot->name ^ name) | (slot->parent ^ parent)))
            return slot;
    }
}

/* A path is never inside itself, so every call adds to its total. */
static bool sum_block(struct trc_path_table *table, struct trc_tally *tally,
                      const struct trc_block *block)
{
    uint32_t *callers = table->callers.items;
    const uint32_t *hash = table->hashes.items;
    const struct trc_span *span = block->spans.items;
    callers[0] = TRC_NONE;
    for (size_t left = block->spans.count; left; left--, span++, hash++) {
        __builtin_prefetch(&table->slots.items[hash[LEAD] & (table->slots.count - 1)], 1);
        if (!is_kept(span)) {
            callers[span->depth + 1] = callers[span->depth];
            continue;
        }
        struct slot *slot = find_slot(table, tally, *hash, span->name, callers[span->depth]);
        if (!slot)
            return false;
        callers[span->depth + 1] = slot->row_plus_one - 1;
        if (span->flags & TRC_SPAN_ENDS_LATER)
            continue;
        slot->total_ns += (uint64_t)(span->end_ns - span->begin_ns);
        slot->self_ns += (uint64_t)span->self_ns;
        if (++slot->count == UINT32_MAX || slot->total_ns > INT64_MAX)
            empty_slot(slot, tally);
    }
    return true;
}

bool trc_path_sums_take(void *context, const struct trc_block *block, struct trc_job *job,
                        struct trc_error *error)
{
    struct trc_path_sums *sums = context;
    struct trc_path_table *table = &sums->tables.items[job->worker];
    if (block->holds_activities)
        return trc_counting_take(&sums->counting, block, job, error);
    if (!trc_array_resize(&table->slots, TRC_MAX(table->slots.count, LEAST_SLOTS)) ||
        !trc_array_reserve(&table->hashes, block->spans.count + LEAD) ||
        !trc_array_reserve(&table->callers, block->spans.count + 2))
        return trc_out_of_memory(error);
    hash_paths(table, block);
    return sum_block(table, &sums->counting.tallies.items[job->worker], block) ||
           trc_out_of_memory(error);
}

static void free_tables(struct trc_path_sums *sums)
{
    TRC_EACH(table, &sums->tables) {
        trc_array_free(&table->slots);
        trc_array_free(&table->hashes);
        trc_array_free(&table->callers);
    }
    trc_array_free(&sums->tables);
}

bool trc_path_sums_finish(struct trc_path_sums *sums, struct trc_tally *tally)
{
    for (size_t worker = 0; worker < sums->tables.count; worker++)
        empty_table(&sums->tables.items[worker], &sums->counting.tallies.items[worker]);
    free_tables(sums);
    return trc_counting_finish(&sums->counting, tally);
}

void trc_path_sums_free(struct trc_path_sums *sums)
{
    free_tables(sums);
    trc_counting_free(&sums->counting);
}
