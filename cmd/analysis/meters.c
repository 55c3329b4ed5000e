#include "cmd/analysis/meters.h"

#define KEY(name) TRC_METER_PREFIX name

static const char *const known_keys[] = {
    KEY("cpu_ns"),           KEY("user_ns"),         KEY("system_ns"),
    KEY("task_clock_ns"),    KEY("faults"),          KEY("major_faults"),
    KEY("page_faults"),      KEY("switches"),        KEY("involuntary_switches"),
    KEY("rss_bytes"),        KEY("cycles"),          KEY("ref_cycles"),
    KEY("instructions"),     KEY("stalls_frontend"), KEY("stalls_backend"),
    KEY("branches"),         KEY("branch_misses"),   KEY("l1d_loads"),
    KEY("l1d_load_misses"),  KEY("l1d_stores"),      KEY("l1d_store_misses"),
    KEY("llc_loads"),        KEY("llc_load_misses"), KEY("llc_stores"),
    KEY("llc_store_misses"),
};

const struct trc_meter_ratio trc_meter_ratios[TRC_METER_RATIOS] = {
    {"ipc", "instructions", "cycles", false},
    {"branch_miss_rate", "branch_misses", "branches", true},
    {"l1d_load_miss_rate", "l1d_load_misses", "l1d_loads", true},
    {"l1d_store_miss_rate", "l1d_store_misses", "l1d_stores", true},
    {"llc_load_miss_rate", "llc_load_misses", "llc_loads", true},
    {"llc_store_miss_rate", "llc_store_misses", "llc_stores", true},
};

static void add_column(struct trc_meter_columns *columns, const struct trc_intern *names,
                       uint32_t key)
{
    const char *name = names->keys.items[key].bytes + strlen(TRC_METER_PREFIX);
    columns->items[columns->count++] =
        (struct trc_meter_column){name, key, strstr(name, "_ns"), strcmp(name, "rss_bytes") == 0};
}

static bool is_raw_event(struct trc_text key)
{
    size_t start = strlen(KEY("r"));
    return key.size > start && memcmp(key.bytes, KEY("r"), start) == 0 &&
           start + strspn(key.bytes + start, "0123456789abcdefABCDEF") == key.size;
}

/* The first raw event in alphabetical order after `previous`, or TRC_NONE. */
static uint32_t next_raw_event(const struct trc_intern *names, uint32_t previous)
{
    const struct trc_text *keys = names->keys.items;
    uint32_t next = TRC_NONE;
    for (uint32_t key = 0; key < names->keys.count; key++)
        if (is_raw_event(keys[key]) &&
            (previous == TRC_NONE || trc_text_compare(keys[key], keys[previous]) > 0) &&
            (next == TRC_NONE || trc_text_compare(keys[key], keys[next]) < 0))
            next = key;
    return next;
}

void trc_meter_columns_find(struct trc_meter_columns *columns, const struct trc_intern *names)
{
    columns->count = 0;
    columns->scaled_key = trc_intern_find(names, trc_text_of(KEY("scaled")));
    for (size_t i = 0; i < TRC_COUNT_OF(known_keys); i++) {
        uint32_t key = trc_intern_find(names, trc_text_of(known_keys[i]));
        if (key != TRC_NONE)
            add_column(columns, names, key);
    }
    for (uint32_t key = next_raw_event(names, TRC_NONE);
         key != TRC_NONE && columns->count < TRC_MOST_METER_COLUMNS;
         key = next_raw_event(names, key))
        add_column(columns, names, key);
}

static bool add_reading(struct trc_meter_sums *sums, const struct trc_meter_columns *columns,
                        size_t column, unsigned __int128 reading, bool is_outermost)
{
    bool is_level = columns->items[column].is_level;
    if (!is_level && !is_outermost)
        return true;
    if (!trc_array_resize(&sums->values, columns->count))
        return false;
    unsigned __int128 *value = &sums->values.items[column];
    *value = is_level ? TRC_MAX(*value, reading) : *value + reading;
    sums->present |= 1ULL << column;
    return true;
}

