#include "cmd/analysis/name_sums.h"

struct sums {
    unsigned __int128 total_ns;
    unsigned __int128 self_ns;
    uint64_t count;
    uint64_t covered_until; /* as in a tally's row */
};

struct trc_name_table {
    TRC_ARRAY(struct sums) by_name;
    uint64_t spans_seen;
};

bool trc_name_sums_start(struct trc_name_sums *sums, const struct trc_road *road)
{
    if (!trc_array_resize(&sums->tables, road->workers))
        return false;
    TRC_EACH(table, &sums->tables)
        if (!trc_array_resize(&table->by_name, road->trace.names.keys.count))
            return false;
    return true;
}

void trc_name_sums_take(struct trc_name_sums *sums, const struct trc_block *block,
                        const struct trc_job *job)
{
    struct trc_name_table *table = &sums->tables.items[job->worker];
    uint64_t first = table->spans_seen;
    table->spans_seen += block->spans.count;
    for (size_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        struct sums *own = &table->by_name.items[span->name];
        if (span->kind != TRC_KIND_SPAN || span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        bool is_outermost = block->holds_activities || first + i >= own->covered_until;
        own->covered_until = TRC_MAX(own->covered_until, first + span->after);
        if (span->flags & TRC_SPAN_ENDS_LATER)
            continue;
        own->total_ns += is_outermost ? (uint64_t)(span->end_ns - span->begin_ns) : 0;
        own->self_ns += (uint64_t)span->self_ns;
        own->count++;
    }
    TRC_EACH(timer, &block->timers) {
        struct sums *own = &table->by_name.items[timer->name];
        own->total_ns += timer->summary.total_ns;
        own->self_ns += timer->summary.self_ns;
        own->count += timer->kind == TRC_KIND_SPAN ? timer->summary.count : 0;
    }
}

bool trc_name_sums_finish(struct trc_name_sums *sums, struct trc_tally *tally)
{
    TRC_EACH(table, &sums->tables) {
        for (uint32_t name = 0; name < table->by_name.count; name++) {
            const struct sums *own = &table->by_name.items[name];
            if (!own->count)
                continue;
            uint32_t row = trc_tally_add_row(
                tally, (struct trc_row_key){name, TRC_KIND_SPAN, TRC_NONE, TRC_NONE});
            if (row == TRC_NONE)
                return false;
            tally->rows.items[row].summary.total_ns += own->total_ns;
            tally->rows.items[row].summary.self_ns += own->self_ns;
            tally->rows.items[row].summary.count += own->count;
        }
        trc_array_free(&table->by_name);
    }
    trc_name_sums_free(sums);
    return true;
}

void trc_name_sums_free(struct trc_name_sums *sums)
{
    TRC_EACH(table, &sums->tables)
        trc_array_free(&table->by_name);
    trc_array_free(&sums->tables);
}
