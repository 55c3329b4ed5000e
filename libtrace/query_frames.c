#include "libtrace/query.h"

#include <trc_query.h>

static struct trc_frame_figures figures_at(const struct trc_history *history,
                                           const struct trc_history_row *row, size_t age)
{
    size_t place = trc_history_place(history, age);
    const struct trc_history_frame *frame = &history->frames.items[place];
    const struct trc_history_cell *cell = &row->cells[place];
    return (struct trc_frame_figures){frame->number, (uint64_t)(frame->end_ns - frame->start_ns),
                                      cell->total_ns, cell->self_ns, cell->calls};
}

int trc_query_frames(const char *name, struct trc_frame_figures *frames, size_t capacity)
{
    if (!name || (capacity && !frames))
        return -EINVAL;
    TRC_INQUIRE_TO_END_OF_BLOCK;
    if (inquiry.failure)
        return inquiry.failure;
    const struct trc_history *history = trc_ledger_history();
    const struct trc_history_row *row =
        trc_history_row(history, trc_intern_find(trc_ledger_labels(), trc_text_of(name)));
    if (!row)
        return -ENOENT;
    for (size_t i = 0; i < TRC_MIN(capacity, history->finished); i++)
        frames[i] = figures_at(history, row, i + 1);
    return (int)history->finished;
}

static const char *name_of(const struct trc_history *history, uint32_t row)
{
    return row == TRC_NONE ? NULL
                           : trc_ledger_labels()->keys.items[history->rows.items[row].label].bytes;
}

static struct trc_frame_timer describe(const struct trc_history *history, uint32_t index,
                                       unsigned depth)
{
    const struct trc_history_row *row = &history->rows.items[index];
    struct trc_frame_timer timer = {
        .name = name_of(history, index), .parent = name_of(history, row->parent), .depth = depth};
    for (size_t age = history->finished; age > 0; age--) {
        timer.last = figures_at(history, row, age);
        timer.mean_total_ns += (double)timer.last.total_ns;
        timer.mean_self_ns += (double)timer.last.self_ns;
        timer.mean_calls += (double)timer.last.calls;
    }
    double frames = (double)TRC_MAX(history->finished, 1);
    timer.mean_total_ns /= frames;
    timer.mean_self_ns /= frames;
    timer.mean_calls /= frames;
    return timer;
}

struct family {
    uint32_t first_child;
    uint32_t next_sibling;
};

/* Returns the first root. Siblings are in the order of their rows, so an overlay does not jump. */
static uint32_t link_families(const struct trc_history *history, struct family *families)
{
    uint32_t first_root = TRC_NONE;
    for (size_t row = 0; row < history->rows.count; row++)
        families[row].first_child = TRC_NONE;
    for (uint32_t row = (uint32_t)history->rows.count; row-- > 0;) {
        uint32_t parent = history->rows.items[row].parent;
        uint32_t *first = parent == TRC_NONE ? &first_root : &families[parent].first_child;
        families[row].next_sibling = *first;
        *first = row;
    }
    return first_root;
}

static uint32_t next_in_tree(const struct trc_history *history, const struct family *families,
                             uint32_t row, unsigned *depth)
{
    if (families[row].first_child != TRC_NONE) {
        ++*depth;
        return families[row].first_child;
    }
    for (; *depth && families[row].next_sibling == TRC_NONE; --*depth)
        row = history->rows.items[row].parent;
    return families[row].next_sibling;
}

int trc_query_frame_tree(struct trc_frame_timer *timers, size_t capacity)
{
    if (capacity && !timers)
        return -EINVAL;
    TRC_INQUIRE_TO_END_OF_BLOCK;
    if (inquiry.failure)
        return inquiry.failure;
    const struct trc_history *history = trc_ledger_history();
    struct family *families = calloc(history->rows.count + 1, sizeof *families);
    if (!families)
        return -ENOMEM;
    unsigned depth = 0;
    uint32_t row = link_families(history, families);
    for (size_t i = 0; i < capacity && row != TRC_NONE; i++) {
        timers[i] = describe(history, row, depth);
        row = next_in_tree(history, families, row, &depth);
    }
    free(families);
    return (int)history->rows.count;
}

int trc_query_frames_pause(int paused)
{
    TRC_INQUIRE_TO_END_OF_BLOCK;
    if (!inquiry.failure)
        trc_ledger_history()->is_paused = paused;
    return inquiry.failure;
}

int trc_query_frames_reset(void)
{
    TRC_INQUIRE_TO_END_OF_BLOCK;
    if (!inquiry.failure)
        trc_history_reset(trc_ledger_history());
    return inquiry.failure;
}
