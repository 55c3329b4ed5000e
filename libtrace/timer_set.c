#include "libtrace/timer_set.h"

#include "libtrace/readings.h"

enum {
    MOST_TIMERS_APART = 16384
};

uint32_t trc_timer_set_place(struct trc_timer_set *set, uint32_t thread, uint32_t label,
                             enum trc_kind kind)
{
    uint32_t key[] = {thread, label, kind};
    if (!trc_array_reserve(&set->timers, set->timers.count + 1))
        return TRC_NONE;
    uint32_t place = trc_intern_add(&set->keys, TRC_KEY(key));
    if (place == set->timers.count)
        set->timers.items[set->timers.count++] =
            (struct trc_timer){.stream = thread, .name = label, .kind = kind};
    return place;
}

uint32_t trc_timer_set_admit(const struct trc_timer_set *set, uint32_t thread, uint32_t label,
                             enum trc_kind kind)
{
    uint32_t key[] = {thread, label, kind};
    bool fits = set->timers.count < MOST_TIMERS_APART ||
                trc_intern_find(&set->keys, TRC_KEY(key)) != TRC_NONE;
    return fits ? thread : TRC_FOLDED_THREAD;
}

bool trc_timer_set_add(struct trc_timer_set *set, uint32_t thread, const struct trc_timer *timer)
{
    if (!trc_timer_count(timer))
        return true;
    uint32_t place = trc_timer_set_place(set, thread, timer->name, timer->kind);
    return place != TRC_NONE && trc_timer_merge(&set->timers.items[place], timer) &&
           trc_readings_merge(&set->timers.items[place], timer);
}

void trc_timer_set_free(struct trc_timer_set *set)
{
    TRC_EACH(timer, &set->timers)
        trc_timer_free(timer);
    trc_array_free(&set->timers);
    trc_intern_free(&set->keys);
}
