#include "cmd/report/baseline.h"

#include "cmd/analysis/path_sums.h"
#include "cmd/analysis/wide_paths.h"
#include "cmd/cli/reading.h"

enum {
    MAX_NOTES_SIZE = 4000
};

struct hashes {
    TRC_ARRAY(uint64_t) by_path;
    TRC_ARRAY(uint64_t) callers; /* by depth */
};

static void hashes_free(struct hashes *hashes)
{
    trc_array_free(&hashes->by_path);
    trc_array_free(&hashes->callers);
}

static bool hash_tree(struct hashes *hashes, const struct trc_call_tree *tree,
                      const struct trc_road *road)
{
    TRC_EACH(path, &tree->paths) {
        if (!trc_array_resize(&hashes->callers, (size_t)path->depth + 2))
            return false;
        uint64_t *caller = &hashes->callers.items[path->depth];
        caller[1] = trc_path_hash(*caller, trc_road_name(road, path->name));
        if (!trc_array_push(&hashes->by_path, caller[1]))
            return false;
    }
    return true;
}

struct gathering {
    struct trc_baseline *baseline;
    struct hashes wanted;
    bool has_summary;
};

static void gathering_free(struct gathering *gathering)
{
    hashes_free(&gathering->wanted);
}

/* Of one run. Only the wanted paths are counted, so that its other paths take no memory. */
struct folding {
    struct trc_wide_paths paths;
    struct trc_path_sums sums;
    struct trc_tally tally;
    struct trc_call_tree tree;
    struct hashes found;
};

static void folding_free(struct folding *folding)
{
    trc_wide_paths_free(&folding->paths);
    trc_path_sums_free(&folding->sums);
    trc_tally_free(&folding->tally);
    trc_call_tree_free(&folding->tree);
    hashes_free(&folding->found);
}

static bool take_block(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error)
{
    struct folding *folding = context;
    struct trc_block folded;
    return (trc_wide_paths_fold(&folding->paths, block, job, &folded) ||
            trc_out_of_memory(error)) &&
           trc_path_sums_take(&folding->sums, &folded, job, error);
}

static bool start_folding(struct folding *folding, const struct hashes *wanted,
                          struct trc_road *road)
{
    TRC_EACH(hash, &wanted->by_path)
        if (trc_intern_add(&folding->paths.chosen, TRC_KEY(*hash)) == TRC_NONE)
            return false;
    return trc_wide_paths_start(&folding->paths, road) && trc_path_sums_start(&folding->sums, road);
}

static bool finish_folding(struct folding *folding, struct trc_baseline *baseline,
                           const struct trc_road *road)
{
    if (!trc_path_sums_finish(&folding->sums, &folding->tally) ||
        !trc_call_tree_list(&folding->tree, road, &folding->tally) ||
        !hash_tree(&folding->found, &folding->tree, road))
        return false;
    for (size_t i = 0; i < folding->found.by_path.count; i++) {
        uint32_t index =
            trc_intern_find(&folding->paths.chosen, TRC_KEY(folding->found.by_path.items[i]));
        if (index != TRC_NONE)
            baseline->path_ns.items[index] += folding->tree.paths.items[i].total_ns;
    }
    *trc_array_last(&baseline->path_ns) += folding->tree.whole_ns;
    return true;
}

static bool add_run(void *context, struct trc_road *road, struct trc_error *error)
{
    struct gathering *gathering = context;
    struct trc_baseline *baseline = gathering->baseline;
    if (baseline->notes.count < MAX_NOTES_SIZE)
        trc_reading_notes(&baseline->notes, road);
    baseline->is_damaged |= trc_trace_is_damaged(&road->trace);
    for (uint32_t i = 0; i < road->trace.recordings.count; i++)
        gathering->has_summary |=
            road->trace.recordings.items[i].header.is_summary && trc_road_keeps_recording(road, i);
    if (gathering->has_summary || !gathering->wanted.by_path.count)
        return true;
    TRC_AUTO(folding_free) struct folding folding = {};
    struct trc_sink sink = {&folding, take_block, .takes_summaries = true, .needs_no_turns = true};
    return (start_folding(&folding, &gathering->wanted, road) || trc_out_of_memory(error)) &&
           trc_road_run(road, &sink, error) &&
           (finish_folding(&folding, baseline, road) || trc_out_of_memory(error));
}

/* A timer that the survey's tally has folded may be the one that changed. */
static bool add_new_side(struct trc_comparison *comparison, struct trc_survey *survey,
                         struct trc_error *error)
{
    TRC_AUTO(trc_tally_free) struct trc_tally whole = {};
    return (!survey->is_tally_folded ||
            trc_tally_take(&whole, survey->road, (struct trc_tally_options){}, error)) &&
           (trc_comparison_add(comparison, TRC_NEW, survey->road,
                               survey->is_tally_folded ? &whole : &survey->tally) ||
            trc_out_of_memory(error));
}

bool trc_baseline_take(struct trc_baseline *baseline, const char *path, struct trc_survey *survey,
                       const struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(gathering_free) struct gathering gathering = {.baseline = baseline};
    struct trc_comparison *comparison = &baseline->comparison;
    struct trc_shortfall shortfall = {};
    baseline->path = path;
    *comparison = TRC_USUAL_COMPARISON;
    comparison->figure = TRC_FIGURE_SELF;
    if (!hash_tree(&gathering.wanted, &survey->tree, survey->road) ||
        !trc_array_resize(&baseline->path_ns, survey->tree.paths.count + 1))
        return trc_out_of_memory(error);
    if (!trc_runs_compare(comparison, TRC_BASE, (char *)path, invocation,
                          &(struct trc_run_watcher){add_run, &gathering}, &shortfall, error) ||
        !add_new_side(comparison, survey, error))
        return false;
    uint32_t runs = comparison->runs[TRC_BASE];
    TRC_EACH(ns, &baseline->path_ns)
        *ns = (*ns + runs / 2) / runs;
    if (gathering.has_summary)
        trc_array_free(&baseline->path_ns);
    return (!baseline->notes.failed && trc_comparison_judge(comparison, SIZE_MAX)) ||
           trc_out_of_memory(error);
}

void trc_baseline_free(struct trc_baseline *baseline)
{
    trc_comparison_free(&baseline->comparison);
    trc_buffer_free(&baseline->notes);
    trc_array_free(&baseline->path_ns);
}
