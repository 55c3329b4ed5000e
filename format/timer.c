#include "format/timer.h"

bool trc_timer_add_readings(struct trc_timer *timer, size_t count)
{
    timer->readings = calloc(1, sizeof *timer->readings + count * sizeof(struct trc_reading));
    if (timer->readings)
        timer->readings->count = count;
    return timer->readings;
}

bool trc_timer_merge(struct trc_timer *into, const struct trc_timer *from)
{
    if (!from->gauge)
        return trc_summary_merge(&into->summary, &from->summary);
    if (!into->gauge && !(into->gauge = calloc(1, sizeof *into->gauge)))
        return false;
    trc_gauge_merge(into->gauge, from->gauge);
    return true;
}

void trc_timer_free(struct trc_timer *timer)
{
    trc_summary_free(&timer->summary);
    free(timer->gauge);
    free(timer->readings);
    *timer = (struct trc_timer){.stream = timer->stream, .name = timer->name, .kind = timer->kind};
}
