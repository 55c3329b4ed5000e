#include "cmd/report/survey.h"

#include "cmd/analysis/counting.h"
#include "cmd/analysis/mark_names.h"
#include "cmd/analysis/name_sums.h"
#include "cmd/analysis/path_sums.h"
#include "cmd/analysis/shortlist.h"
#include "cmd/analysis/wide_paths.h"

/* What the first pass takes on. */
enum {
    MAX_EARLY_PATHS = 30000,
    MAX_EARLY_NAMES = 4000,
    MAX_RANK_ROWS = 20000,
};

enum {
    MAX_RANKED_TIMERS = 20
};

struct surveying {
    struct trc_survey *survey;
    struct trc_counting by_name, by_rank;
    struct trc_path_sums by_path;
    struct trc_wide_paths wide_paths;
    /* These are left for the second pass. */
    bool are_paths_late, are_names_late, are_ranks_late;
    struct trc_name_sums name_sums; /* stands in for `by_name` until then */
    struct trc_shortlist listed, ranked;
};

static void surveying_free(struct surveying *surveying)
{
    trc_counting_free(&surveying->by_name);
    trc_path_sums_free(&surveying->by_path);
    trc_counting_free(&surveying->by_rank);
    trc_wide_paths_free(&surveying->wide_paths);
    trc_name_sums_free(&surveying->name_sums);
    trc_shortlist_free(&surveying->listed);
    trc_shortlist_free(&surveying->ranked);
}

