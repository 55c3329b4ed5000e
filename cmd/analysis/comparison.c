#include "cmd/analysis/comparison.h"

struct adding {
    struct trc_ranking ranking;
    TRC_ARRAY(uint32_t) changes; /* by line */
    struct trc_buffer key;
};

static void adding_free(struct adding *adding)
{
    trc_ranking_free(&adding->ranking);
    trc_array_free(&adding->changes);
    trc_buffer_free(&adding->key);
}

/* TRC_NONE without memory. */
static uint32_t find_change(struct trc_comparison *comparison, struct trc_buffer *key,
                            uint32_t parent, struct trc_text name)
{
    key->count = 0;
    trc_buffer_append(key, &parent, sizeof parent);
    trc_buffer_append(key, name.bytes, name.size);
    uint32_t index =
        key->failed
            ? TRC_NONE
            : trc_intern_add(&comparison->keys, (struct trc_text){(char *)key->items, key->count});
    if (index != comparison->changes.count)
        return index;
    name.bytes = comparison->keys.keys.items[index].bytes + sizeof parent;
    return trc_array_push(&comparison->changes, (struct trc_change){name, .parent = parent})
               ? index
               : TRC_NONE;
}

static void add_run(struct trc_figure_sums *side, const unsigned __int128 *figures,
                    enum trc_figure judged)
{
    for (enum trc_figure figure = 0; figure < TRC_FIGURES; figure++)
        side->sums[figure] += figures[figure];
    side->squares += (long double)figures[judged] * (long double)figures[judged];
    side->runs++;
}

/* In the order of their names, so that the changes' numbers do not depend on the workers. */
bool trc_comparison_add(struct trc_comparison *comparison, enum trc_side side,
                        const struct trc_road *road, struct trc_tally *tally)
{
    TRC_AUTO(adding_free)
    struct adding adding = {.ranking = {.road = road, .tally = tally, .sort = TRC_SORT_BY_NAME}};
    unsigned __int128 whole[TRC_FIGURES] = {}, figures[TRC_FIGURES];
    if (!trc_ranking_make(&adding.ranking, SIZE_MAX))
        return false;
    TRC_EACH(line, &adding.ranking.kinds[TRC_KIND_SPAN].shown) {
        trc_ranking_prefetch(&adding.ranking, &adding.ranking.kinds[TRC_KIND_SPAN], line);
        uint32_t parent = line->parent == TRC_NONE ? TRC_NONE : adding.changes.items[line->parent];
        uint32_t index = find_change(comparison, &adding.key, parent,
                                     trc_road_name(road, trc_tally_key(tally, line->row)->name));
        if (index == TRC_NONE || !trc_array_push(&adding.changes, index))
            return false;
        for (enum trc_figure figure = 0; figure < TRC_FIGURES; figure++)
            figures[figure] = trc_figure_of(&tally->rows.items[line->row].summary, figure);
        add_run(&comparison->changes.items[index].sides[side], figures, comparison->figure);
        whole[TRC_FIGURE_COUNT] += figures[TRC_FIGURE_COUNT];
        whole[TRC_FIGURE_TOTAL] = whole[TRC_FIGURE_SELF] += figures[TRC_FIGURE_SELF];
    }
    add_run(&comparison->whole.sides[side], whole, comparison->figure);
    comparison->runs[side]++;
    return true;
}

uint32_t trc_change_runs(const struct trc_comparison *comparison, const struct trc_change *change,
                         enum trc_side side, enum trc_figure figure)
{
    return trc_figure_adds_up(figure) ? comparison->runs[side] : change->sides[side].runs;
}

unsigned __int128 trc_change_figure(const struct trc_comparison *comparison,
                                    const struct trc_change *change, enum trc_side side,
                                    enum trc_figure figure)
{
    uint32_t runs = trc_change_runs(comparison, change, side, figure);
    return runs ? (change->sides[side].sums[figure] + runs / 2) / runs : 0;
}

void trc_comparison_free(struct trc_comparison *comparison)
{
    trc_array_free(&comparison->changes);
    trc_intern_free(&comparison->keys);
    trc_array_free(&comparison->lines.shown);
}
