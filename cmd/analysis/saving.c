#include "cmd/analysis/saving.h"

struct entry {
    struct trc_text name;
    uint32_t group;
    uint32_t kind;
    uint32_t row;
    uint32_t name_number;
};

struct saving {
    struct trc_slice_tables *tables;
    const struct trc_tally *tally;
    TRC_ARRAY(struct entry) entries;
    const struct entry *first, *end; /* of the stream that is being saved */
    TRC_ARRAY(struct trc_summary_writer) workers;
};

static void saving_free(struct saving *saving)
{
    TRC_EACH(worker, &saving->workers)
        trc_summary_writer_free(worker);
    trc_array_free(&saving->workers);
    trc_array_free(&saving->entries);
}

/* The same summary is the same bytes, however the work was shared out. */
static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = TRC_COMPARE(a->group, b->group);
    order = order ? order : TRC_COMPARE(a->kind, b->kind);
    return order ? order : trc_text_compare(a->name, b->name);
}

static bool list_entries(struct saving *saving)
{
    const struct trc_tally *tally = saving->tally;
    for (uint32_t i = 0; i < tally->rows.count; i++) {
        const struct trc_row *row = &tally->rows.items[i];
        struct entry entry = {trc_road_name(saving->tables->road, row->key.name), row->key.group,
                              row->key.kind, i, row->key.name};
        if (trc_row_count(row) && !trc_array_push(&saving->entries, entry))
            return false;
    }
    trc_array_sort(&saving->entries, compare_entries);
    return true;
}

static bool add_row(const struct saving *saving, struct trc_summary_writer *timers, uint32_t index,
                    struct trc_error *error)
{
    const struct trc_tally *tally = saving->tally;
    const struct trc_row *row = &tally->rows.items[index];
    struct trc_timer timer = {row->summary, row->gauge, .stream = row->key.group,
                              .name = row->key.name, .kind = (enum trc_kind)row->key.kind};
    if (!trc_meter_sums_list(trc_tally_meter_sums(tally, index), &tally->meters, &timer))
        return trc_out_of_memory(error);
    bool is_added = trc_slice_add_timer(saving->tables, timers, timer, error);
    free(timer.readings);
    return is_added;
}

static bool save_chunk(void *context, struct trc_job *job, struct trc_error *error)
{
    const struct saving *saving = context;
    const struct trc_row *rows = saving->tally->rows.items;
    struct trc_summary_writer *timers = &saving->workers.items[job->worker];
    size_t before = job->number * TRC_TIMERS_PER_CHUNK;
    const struct entry *entries = saving->first + before;
    size_t count = TRC_MIN((size_t)(saving->end - entries), TRC_TIMERS_PER_CHUNK);
    for (size_t i = 0; i < count; i++)
        trc_row_prefetch(&rows[entries[i].row]);
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(rows[entries[i].row].summary.histogram.items);
    for (size_t i = 0; i < count; i++)
        if (!add_row(saving, timers, entries[i].row, error))
            return false;
    timers->chunk.first_event = before;
    return trc_summary_writer_encode(timers, error) && trc_job_wait_turn(job) &&
           trc_summary_writer_append(timers, error);
}

/* The labels come first, so that the workers only read the tables. */
static bool save_stream(struct saving *saving, struct trc_error *error)
{
    struct trc_slice_tables *tables = saving->tables;
    const struct trc_meter_columns *meters = &saving->tally->meters;
    uint32_t label, recording = tables->road->trace.streams.items[saving->first->group].recording;
    if (!trc_slice_go_to(tables, recording, error))
        return false;
    for (const struct entry *entry = saving->first; entry < saving->end; entry++)
        if (!trc_slice_label(tables, entry->name_number, &label, error))
            return false;
    /* A meter keeps its column even if no whole call has a reading of it. */
    for (size_t i = 0; i < meters->count; i++)
        if (!trc_slice_label(tables, meters->items[i].key, &label, error))
            return false;
    size_t chunks = (size_t)(saving->end - saving->first - 1) / TRC_TIMERS_PER_CHUNK + 1;
    return trc_run_jobs(chunks, tables->road->workers, true, save_chunk, saving, error);
}

bool trc_save_tally(struct trc_slice_tables *tables, const struct trc_tally *tally,
                    struct trc_error *error)
{
    TRC_AUTO(saving_free) struct saving saving = {.tables = tables, .tally = tally};
    if (!list_entries(&saving) || !trc_array_resize(&saving.workers, tables->road->workers))
        return trc_out_of_memory(error);
    TRC_EACH(worker, &saving.workers)
        worker->writer = &tables->writer;
    for (size_t first = 0, end = 0; first < saving.entries.count; first = end) {
        const struct entry *entries = saving.entries.items;
        while (end < saving.entries.count && entries[end].group == entries[first].group)
            end++;
        saving.first = entries + first;
        saving.end = entries + end;
        if (!save_stream(&saving, error))
            return false;
    }
    return true;
}
