#include "cmd/analysis/ranking.h"

struct entry {
    unsigned __int128 weight;
    const char *name; /* here, since going by way of the row would miss the cache twice more */
    uint32_t name_size;
    uint32_t row;
};

/* By row. */
struct node {
    uint32_t depth;
    /* Among the rows of its depth and above, to order rows that differ only in path. */
    uint32_t rank;
};

struct sorting {
    struct trc_ranking *ranking;
    TRC_ARRAY(struct entry) entries;
    TRC_ARRAY(struct node) nodes;
};

static void sorting_free(struct sorting *sorting)
{
    trc_array_free(&sorting->entries);
    trc_array_free(&sorting->nodes);
}

static int compare_groups(const struct trc_tally *tally, uint32_t a, uint32_t b)
{
    if (tally->options.grouping != TRC_BY_ARG || a == TRC_NONE || b == TRC_NONE)
        return TRC_COMPARE(a, b);
    struct trc_value left = trc_tally_arg(tally, a), right = trc_tally_arg(tally, b);
    if (left.type != right.type)
        return TRC_COMPARE(left.type, right.type);
    if (left.type == TRC_TYPE_STRING)
        return trc_text_compare(trc_value_text(&left), trc_value_text(&right));
    return TRC_COMPARE(left.integer, right.integer);
}

static int compare_namesakes(const struct sorting *sorting, uint32_t left, uint32_t right)
{
    const struct trc_ranking *ranking = sorting->ranking;
    const struct trc_row_key *a = trc_tally_key(ranking->tally, left);
    const struct trc_row_key *b = trc_tally_key(ranking->tally, right);
    if (a->group != b->group || a->parent == TRC_NONE || b->parent == TRC_NONE)
        return compare_groups(ranking->tally, a->group, b->group);
    return TRC_COMPARE(sorting->nodes.items[a->parent].rank, sorting->nodes.items[b->parent].rank);
}

static int compare_depths(const void *left, const void *right, void *context)
{
    const struct node *nodes = ((const struct sorting *)context)->nodes.items;
    return TRC_COMPARE(nodes[((const struct entry *)left)->row].depth,
                       nodes[((const struct entry *)right)->row].depth);
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const struct sorting *sorting = context;
    const struct entry *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    int order = sorting->ranking->tally->options.as_tree ? compare_depths(left, right, context) : 0;
    order = order ? order
                  : trc_text_compare((struct trc_text){a->name, a->name_size},
                                     (struct trc_text){b->name, b->name_size});
    return order ? order : compare_namesakes(sorting, a->row, b->row);
}

static void sort_entries(struct sorting *sorting, size_t first, size_t end,
                         int (*compare)(const void *, const void *, void *))
{
    if (end > first)
        qsort_r(sorting->entries.items + first, end - first, sizeof(struct entry), compare,
                sorting);
}

/* Level by level, since a row's rank rests on its parent's. */
static void rank_paths(struct sorting *sorting)
{
    const struct entry *entries = sorting->entries.items;
    sort_entries(sorting, 0, sorting->entries.count, compare_depths);
    for (size_t first = 0, end = 0; first < sorting->entries.count; first = end) {
        while (end < sorting->entries.count &&
               !compare_depths(&entries[first], &entries[end], sorting))
            end++;
        sort_entries(sorting, first, end, compare_entries);
        for (size_t i = first; i < end; i++)
            sorting->nodes.items[entries[i].row].rank = (uint32_t)i;
    }
}

static bool collect(struct sorting *sorting, enum trc_kind kind, enum trc_figure sort)
{
    struct trc_tally *tally = sorting->ranking->tally;
    sorting->entries.count = 0;
    for (uint32_t i = 0; i < sorting->nodes.count; i++) {
        struct trc_row *row = &tally->rows.items[i];
        const struct trc_row_key *key = trc_tally_key(tally, i);
        uint64_t count = trc_row_count(row);
        if (key->kind != kind)
            continue;
        if (key->parent != TRC_NONE)
            sorting->nodes.items[i].depth = sorting->nodes.items[key->parent].depth + 1;
        else
            sorting->ranking->whole_ns +=
                tally->options.as_tree ? row->summary.total_ns : row->summary.self_ns;
        struct trc_text name = trc_road_name(sorting->ranking->road, key->name);
        struct entry entry = {0, name.bytes, (uint32_t)name.size, i};
        if (sort != TRC_SORT_BY_NAME)
            entry.weight = kind == TRC_KIND_SPAN ? trc_figure_of(&row->summary, sort) : count;
        if (count && !trc_array_push(&sorting->entries, entry))
            return false;
    }
    return true;
}

static bool list_lines(struct sorting *sorting, size_t top, struct trc_lines *lines)
{
    const struct trc_tally *tally = sorting->ranking->tally;
    TRC_AUTO(trc_ranked_rows_free) struct trc_ranked_rows ranked = {};
    for (uint32_t row = 0; sorting->entries.count && row < tally->rows.count; row++)
        if (!trc_array_push(&ranked.parents, trc_tally_key(tally, row)->parent))
            return false;
    TRC_EACH(entry, &sorting->entries)
        if (!trc_array_push(&ranked.rows, entry->row))
            return false;
    return trc_lines_make(lines, &ranked, top);
}

bool trc_ranking_make(struct trc_ranking *ranking, size_t top)
{
    TRC_AUTO(sorting_free) struct sorting sorting = {.ranking = ranking};
    if (!trc_array_resize(&sorting.nodes, ranking->tally->rows.count))
        return false;
    ranking->overhead_ns = trc_tally_overhead_ns(ranking->tally);
    for (enum trc_kind kind = TRC_KIND_SPAN; kind <= TRC_KIND_COUNTER; kind++) {
        if (!collect(&sorting, kind, ranking->sort))
            return false;
        if (ranking->tally->options.as_tree)
            rank_paths(&sorting);
        sort_entries(&sorting, 0, sorting.entries.count, compare_entries);
        if (!list_lines(&sorting, top, &ranking->kinds[kind]))
            return false;
    }
    return true;
}

void trc_ranking_prefetch(const struct trc_ranking *ranking, const struct trc_lines *lines,
                          const struct trc_line *line)
{
    if (trc_array_last(&lines->shown) - line < TRC_PREFETCH_LEAD)
        return;
    const struct trc_row *rows = ranking->tally->rows.items;
    const struct trc_row *later = &rows[line[TRC_PREFETCH_LEAD / 2].row];
    const struct trc_text *names = ranking->road->trace.names.keys.items;
    trc_row_prefetch(&rows[line[TRC_PREFETCH_LEAD].row]);
    __builtin_prefetch(later->summary.histogram.items);
    __builtin_prefetch(&names[later->key.name]);
    __builtin_prefetch(names[rows[line[TRC_PREFETCH_LEAD / 4].row].key.name].bytes);
}

void trc_ranking_free(struct trc_ranking *ranking)
{
    for (size_t kind = 0; kind < TRC_COUNT_OF(ranking->kinds); kind++)
        trc_array_free(&ranking->kinds[kind].shown);
}
