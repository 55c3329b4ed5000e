#include "libtrace/readings.h"

#include "libtrace/meter_table.h"
#include "libtrace/registry.h"

struct trc_waiting_reading {
    size_t depth;
    uint32_t key;
    uint64_t amount;
};

static bool is_named(uint32_t key, const char *text)
{
    return trc_text_equal(trc_registry_text(key), trc_text_of(text));
}

static bool is_meter(uint32_t key, enum trc_type type)
{
    if (type != TRC_TYPE_UNSIGNED || key >= TRC_MAX_LABELS)
        return false;
    struct trc_text text = trc_registry_text(key);
    return text.size > strlen(TRC_METER_PREFIX) &&
           memcmp(text.bytes, TRC_METER_PREFIX, strlen(TRC_METER_PREFIX)) == 0;
}

/* A level is a state at the span's end, so it takes a maximum and not a sum. */
static bool is_level(uint32_t key)
{
    return is_named(key, trc_meter_table[TRC_METER_RSS].key);
}

static bool has_waiting(const struct trc_waiting_readings *waiting, size_t depth)
{
    return waiting->all.count && trc_array_last(&waiting->all)->depth == depth;
}

void trc_readings_forget(struct trc_waiting_readings *waiting, size_t depth)
{
    while (has_waiting(waiting, depth))
        waiting->all.count--;
}

bool trc_readings_note(struct trc_waiting_readings *waiting, size_t depth,
                       const struct trc_log_entry *site, struct trc_cursor values)
{
    const uint32_t *keys = (const uint32_t *)(site + 1);
    size_t count = site->size / sizeof *keys;
    for (size_t i = 0; i < count; i++)
        if (!depth || !is_meter(keys[i] >> 8, (enum trc_type)(keys[i] & 0xff)))
            return true;
    trc_readings_forget(waiting, depth);
    for (size_t i = 0; i < count; i++) {
        struct trc_waiting_reading reading = {.depth = depth, .key = keys[i] >> 8};
        trc_cursor_copy(&values, &reading.amount, sizeof reading.amount);
        if (!trc_array_push(&waiting->all, reading))
            return false;
    }
    return true;
}

/* It is added if it is new. NULL without memory. */
static struct trc_reading *reading_of(struct trc_timer *timer, uint32_t key)
{
    size_t count = timer->readings->count;
    for (size_t i = 0; i < count; i++)
        if (timer->readings->items[i].key == key)
            return &timer->readings->items[i];
    struct trc_readings *grown =
        realloc(timer->readings, sizeof *grown + (count + 1) * sizeof *grown->items);
    if (!grown)
        return NULL;
    timer->readings = grown;
    grown->items[grown->count++] = (struct trc_reading){.key = key};
    return &grown->items[count];
}

static bool add(struct trc_timer *timer, uint32_t key, unsigned __int128 amount)
{
    struct trc_reading *sum = reading_of(timer, key);
    if (sum)
        sum->amount = is_level(key) ? TRC_MAX(sum->amount, amount) : sum->amount + amount;
    return sum;
}

bool trc_readings_count(struct trc_waiting_readings *waiting, size_t depth, bool is_outermost,
                        struct trc_timer *timer)
{
    if (!has_waiting(waiting, depth))
        return true;
    if (!timer->readings && !trc_timer_add_readings(timer, 0))
        return false;
    bool is_scaled = false;
    for (; has_waiting(waiting, depth); waiting->all.count--) {
        const struct trc_waiting_reading *reading = trc_array_last(&waiting->all);
        if (is_named(reading->key, TRC_SCALED_KEY))
            is_scaled = true;
        else if ((is_outermost || is_level(reading->key)) &&
                 !add(timer, reading->key, reading->amount))
            return false;
    }
    timer->readings->metered++;
    timer->readings->scaled += is_scaled;
    return true;
}

bool trc_readings_merge(struct trc_timer *into, const struct trc_timer *from)
{
    if (!from->readings)
        return true;
    if (!into->readings && !trc_timer_add_readings(into, 0))
        return false;
    into->readings->metered += from->readings->metered;
    into->readings->scaled += from->readings->scaled;
    for (size_t i = 0; i < from->readings->count; i++)
        if (!add(into, from->readings->items[i].key, from->readings->items[i].amount))
            return false;
    return true;
}
