#include "cmd/report/roster.h"

#include "cmd/export/colour.h"

enum {
    MAX_TEXT_SIZE = TRC_MAX_LISTED_TIMERS * TRC_PAGE_NAME_SIZE
};

static uint32_t name_at(const struct trc_ranking *ranking, size_t rank)
{
    return trc_tally_key(ranking->tally, ranking->kinds[TRC_KIND_SPAN].shown.items[rank].row)->name;
}

static bool enrol(struct trc_roster *roster, const struct trc_ranking *ranking, size_t rank,
                  size_t *text_size)
{
    uint32_t name = name_at(ranking, rank);
    if (roster->numbers.items[name] != TRC_UNNAMED_TIMER ||
        roster->names.count == TRC_UNNAMED_TIMER || *text_size >= MAX_TEXT_SIZE)
        return true;
    *text_size += TRC_MIN(trc_road_name(ranking->road, name).size, TRC_PAGE_NAME_SIZE);
    roster->numbers.items[name] = (uint32_t)roster->names.count;
    return trc_array_push(&roster->names, name);
}

bool trc_roster_make(struct trc_roster *roster, const struct trc_road *road,
                     struct trc_tally *tally)
{
    TRC_AUTO(trc_ranking_free)
    struct trc_ranking by_total = {.road = road, .tally = tally, .sort = TRC_FIGURE_TOTAL};
    TRC_AUTO(trc_ranking_free)
    struct trc_ranking by_self = {.road = road, .tally = tally, .sort = TRC_FIGURE_SELF};
    size_t name_count = road->trace.names.keys.count, text_size = 0;
    if (!trc_ranking_make(&by_self, SIZE_MAX) || !trc_ranking_make(&by_total, SIZE_MAX) ||
        !trc_array_resize(&roster->numbers, name_count) ||
        !trc_array_resize(&roster->colours, name_count))
        return false;
    TRC_EACH(number, &roster->numbers)
        *number = TRC_UNNAMED_TIMER;
    for (size_t rank = 0; rank < by_self.kinds[TRC_KIND_SPAN].shown.count; rank++) {
        roster->colours.items[name_at(&by_self, rank)] = trc_colour_at_rank(rank);
        if (!trc_array_push(&roster->by_self, name_at(&by_self, rank)) ||
            !enrol(roster, &by_self, rank, &text_size) ||
            !enrol(roster, &by_total, rank, &text_size))
            return false;
    }
    roster->listed = TRC_MIN(roster->names.count, TRC_MAX_LISTED_TIMERS);
    return true;
}

void trc_roster_free(struct trc_roster *roster)
{
    trc_array_free(&roster->by_self);
    trc_array_free(&roster->names);
    trc_array_free(&roster->numbers);
    trc_array_free(&roster->colours);
}