static int compare_ranks(const void *left, const void *right)
{
    return TRC_COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

size_t trc_survey_column_of(const struct trc_survey *survey, uint32_t rank)
{
    const uint32_t *found =
        bsearch(&rank, survey->ranks.items, survey->ranks.count, sizeof rank, compare_ranks);
    return found ? (size_t)(found - survey->ranks.items) : survey->ranks.count;
}

static bool list_ranks(struct trc_survey *survey)
{
    const struct trc_trace *trace = &survey->road->trace;
    for (uint32_t i = 0; i < trace->recordings.count; i++) {
        uint32_t process = trace->recordings.items[i].process;
        uint32_t rank_plus_one = trace->recordings.items[process].header.rank_plus_one;
        if (rank_plus_one && trc_road_keeps_recording(survey->road, i) &&
            !trc_array_push(&survey->ranks, rank_plus_one - 1))
            return false;
    }
    trc_array_sort(&survey->ranks, compare_ranks);
    size_t kept = 0;
    TRC_EACH(rank, &survey->ranks)
        if (!kept || *rank != survey->ranks.items[kept - 1])
            survey->ranks.items[kept++] = *rank;
    survey->ranks.count = kept > 1 ? kept : 0;
    return true;
}

static bool start(struct surveying *surveying)
{
    struct trc_survey *survey = surveying->survey;
    struct trc_road *road = survey->road;
    if (!trc_wide_paths_start(&surveying->wide_paths, road) || !list_ranks(survey) ||
        !trc_counting_start(&surveying->by_name, road, (struct trc_tally_options){}) ||
        !trc_path_sums_start(&surveying->by_path, road) ||
        !trc_counting_start(&surveying->by_rank, road,
                            (struct trc_tally_options){.grouping = TRC_BY_RANK}) ||
        !trc_timeline_start(&survey->timeline, road) || !trc_plots_start(&survey->plots, road))
        return false;
    size_t name_count = road->trace.names.keys.count;
    surveying->are_ranks_late = name_count * survey->ranks.count > MAX_RANK_ROWS;
    surveying->are_names_late = name_count > MAX_EARLY_NAMES;
    if (surveying->are_names_late)
        return trc_name_sums_start(&surveying->name_sums, road);
    if (!trc_slowest_start(&survey->slowest, road))
        return false;
    for (uint32_t name = 0; name < name_count; name++)
        trc_slowest_follow(&survey->slowest, name);
    return true;
}

static bool is_summary(const struct trc_road *road, const struct trc_block *block)
{
    const struct trc_trace *trace = &road->trace;
    return trace->recordings.items[trace->streams.items[block->stream].recording].header.is_summary;
}

static bool count_paths_early(struct surveying *surveying, const struct trc_block *block,
                              struct trc_job *job, struct trc_error *error)
{
    if (trc_path_sums_count(&surveying->by_path, job) > MAX_EARLY_PATHS)
        __atomic_store_n(&surveying->are_paths_late, true, __ATOMIC_RELAXED);
    return __atomic_load_n(&surveying->are_paths_late, __ATOMIC_RELAXED) ||
           trc_path_sums_take(&surveying->by_path, block, job, error);
}

/* The timeline comes last, since it waits for its turn. */
static bool take_first(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error)
{
    struct surveying *surveying = context;
    struct trc_survey *survey = surveying->survey;
    if (surveying->are_names_late)
        trc_name_sums_take(&surveying->name_sums, block, job);
    if ((!surveying->are_names_late &&
         !trc_counting_take(&surveying->by_name, block, job, error)) ||
        (survey->ranks.count && !surveying->are_ranks_late &&
         !trc_counting_take(&surveying->by_rank, block, job, error)))
        return false;
    if (is_summary(survey->road, block))
        return true;
    if (!trc_wide_paths_sample(&surveying->wide_paths, block, job) ||
        !trc_plots_take(&survey->plots, block, job) ||
        (!surveying->are_names_late && !trc_slowest_take(&survey->slowest, block, job)))
        return trc_out_of_memory(error);
    return count_paths_early(surveying, block, job, error) &&
           trc_timeline_take(&survey->timeline, block, job, error);
}

static bool has_frame_marks(const struct trc_road *road)
{
    return trc_mark_names_of(&road->trace).frame != TRC_NONE;
}

/* Finding frames reads the whole trace. Damage that it met would change the plan under the sinks.
 */
static bool check_whole_trace(struct trc_road *road, struct trc_error *error)
{
    int64_t from_ns = road->from_ns, to_ns = road->to_ns;
    return trc_road_set_window(road, INT64_MIN, INT64_MAX, error) &&
           trc_road_set_window(road, from_ns, to_ns, error);
}

/* Frames that cannot be told apart cost the report one section, and no more. */
static bool run_with_frames(struct trc_survey *survey, const struct trc_sink *sink,
                            struct trc_error *error)
{
    struct trc_road *road = survey->road;
    if (!has_frame_marks(road))
        return trc_road_run(road, sink, error);
    int64_t from_ns = road->from_ns, to_ns = road->to_ns;
    survey->frames.companion = from_ns == INT64_MIN ? sink : NULL;
    trc_frame_bars_watch(&survey->frame_bars, &survey->frames);
    bool has_frames = trc_frames_take(&survey->frames, road, TRC_FRAME_SELF, error);
    if (!has_frames && survey->frames.durations.count)
        return false;
    if (!has_frames)
        survey->frame_trouble = *error;
    return (has_frames && survey->frames.companion) ||
           (trc_road_set_window(road, from_ns, to_ns, error) && trc_road_run(road, sink, error));
}

static bool finish_tree(struct surveying *surveying, size_t max_paths)
{
    struct trc_survey *survey = surveying->survey;
    TRC_AUTO(trc_tally_free) struct trc_tally tally = {};
    if (!trc_path_sums_finish(&surveying->by_path, &tally))
        return false;
    surveying->are_paths_late |= tally.rows.count > max_paths;
    return tally.rows.count > max_paths || trc_call_tree_list(&survey->tree, survey->road, &tally);
}

static bool make_roster(struct surveying *surveying)
{
    struct trc_survey *survey = surveying->survey;
    TRC_AUTO(trc_tally_free) struct trc_tally sums = {};
    if (surveying->are_names_late)
        return trc_name_sums_finish(&surveying->name_sums, &sums) &&
               trc_roster_make(&survey->roster, survey->road, &sums);
    return trc_counting_finish(&surveying->by_name, &survey->tally) &&
           trc_roster_make(&survey->roster, survey->road, &survey->tally);
}

static bool finish_first(struct surveying *surveying)
{
    struct trc_survey *survey = surveying->survey;
    if (surveying->are_paths_late)
        trc_path_sums_free(&surveying->by_path);
    if ((!surveying->are_paths_late && !finish_tree(surveying, MAX_EARLY_PATHS)) ||
        (surveying->are_paths_late && !trc_wide_paths_choose(&surveying->wide_paths)) ||
        !trc_timeline_finish(&survey->timeline) || !trc_plots_finish(&survey->plots) ||
        !make_roster(surveying))
        return false;
    size_t room = TRC_MAX(MAX_RANK_ROWS / TRC_MAX(survey->ranks.count, 1), 1);
    survey->ranked_timers = TRC_MIN(TRC_MIN(room, MAX_RANKED_TIMERS), survey->roster.by_self.count);
    survey->is_tally_folded = surveying->are_names_late;
    survey->is_tree_folded = surveying->are_paths_late;
    return true;
}

static bool start_second(struct surveying *surveying)
{
    struct trc_survey *survey = surveying->survey;
    const struct trc_roster *roster = &survey->roster;
    surveying->listed.folded_name = surveying->ranked.folded_name =
        surveying->wide_paths.folded_name;
    surveying->ranked.has_only_spans = true;
    if (!trc_path_sums_start(&surveying->by_path, survey->road) ||
        !trc_shortlist_start(&surveying->listed, survey->road) ||
        !trc_shortlist_start(&surveying->ranked, survey->road) ||
        (surveying->are_names_late && !trc_slowest_start(&survey->slowest, survey->road)))
        return false;
    for (size_t i = 0; surveying->are_names_late && i < roster->listed; i++) {
        surveying->listed.is_listed.items[roster->names.items[i]] = true;
        trc_slowest_follow(&survey->slowest, roster->names.items[i]);
    }
    for (size_t i = 0; i < survey->ranked_timers; i++)
        surveying->ranked.is_listed.items[roster->by_self.items[i]] = true;
    return true;
}

static bool count_shortlist(struct trc_counting *counting, struct trc_shortlist *list,
                            const struct trc_block *block, struct trc_job *job,
                            struct trc_error *error)
{
    struct trc_block folded;
    return (trc_shortlist_fold(list, block, job, &folded) || trc_out_of_memory(error)) &&
           trc_counting_take(counting, &folded, job, error);
}

static bool take_second(void *context, const struct trc_block *block, struct trc_job *job,
                        struct trc_error *error)
{
    struct surveying *surveying = context;
    struct trc_block folded;
    if ((surveying->are_names_late &&
         !count_shortlist(&surveying->by_name, &surveying->listed, block, job, error)) ||
        (surveying->are_ranks_late &&
         !count_shortlist(&surveying->by_rank, &surveying->ranked, block, job, error)))
        return false;
    if (is_summary(surveying->survey->road, block))
        return true;
    if ((surveying->are_names_late && !trc_slowest_take(&surveying->survey->slowest, block, job)) ||
        (surveying->are_paths_late &&
         !trc_wide_paths_fold(&surveying->wide_paths, block, job, &folded)))
        return trc_out_of_memory(error);
    return !surveying->are_paths_late ||
           trc_path_sums_take(&surveying->by_path, &folded, job, error);
}

static bool run_second(struct surveying *surveying, struct trc_error *error)
{
    struct trc_sink sink = {surveying, take_second, .wants_all_metadata = surveying->are_names_late,
                            .takes_summaries = true, .needs_no_turns = true};
    if (!start_second(surveying))
        return trc_out_of_memory(error);
    if (!trc_road_run(surveying->survey->road, &sink, error))
        return false;
    return ((!surveying->are_paths_late || finish_tree(surveying, SIZE_MAX)) &&
            (!surveying->are_names_late ||
             trc_counting_finish(&surveying->by_name, &surveying->survey->tally))) ||
           trc_out_of_memory(error);
}

bool trc_survey_take(struct trc_survey *survey, struct trc_road *road, struct trc_error *error)
{
    TRC_AUTO(surveying_free) struct surveying surveying = {.survey = survey};
    survey->road = road;
    if (has_frame_marks(road) && !check_whole_trace(road, error))
        return false;
    if (!start(&surveying))
        return trc_out_of_memory(error);
    struct trc_sink sink = {&surveying, take_first, .wants_all_metadata = !surveying.are_names_late,
                            .takes_summaries = true};
    if (!run_with_frames(survey, &sink, error))
        return false;
    survey->frames.companion = NULL;
    if (!finish_first(&surveying))
        return trc_out_of_memory(error);
    bool is_anything_late =
        surveying.are_paths_late || surveying.are_names_late || surveying.are_ranks_late;
    if (is_anything_late && !run_second(&surveying, error))
        return false;
    return (trc_slowest_finish(&survey->slowest) &&
            trc_counting_finish(&surveying.by_rank, &survey->by_rank)) ||
           trc_out_of_memory(error);
}

void trc_survey_free(struct trc_survey *survey)
{
    trc_tally_free(&survey->tally);
    trc_roster_free(&survey->roster);
    trc_slowest_free(&survey->slowest);
    trc_timeline_free(&survey->timeline);
    trc_plots_free(&survey->plots);
    trc_call_tree_free(&survey->tree);
    trc_frames_free(&survey->frames);
    trc_frame_bars_free(&survey->frame_bars);
    trc_array_free(&survey->ranks);
    trc_tally_free(&survey->by_rank);
}
