#include "scenario.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

enum {
    BROKEN_STATUS = 99,
    MOST_THREADS = 1000,
    STACK_BYTES = 2 << 20
};

static struct {
    pthread_t handle;
    int number;
} threads[MOST_THREADS];
static int thread_count;

void fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    _exit(BROKEN_STATUS);
}

void start(void)
{
    REQUIRE(trc_start("app.trc", NULL) == 0);
}

void stop(void)
{
    REQUIRE(trc_stop() == 0);
}

void report(const char *name, int64_t value)
{
    printf("%s %" PRId64 "\n", name, value);
    fflush(stdout);
}

void report_peak_memory(void)
{
    static const char field[] = "VmHWM:";
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, field, strlen(field)) == 0)
            report("peak_kib", number(line + strlen(field)));
    fclose(status);
}

void wait_for_test(void)
{
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF)
        continue;
}

int64_t number(const char *word)
{
    return strtoll(word, NULL, 10);
}

int64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void sleep_ms(int ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0)
        continue;
}

void record_spans(const char *name, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        TRC_SCOPE(name);
    }
}

void start_threads(int count, void *(*function)(void *))
{
    pthread_attr_t attributes;
    REQUIRE(count <= MOST_THREADS);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (int i = 0; i < count; i++) {
        threads[i].number = i;
        REQUIRE(pthread_create(&threads[i].handle, &attributes, function, &threads[i].number) == 0);
    }
    thread_count = count;
    pthread_attr_destroy(&attributes);
}

void join_threads(void)
{
    for (int i = 0; i < thread_count; i++)
        REQUIRE(pthread_join(threads[i].handle, NULL) == 0);
}
