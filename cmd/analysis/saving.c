#include "cmd/analysis/saving.h"

struct saving {
    const struct trc_road *road;
    const struct trc_tally *tally;
    TRC_ARRAY(uint32_t) rows;
};

static void saving_free(struct saving *saving)
{
    trc_array_free(&saving->rows);
}

/* The same summary is the same bytes, however the work was shared out. */
static int compare_rows(const void *left, const void *right, void *context)
{
    const struct saving *saving = context;
    const struct trc_row_key *a = trc_tally_key(saving->tally, *(const uint32_t *)left);
    const struct trc_row_key *b = trc_tally_key(saving->tally, *(const uint32_t *)right);
    int order = TRC_COMPARE(a->group, b->group);
    order = order ? order : TRC_COMPARE(a->kind, b->kind);
    return order ? order
                 : trc_text_compare(trc_road_name(saving->road, a->name),
                                    trc_road_name(saving->road, b->name));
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
    bool is_saved = trc_slice_add_timer(tables, &timer, error);
    free(timer.readings);
    /* A meter keeps its column even if no whole call has a reading of it. */
    for (size_t i = 0; is_saved && i < tally->meters.count; i++)
        is_saved = trc_slice_label(tables, tally->meters.items[i].key, &(uint32_t){0}, error);
    return is_saved;
}

bool trc_save_tally(struct trc_slice_tables *tables, const struct trc_tally *tally,
                    struct trc_error *error)
{
    TRC_AUTO(saving_free) struct saving saving = {tables->road, tally, {0}};
    for (uint32_t row = 0; row < tally->rows.count; row++)
        if (!trc_array_push(&saving.rows, row))
            return trc_out_of_memory(error);
    if (saving.rows.count)
        qsort_r(saving.rows.items, saving.rows.count, sizeof(uint32_t), compare_rows, &saving);
    TRC_EACH(row, &saving.rows)
        if (!save_row(tables, tally, *row, error))
            return false;
    return true;
}
