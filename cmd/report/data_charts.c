/* The frames' bars and the ranks' heat map. */
#include "cmd/report/data.h"
#include "cmd/report/json.h"

static void start_frame(struct trc_buffer *out, const struct trc_roster *roster,
                        const struct trc_slow_frame *frame, bool has_means)
{
    trc_page_raw(out, NULL, "{");
    trc_page_whole(out, "number", frame->number);
    trc_page_whole(out, "start_ns", frame->start_ns);
    trc_page_whole(out, "duration_ns", frame->duration_ns);
    trc_page_raw(out, "timers", "[");
    TRC_EACH(timer, &frame->grown) {
        trc_page_raw(out, NULL, "[");
        trc_page_whole(out, NULL, roster->numbers.items[timer->name]);
        trc_page_whole(out, NULL, timer->self_ns);
        if (has_means)
            trc_page_whole(out, NULL, timer->mean_ns);
        trc_buffer_append_string(out, "]");
    }
    trc_buffer_append_string(out, "]");
}

void trc_page_add_frames(struct trc_buffer *out, struct trc_survey *survey)
{
    trc_page_text(out, "frame_trouble", trc_text_of(survey->frame_trouble.message), SIZE_MAX);
    if (!survey->frame_bars.all.count)
        return;
    trc_page_raw(out, "frames", "{");
    for (enum trc_figure figure = 0; figure < TRC_FIGURES; figure++)
        trc_page_whole(out, trc_figures[figure].key,
                       (__int128)trc_figure_of(&survey->frames.durations, figure));
    trc_page_whole(out, "first", survey->frames.first);
    trc_page_whole(out, "per_bar", survey->frame_bars.frames_per_bar);
    trc_page_raw(out, "slowest", "[");
    TRC_EACH(frame, &survey->frames.slowest) {
        start_frame(out, &survey->roster, frame, true);
        trc_buffer_append_string(out, "}");
    }
    trc_buffer_append_string(out, "]");
    trc_page_raw(out, "bars", "[");
    TRC_EACH(bar, &survey->frame_bars.all) {
        start_frame(out, &survey->roster, &bar->slowest, false);
        trc_page_whole(out, "self_ns", (__int128)bar->self_ns);
        trc_page_whole(out, "count", bar->frame_count);
        trc_page_whole(out, "mean_ns",
                       (__int128)((bar->sum_ns + bar->frame_count / 2) / bar->frame_count));
        trc_buffer_append_string(out, "}");
    }
    trc_buffer_append_string(out, "]}");
}

/* `sums` has room for every rank. */
static void add_heat_row(struct trc_buffer *out, const struct trc_survey *survey, uint32_t name,
                         unsigned __int128 *sums)
{
    const struct trc_tally *tally = &survey->by_rank;
    memset(sums, 0, survey->ranks.count * sizeof *sums);
    for (uint32_t row = 0; row < tally->rows.count; row++) {
        const struct trc_row_key *key = trc_tally_key(tally, row);
        if (key->name != name)
            continue;
        size_t column = trc_survey_column_of(survey, key->group);
        if (column < survey->ranks.count)
            sums[column] += tally->rows.items[row].summary.self_ns;
    }
    trc_page_raw(out, NULL, "{");
    trc_page_whole(out, "timer", survey->roster.numbers.items[name]);
    trc_page_raw(out, "self_ns", "[");
    for (size_t column = 0; column < survey->ranks.count; column++)
        trc_page_whole(out, NULL, (__int128)sums[column]);
    trc_buffer_append_string(out, "]}");
}

void trc_page_add_ranks(struct trc_buffer *out, const struct trc_survey *survey)
{
    if (!survey->ranks.count || !survey->ranked_timers)
        return;
    unsigned __int128 *sums = calloc(survey->ranks.count, sizeof *sums);
    out->failed |= !sums;
    trc_page_raw(out, "ranks", "{");
    trc_page_raw(out, "numbers", "[");
    TRC_EACH(rank, &survey->ranks)
        trc_page_whole(out, NULL, *rank);
    trc_buffer_append_string(out, "]");
    trc_page_raw(out, "rows", "[");
    for (size_t i = 0; sums && i < survey->ranked_timers; i++)
        add_heat_row(out, survey, survey->roster.by_self.items[i], sums);
    trc_buffer_append_string(out, "]}");
    free(sums);
}
