#include "cmd/analysis/thread_tallies.h"

#include "cmd/analysis/counting.h"
#include "cmd/analysis/saving.h"

enum {
    ROWS_AT_A_TIME = 8192
};

static uint32_t end_of_batch(const struct trc_road *road, uint32_t first)
{
    uint64_t most = (uint64_t)ROWS_AT_A_TIME * (road->sharing ? road->sharing->width : 1);
    uint32_t end = first;
    for (uint64_t rows = 0; end < road->trace.recordings.count && rows < most; end++) {
        const struct trc_recording *recording = &road->trace.recordings.items[end];
        /* A recording that another process has cataloged shows no labels. */
        size_t names = recording->labels.count ? recording->labels.count : 64;
        rows += (uint64_t)recording->stream_count * names;
    }
    return end;
}

/* Leaves `batch` fit only to be freed. */
static bool add_batch(struct trc_tally *into, struct trc_tally *batch,
                      const struct trc_trace *trace)
{
    if (!trc_tally_regroup(batch, trace, into->options.grouping))
        return false;
    if (into->rows.count)
        return trc_tally_merge(into, batch);
    struct trc_tally empty = *into;
    *into = *batch;
    into->options = empty.options;
    *batch = empty;
    return true;
}

static bool use_batch(struct trc_road *road, struct trc_range recordings,
                      const struct trc_thread_uses *uses, struct trc_slice_tables *tables,
                      struct trc_error *error)
{
    TRC_AUTO(trc_tally_free) struct trc_tally tally = {};
    struct trc_tally_options options = {TRC_BY_STREAM, .recordings = recordings};
    if (!trc_tally_take(&tally, road, options, error))
        return false;
    if (uses->summary_name && !trc_save_tally(tables, &tally, error))
        return trc_fail_within(error, "%s: ", uses->summary_name);
    return ((!uses->balance || trc_balance_add(uses->balance, &tally)) &&
            (!uses->tally || add_batch(uses->tally, &tally, &road->trace))) ||
           trc_out_of_memory(error);
}

bool trc_tally_threads(struct trc_road *road, const struct trc_thread_uses *uses,
                       struct trc_error *error)
{
    TRC_AUTO(trc_slice_tables_free)
    struct trc_slice_tables tables = {
        .road = road, .summarises = true, .writer = {.descriptor = uses->summary_descriptor}};
    if (!trc_slice_tables_start(&tables))
        return trc_out_of_memory(error);
    for (struct trc_range batch = {}; batch.end < road->trace.recordings.count;) {
        batch = (struct trc_range){batch.end, end_of_batch(road, batch.end)};
        if (!use_batch(road, batch, uses, &tables, error))
            return false;
    }
    if (uses->balance && !trc_balance_finish(uses->balance))
        return trc_out_of_memory(error);
    return !uses->summary_name || trc_slice_tables_finish(&tables, error) ||
           trc_fail_within(error, "%s: ", uses->summary_name);
}
