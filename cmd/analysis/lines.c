#include "cmd/analysis/lines.h"

struct node {
    uint32_t first_child_plus_one;
    uint32_t next_plus_one;
    bool is_shown;
};

static void show_with_ancestors(struct node *nodes, const uint32_t *parents, uint32_t row)
{
    for (; row != TRC_NONE && !nodes[row].is_shown; row = parents[row])
        nodes[row].is_shown = true;
}

/* Links the rows to show under their parents, in order. Returns the first root, plus one. */
static uint32_t link_top_rows(struct node *nodes, const struct trc_ranked_rows *ranked, size_t top)
{
    const uint32_t *parents = ranked->parents.items;
    for (size_t i = 0; i < TRC_MIN(top, ranked->rows.count); i++)
        show_with_ancestors(nodes, parents, ranked->rows.items[i]);
    TRC_EACH(row, &ranked->pinned)
        show_with_ancestors(nodes, parents, *row);
    uint32_t first_root_plus_one = 0;
    for (size_t i = ranked->rows.count; i-- > 0;) {
        uint32_t row = ranked->rows.items[i], parent = parents[row];
        uint32_t *first =
            parent == TRC_NONE ? &first_root_plus_one : &nodes[parent].first_child_plus_one;
        if (nodes[row].is_shown) {
            nodes[row].next_plus_one = *first;
            *first = row + 1;
        }
    }
    return first_root_plus_one;
}

/* Without recursion, since a tree can be 500,000 deep. */
static bool list_lines(const struct node *nodes, uint32_t next_plus_one, struct trc_lines *lines)
{
    for (uint32_t parent = TRC_NONE, depth = 0; next_plus_one || parent != TRC_NONE;) {
        if (next_plus_one) {
            uint32_t row = next_plus_one - 1;
            if (!trc_array_push(&lines->shown, (struct trc_line){row, depth, parent}))
                return false;
            parent = (uint32_t)lines->shown.count - 1;
            next_plus_one = nodes[row].first_child_plus_one;
            depth++;
        } else {
            next_plus_one = nodes[lines->shown.items[parent].row].next_plus_one;
            parent = lines->shown.items[parent].parent;
            depth--;
        }
    }
    return true;
}

bool trc_lines_make(struct trc_lines *lines, const struct trc_ranked_rows *ranked, size_t top)
{
    struct node *nodes = calloc(ranked->parents.count + 1, sizeof *nodes);
    bool is_listed = nodes && list_lines(nodes, link_top_rows(nodes, ranked, top), lines);
    free(nodes);
    lines->left_out = ranked->rows.count - lines->shown.count;
    return is_listed;
}

void trc_ranked_rows_free(struct trc_ranked_rows *ranked)
{
    trc_array_free(&ranked->rows);
    trc_array_free(&ranked->parents);
    trc_array_free(&ranked->pinned);
}
