#include "cmd/analysis/saving.h"

struct entry {
    struct trc_text name;
    uint32_t group;
    uint32_t kind;
    uint32_t row;
};

struct saving {
    TRC_ARRAY(struct entry) entries;
};

static void saving_free(struct saving *saving)
{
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

static bool save_row(struct trc_slice_tables *tables, const struct trc_tally *tally, uint32_t row,
                     struct trc_error *error)
{
    const struct trc_row_key *key = trc_tally_key(tally, row);
    struct trc_timer timer = {tally->rows.items[row].summary, tally->rows.items[row].gauge,
                              .stream = key->group, .name = key->name,
                              .kind = (enum trc_kind)key->kind};
    if (!trc_meter_sums_list(trc_tally_meter_sums(tally, row), &tally->meters, &timer))
        return trc_out_of_memory(error);
    bool is_saved = trc_slice_add_timer(tables, timer, error);
    free(timer.readings);
    /* A meter keeps its column even if no whole call has a reading of it. */
    for (size_t i = 0; is_saved && i < tally->meters.count; i++)
        is_saved = trc_slice_label(tables, tally->meters.items[i].key, &(uint32_t){0}, error);
    return is_saved;
}

bool trc_save_tally(struct trc_slice_tables *tables, const struct trc_tally *tally,
                    struct trc_error *error)
{
    TRC_AUTO(saving_free) struct saving saving = {0};
    for (uint32_t row = 0; row < tally->rows.count; row++) {
        const struct trc_row_key *key = trc_tally_key(tally, row);
        struct entry entry = {trc_road_name(tables->road, key->name), key->group, key->kind, row};
        if (!trc_array_push(&saving.entries, entry))
            return trc_out_of_memory(error);
    }
    trc_array_sort(&saving.entries, compare_entries);
    TRC_EACH(entry, &saving.entries) {
        if (trc_array_last(&saving.entries) - entry >= TRC_PREFETCH_LEAD) {
            const struct trc_row *soon = &tally->rows.items[entry[TRC_PREFETCH_LEAD / 2].row];
            trc_row_prefetch(&tally->rows.items[entry[TRC_PREFETCH_LEAD].row]);
            __builtin_prefetch(soon->summary.histogram.items);
            __builtin_prefetch(&tables->labels.items[soon->key.name]);
        }
        if (!save_row(tables, tally, entry->row, error))
            return false;
    }
    return true;
}
