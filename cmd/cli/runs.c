#include "cmd/cli/runs.h"

#include "cmd/analysis/counting.h"
#include "cmd/analysis/inputs.h"
#include "cmd/analysis/lifetimes.h"
#include "cmd/cli/message.h"

/* A file that holds one rank of a run. */
struct part {
    char *path;
    uint32_t rank;
    uint32_t place; /* in the order of the names */
};

struct reader {
    struct trc_comparison *comparison;
    enum trc_side side;
    const struct trc_run_watcher *watcher;
    struct trc_shortfall *shortfall;
    struct trc_invocation invocation; /* a view of the command's, with a run's paths */
    struct trc_inputs entries;
    TRC_ARRAY(struct part) parts;
    TRC_ARRAY(char *) paths;
    struct trc_intern runs_seen;
    struct trc_lifetimes lifetimes; /* of the runs that are not folders */
};

static void reader_free(struct reader *reader)
{
    trc_inputs_free(&reader->entries);
    trc_array_free(&reader->parts);
    trc_array_free(&reader->paths);
    trc_intern_free(&reader->runs_seen);
    trc_lifetimes_free(&reader->lifetimes);
}

static bool open_run(struct reader *reader, char **paths, size_t count, struct trc_road *road,
                     struct trc_error *error)
{
    reader->invocation.request.paths.items = paths;
    reader->invocation.request.paths.count = count;
    return trc_reading_start(road, &reader->invocation, error);
}

/* A run beside its copy or its summary would pass for two runs with no noise between them. */
static uint32_t number_run(struct reader *reader, const struct trc_road *road,
                           const struct trc_tally *tally)
{
    uint64_t key[2] = {};
    for (uint32_t i = 0; i < road->trace.recordings.count; i++)
        if (road->trace.recordings.items[i].process == i)
            key[0] += road->trace.recordings.items[i].header.run;
    TRC_EACH(row, &tally->rows)
        key[1] += (uint64_t)row->summary.sum_ns;
    return trc_intern_add(&reader->runs_seen, TRC_KEY(key));
}

static bool add_run(struct reader *reader, struct trc_road *road, struct trc_error *error)
{
    TRC_AUTO(trc_tally_free) struct trc_tally tally = {};
    struct trc_comparison *comparison = reader->comparison;
    if (!trc_tally_take(&tally, road, (struct trc_tally_options){.as_tree = comparison->as_tree},
                        error))
        return false;
    const char *path = reader->invocation.request.paths.items[0];
    uint32_t number = number_run(reader, road, &tally);
    bool is_repeated = number < comparison->runs[reader->side];
    if (is_repeated)
        trc_print_message("%s: this run was given more than once, and counts once", path);
    else if (number == TRC_NONE || !trc_comparison_add(comparison, reader->side, road, &tally) ||
             (!trc_is_folder(path) && !trc_lifetimes_add(&reader->lifetimes, road, &tally)))
        return trc_out_of_memory(error);
    trc_reading_finish(road);
    struct trc_shortfall shortfall = trc_reading_shortfall(road);
    reader->shortfall->is_incomplete |= shortfall.is_incomplete;
    reader->shortfall->is_unfinished |= shortfall.is_unfinished;
    return is_repeated || !reader->watcher ||
           reader->watcher->watch(reader->watcher->context, road, error);
}

/* TRC_NONE unless every recording has the same rank. */
static uint32_t only_rank(const struct trc_trace *trace)
{
    uint32_t rank_plus_one = trace->recordings.items[0].header.rank_plus_one;
    TRC_EACH(recording, &trace->recordings)
        if (recording->header.rank_plus_one != rank_plus_one)
            return TRC_NONE;
    return rank_plus_one - 1;
}

static bool read_entry(struct reader *reader, char **path, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    if (!open_run(reader, path, 1, &road, error))
        return false;
    struct part part = {*path, only_rank(&road.trace), (uint32_t)reader->parts.count};
    if (part.rank == TRC_NONE || reader->entries.paths.count == 1 || trc_is_folder(*path))
        return add_run(reader, &road, error);
    return trc_array_push(&reader->parts, part) || trc_out_of_memory(error);
}

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->rank != b->rank ? TRC_COMPARE(a->rank, b->rank) : TRC_COMPARE(a->place, b->place);
}

/* Sorts the parts by rank, and returns how many each has, or 0 if they differ in that. */
static size_t count_repeats(struct reader *reader)
{
    const struct part *parts = reader->parts.items;
    size_t count = reader->parts.count, repeats = 1;
    trc_array_sort(&reader->parts, compare_parts);
    while (repeats < count && parts[repeats].rank == parts[0].rank)
        repeats++;
    for (size_t i = 1; i < count; i++)
        if ((parts[i].rank == parts[i - 1].rank) != (i % repeats != 0))
            return 0;
    return count % repeats ? 0 : repeats;
}

static bool read_parts(struct reader *reader, const char *folder, struct trc_error *error)
{
    size_t repeats = count_repeats(reader);
    if (!repeats || reader->comparison->runs[reader->side])
        return trc_fail(error,
                        "%s: it is not clear which of its ranks make one run; give each run a "
                        "folder in it, or merge each into one file",
                        folder);
    for (size_t run = 0; run < repeats; run++) {
        TRC_AUTO(trc_road_free) struct trc_road road = {};
        reader->paths.count = 0;
        for (size_t i = run; i < reader->parts.count; i += repeats)
            if (!trc_array_push(&reader->paths, reader->parts.items[i].path))
                return trc_out_of_memory(error);
        if (!open_run(reader, reader->paths.items, reader->paths.count, &road, error) ||
            !add_run(reader, &road, error))
            return false;
    }
    return true;
}

bool trc_runs_compare(struct trc_comparison *comparison, enum trc_side side, char *path,
                      const struct trc_invocation *invocation,
                      const struct trc_run_watcher *watcher, struct trc_shortfall *shortfall,
                      struct trc_error *error)
{
    TRC_AUTO(reader_free)
    struct reader reader = {comparison, side, watcher, shortfall, .invocation = *invocation};
    if (trc_is_folder(path) ? !trc_inputs_add_folder(&reader.entries, path, true, error)
                            : !trc_inputs_list(&reader.entries, &path, 1, error))
        return false;
    if (!reader.entries.paths.count)
        return trc_fail(error, "%s: this folder has no trace", path);
    TRC_EACH(entry, &reader.entries.paths)
        if (!read_entry(&reader, entry, error))
            return false;
    if (reader.parts.count && !read_parts(&reader, path, error))
        return false;
    return trc_lifetimes_check(&reader.lifetimes, error);
}
