#include "cmd/export/call_tree.h"

#include "cmd/analysis/path_sums.h"
#include "cmd/analysis/ranking.h"

bool trc_call_tree_list(struct trc_call_tree *tree, const struct trc_road *road,
                        struct trc_tally *tally)
{
    TRC_AUTO(trc_ranking_free)
    struct trc_ranking ranking = {.road = road, .tally = tally, .sort = TRC_SORT_BY_NAME};
    if (!trc_ranking_make(&ranking, SIZE_MAX))
        return false;
    tree->whole_ns = ranking.whole_ns;
    TRC_EACH(line, &ranking.kinds[TRC_KIND_SPAN].shown) {
        trc_ranking_prefetch(&ranking, &ranking.kinds[TRC_KIND_SPAN], line);
        const struct trc_summary *summary = &tally->rows.items[line->row].summary;
        struct trc_call_path path = {summary->total_ns, summary->self_ns, summary->count,
                                     trc_tally_key(tally, line->row)->name, line->depth};
        if (!trc_array_push(&tree->paths, path))
            return false;
    }
    return true;
}

bool trc_call_tree_take(struct trc_call_tree *tree, struct trc_road *road, struct trc_error *error)
{
    TRC_AUTO(trc_tally_free) struct trc_tally tally = {};
    TRC_AUTO(trc_path_sums_free) struct trc_path_sums sums = {};
    struct trc_sink sink = {&sums, trc_path_sums_take, .takes_summaries = true,
                            .waits_for_ends = true, .needs_no_turns = true};
    if (!trc_summaries_refuse(road, "call paths", error))
        return false;
    if (!trc_path_sums_start(&sums, road))
        return trc_out_of_memory(error);
    if (!trc_road_run(road, &sink, error))
        return false;
    return (trc_path_sums_finish(&sums, &tally) && trc_call_tree_list(tree, road, &tally)) ||
           trc_out_of_memory(error);
}

struct trc_text trc_call_path_name(const struct trc_road *road, const struct trc_call_path *path)
{
    struct trc_text name = trc_road_name(road, path->name);
    return name.size ? name : trc_text_of("(unnamed)");
}

void trc_call_tree_free(struct trc_call_tree *tree)
{
    trc_array_free(&tree->paths);
}
