/* Kinds of program that differ from the usual workload. It prints the callers' time in ns, and is
 * compiled as C++ too. */
#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trc.h>

#include "clock.h"

enum {
    MANY_NAMES = 100000,
    MANY_THREADS = 1000,
    DEPTH = 10000,
    OPEN_ACTIVITIES = 64,
    FRAME_EVENTS = 4096,
};

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

/* Every shape has some of these, so that each filter and view has something to find. */
static void mark_sometimes(uint64_t event)
{
    if (event % FRAME_EVENTS)
        return;
    TRC_SCOPE("mark", TRC_ARG("bytes", event));
    TRC_FRAME();
}

static void plain(uint64_t events)
{
    for (uint64_t event = 0; event < events; event += 2) {
        mark_sometimes(event);
        TRC_SCOPE("outer");
        TRC_SCOPE("inner");
    }
}

static void many_names(uint64_t events)
{
    static char texts[MANY_NAMES][16];
    for (unsigned name = 0; name < MANY_NAMES && name < events; name++)
        snprintf(texts[name], sizeof texts[name], "name %u", name);
    for (uint64_t event = 0, state = 1; event < events; event++) {
        mark_sometimes(event);
        trc_begin(
            texts[next_random(&state) % (events < MANY_NAMES ? events : (uint64_t)MANY_NAMES)]);
        trc_end();
    }
}

static void *run_plain(void *events)
{
    plain(*(uint64_t *)events);
    return NULL;
}

static void threads(uint64_t events)
{
    static pthread_t handles[MANY_THREADS];
    uint64_t share = events / MANY_THREADS;
    for (size_t i = 0; i < MANY_THREADS; i++)
        if (pthread_create(&handles[i], NULL, run_plain, &share))
            errx(1, "cannot start a thread");
    for (size_t i = 0; i < MANY_THREADS; i++)
        pthread_join(handles[i], NULL);
}

static void descend(uint64_t event, unsigned depth) /* NOLINT(misc-no-recursion) */
{
    TRC_SCOPE("descend");
    mark_sometimes(event + depth);
    if (depth + 1 < DEPTH)
        descend(event, depth + 1);
}

static void recursion(uint64_t events)
{
    for (uint64_t event = 0; event < events; event += DEPTH)
        descend(event, 0);
}

static void arguments(uint64_t events)
{
    char path[] = "/data/00000000.bin", user[] = "user-00000000";
    for (uint64_t event = 0, state = 1; event < events; event++) {
        uint64_t random = next_random(&state);
        for (unsigned digit = 0; digit < 8; digit++) {
            path[6 + digit] = "0123456789abcdef"[event >> 4 * (7 - digit) & 15];
            user[5 + digit] = "0123456789abcdef"[random >> 4 * digit & 15];
        }
        mark_sometimes(event);
        TRC_SCOPE("request", TRC_ARG("path", path), TRC_ARG("user", user),
                  TRC_ARG("bytes", random % 8192), TRC_ARG("id", event),
                  TRC_ARG("ratio", (double)random / 7), TRC_ARG("cached", (bool)(random & 1)),
                  TRC_ARG("retries", random % 3), TRC_ARG("method", "GET"));
    }
}

static void counters(uint64_t events)
{
    for (uint64_t event = 0, state = 1; event < events; event += 2) {
        mark_sometimes(event);
        TRC_COUNTER("queue depth", next_random(&state) % 1000);
        TRC_COUNTER("load", (double)next_random(&state) / 1e9);
    }
}

static void activities(uint64_t events)
{
    trc_activity open[OPEN_ACTIVITIES] = {0};
    for (uint64_t event = 0, state = 1; event < events; event++) {
        trc_activity *place = &open[next_random(&state) % OPEN_ACTIVITIES];
        mark_sometimes(event);
        trc_activity_end(*place);
        *place = TRC_ACTIVITY_BEGIN("request");
    }
    for (size_t i = 0; i < OPEN_ACTIVITIES; i++)
        trc_activity_end(open[i]);
}

static const struct {
    const char *name;
    void (*run)(uint64_t events);
} shapes[] = {{"plain", plain},          {"names", many_names},    {"threads", threads},
              {"recursion", recursion},  {"arguments", arguments}, {"counters", counters},
              {"activities", activities}};

int main(int count, char **given)
{
    for (size_t i = 0; count == 4 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(given[1], shapes[i].name) != 0)
            continue;
        if (trc_start(given[3], NULL) != 0)
            errx(1, "%s: cannot start recording", given[3]);
        uint64_t begin_ns = monotonic_ns();
        shapes[i].run(strtoull(given[2], NULL, 10));
        printf("%" PRIu64 "\n", monotonic_ns() - begin_ns);
        return trc_stop() != 0;
    }
    errx(2, "usage: SHAPE EVENTS OUTPUT");
}