/* `columns->count` if there is none. */
static size_t column_with_key(const struct trc_meter_columns *columns, uint32_t key)
{
    size_t column = 0;
    while (column < columns->count && columns->items[column].key != key)
        column++;
    return column;
}

bool trc_meter_sums_add_readings(struct trc_meter_sums *sums,
                                 const struct trc_meter_columns *columns,
                                 const struct trc_readings *readings)
{
    sums->metered += readings->metered;
    sums->scaled += readings->scaled;
    for (size_t i = 0; i < readings->count; i++) {
        size_t column = column_with_key(columns, readings->items[i].key);
        if (column < columns->count &&
            !add_reading(sums, columns, column, readings->items[i].amount, true))
            return false;
    }
    return true;
}

bool trc_meter_sums_list(const struct trc_meter_sums *sums, const struct trc_meter_columns *columns,
                         struct trc_timer *timer)
{
    if (!sums->metered)
        return true;
    if (!trc_timer_add_readings(timer, (size_t)__builtin_popcountll(sums->present)))
        return false;
    timer->readings->metered = sums->metered;
    timer->readings->scaled = sums->scaled;
    struct trc_reading *reading = timer->readings->items;
    for (size_t column = 0; column < columns->count; column++)
        if (trc_meter_sums_have(sums, column))
            *reading++ =
                (struct trc_reading){sums->values.items[column], columns->items[column].key};
    return true;
}

bool trc_meter_sums_add(struct trc_meter_sums *sums, const struct trc_meter_columns *columns,
                        const struct trc_block *block, const struct trc_span *span,
                        bool is_outermost)
{
    bool is_metered = false, is_scaled = false;
    TRC_EACH_VALUE(value, block, span) {
        if (value->type != TRC_TYPE_UNSIGNED)
            continue;
        is_scaled |= value->key == columns->scaled_key && value->bits;
        size_t column = column_with_key(columns, value->key);
        if (column == columns->count)
            continue;
        is_metered = true;
        if (!add_reading(sums, columns, column, value->bits, is_outermost))
            return false;
    }
    sums->metered += is_metered;
    sums->scaled += is_metered && is_scaled;
    return true;
}

bool trc_meter_sums_merge(struct trc_meter_sums *into, const struct trc_meter_columns *columns,
                          const struct trc_meter_sums *from, bool is_outermost)
{
    into->metered += from->metered;
    into->scaled += from->scaled;
    for (size_t column = 0; column < from->values.count; column++)
        if (trc_meter_sums_have(from, column) &&
            !add_reading(into, columns, column, from->values.items[column], is_outermost))
            return false;
    return true;
}

/* `columns->count` if there is none. */
static size_t column_named(const struct trc_meter_columns *columns, const char *name)
{
    size_t column = 0;
    while (column < columns->count && strcmp(columns->items[column].name, name) != 0)
        column++;
    return column;
}

bool trc_meter_columns_give(const struct trc_meter_columns *columns,
                            const struct trc_meter_ratio *ratio)
{
    return column_named(columns, ratio->dividend) < columns->count &&
           column_named(columns, ratio->divisor) < columns->count;
}

bool trc_meter_ratio_of(const struct trc_meter_sums *sums, const struct trc_meter_columns *columns,
                        const struct trc_meter_ratio *ratio, double *quotient)
{
    size_t dividend = column_named(columns, ratio->dividend);
    size_t divisor = column_named(columns, ratio->divisor);
    if (!trc_meter_sums_have(sums, dividend) || !trc_meter_sums_have(sums, divisor) ||
        !sums->values.items[divisor])
        return false;
    *quotient = (double)sums->values.items[dividend] / (double)sums->values.items[divisor];
    return true;
}

bool trc_list_unavailable_meters(struct trc_intern *names, const struct trc_road *road)
{
    for (uint32_t i = 0; i < road->trace.recordings.count; i++) {
        const char *list = road->trace.recordings.items[i].header.unavailable_meters;
        while (trc_road_keeps_recording(road, i) && *(list += strspn(list, ", "))) {
            struct trc_text name = {list, strcspn(list, ", ")};
            if (trc_intern_add(names, name) == TRC_NONE)
                return false;
            list += name.size;
        }
    }
    return true;
}
