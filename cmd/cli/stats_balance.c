/* `trc stats --balance`, for people and for programs. */
#include "cmd/cli/fields.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/stats_print.h"

#include <inttypes.h>
#include <stdio.h>

struct place {
    const struct trc_header *header;
    const struct trc_thread *thread;
};

static struct place place_of(const struct trc_balance *balance, const struct trc_load *load)
{
    const struct trc_trace *trace = &balance->road->trace;
    const struct trc_stream *stream = &trace->streams.items[load->thread];
    return (struct place){&trace->recordings.items[stream->recording].header, &stream->thread};
}

static const char *members_word(const struct trc_balance *balance)
{
    return balance->compares_threads ? "threads" : "ranks";
}

static void add_extreme_cells(struct trc_table *table, const struct trc_balance *balance,
                              const struct trc_load *load)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer cell = {};
    struct place place = place_of(balance, load);
    uint32_t rank_plus_one = place.header->rank_plus_one;
    char member[32];
    snprintf(member, sizeof member, "%s %" PRIu32, rank_plus_one ? "rank" : "pid",
             rank_plus_one ? rank_plus_one - 1 : place.header->pid);
    trc_buffer_append(&cell, place.thread->name.bytes, place.thread->name.size);
    trc_buffer_printf(&cell, " (%" PRIu32 ")", place.thread->tid);
    table->text.failed |= cell.failed;
    trc_table_add_duration(table, (__int128)load->ns);
    if (!balance->compares_threads)
        trc_table_add_string(table, member);
    trc_table_add_text(table, (struct trc_text){(char *)cell.items, cell.count});
}

/* A narrow screen gives up the threads of ranks first, and the ranks last. */
static const struct trc_table_column rank_columns[] = {
    {"span", false, true, 0}, {"lost", true, false, 0},   {"ranks", true, false, 3},
    {"mean", true, false, 0}, {"stddev", true, false, 4}, {"max", true, false, 0},
    {"in", false, false, 0},  {"thread", false, true, 5}, {"min", true, false, 1},
    {"in", false, false, 2},  {"thread", false, true, 6},
};

static const struct trc_table_column thread_columns[] = {
    {"span", false, true, 0}, {"lost", true, false, 0},   {"threads", true, false, 3},
    {"mean", true, false, 0}, {"stddev", true, false, 4}, {"max", true, false, 0},
    {"in", false, true, 0},   {"min", true, false, 1},    {"in", false, true, 2},
};

void trc_append_balance_table(struct trc_buffer *text, const struct trc_balance *balance,
                              size_t top, struct trc_screen screen)
{
    TRC_AUTO(trc_table_free)
    struct trc_table table = {.columns = balance->compares_threads ? thread_columns : rank_columns,
                              .column_count = balance->compares_threads
                                                  ? TRC_COUNT_OF(thread_columns)
                                                  : TRC_COUNT_OF(rank_columns)};
    for (size_t i = 0; i < top; i++) {
        const struct trc_spread *spread = &balance->spreads.items[i];
        trc_table_add_text(&table, trc_road_name(balance->road, spread->max.name));
        trc_table_add_duration(&table, (__int128)spread->lost_ns);
        trc_table_add_count(&table, spread->members);
        trc_table_add_duration(&table, (__int128)spread->mean_ns);
        trc_table_add_duration(&table, (__int128)spread->stddev_ns);
        add_extreme_cells(&table, balance, &spread->max);
        add_extreme_cells(&table, balance, &spread->min);
    }
    if (!top) {
        trc_buffer_append_string(text, "no spans\n");
        return;
    }
    trc_table_render(&table, screen, text);
    trc_stats_finish_table(text, top, balance->spreads.count - top);
    trc_buffer_printf(text, "total times over %s %s; lost is from the mean to the maximum\n",
                      trc_count_phrase(balance->members).text,
                      balance->members == 1 ? "thread" : members_word(balance));
}

static void add_extreme_fields(struct trc_fields *fields, const char *const keys[static 5],
                               const struct trc_balance *balance, const struct trc_load *load)
{
    static const struct trc_header no_header;
    static const struct trc_thread no_thread = {.name = {"", 0}};
    struct place place =
        load->calls ? place_of(balance, load) : (struct place){&no_header, &no_thread};
    trc_fields_add_whole(fields, keys[0], true, load->ns);
    trc_fields_add_rank(fields, keys[1], place.header->rank_plus_one);
    trc_fields_add_whole(fields, keys[2], true, place.header->pid);
    trc_fields_add_text(fields, keys[3], place.thread->name);
    trc_fields_add_whole(fields, keys[4], true, place.thread->tid);
}

/* A zeroed spread lists the keys alone. */
static void list_fields(struct trc_fields *fields, const struct trc_balance *balance,
                        const struct trc_spread *spread)
{
    static const char *const min_keys[] = {"min_ns", "min_rank", "min_pid", "min_thread",
                                           "min_tid"};
    static const char *const max_keys[] = {"max_ns", "max_rank", "max_pid", "max_thread",
                                           "max_tid"};
    fields->count = 0;
    trc_fields_add_text(fields, "name",
                        spread->calls ? trc_road_name(balance->road, spread->max.name)
                                      : trc_text_of(""));
    trc_fields_add_whole(fields, members_word(balance), true, spread->members);
    trc_fields_add_whole(fields, "count", true, spread->calls);
    trc_fields_add_whole(fields, "lost_ns", true, spread->lost_ns);
    trc_fields_add_whole(fields, "mean_ns", true, spread->mean_ns);
    trc_fields_add_whole(fields, "stddev_ns", true, spread->stddev_ns);
    add_extreme_fields(fields, min_keys, balance, &spread->min);
    add_extreme_fields(fields, max_keys, balance, &spread->max);
}

void trc_append_balance_json(struct trc_buffer *text, const struct trc_balance *balance, size_t top)
{
    struct trc_fields fields;
    trc_buffer_printf(text, "{\"%s\": %" PRIu32 ",\n \"spans\": [", members_word(balance),
                      balance->members);
    for (size_t i = 0; i < top; i++) {
        trc_buffer_append_string(text, i ? ",\n  " : "\n  ");
        list_fields(&fields, balance, &balance->spreads.items[i]);
        trc_append_json_object(text, &fields);
    }
    trc_buffer_append_string(text, "],\n");
    trc_stats_finish_json(text, balance->road);
}

void trc_append_balance_csv(struct trc_buffer *text, const struct trc_balance *balance, size_t top)
{
    struct trc_fields fields;
    list_fields(&fields, balance, &(struct trc_spread){});
    trc_append_csv_header(text, &fields);
    for (size_t i = 0; i < top; i++) {
        list_fields(&fields, balance, &balance->spreads.items[i]);
        trc_append_csv_row(text, "span", &fields);
    }
}
