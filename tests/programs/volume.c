/* Programs that record more than a buffer, a disk or a pipe holds. */
#include "scenario.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t noise(void)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return state ^ state >> 32;
}

/* Each round is two spans and a counter's value, and about 30 bytes that do not compress. */
static void record_rounds(int64_t count)
{
    for (int64_t round = 0; round < count; round++) {
        TRC_SCOPE("outer", TRC_ARG("a", noise()), TRC_ARG("b", noise()));
        TRC_COUNTER("progress", round);
        TRC_SCOPE("inner", TRC_ARG("c", noise()));
    }
}

/* PATH ROUNDS [wait|snapshot]: all rounds are inside the span "main". */
static void flood(char **words)
{
    report("start", trc_start(words[0], NULL));
    sleep_ms(5);
    report("before_main", monotonic_ns());
    TRC_BEGIN("main", TRC_ARG("job", "flood"));
    report("after_main", monotonic_ns());
    record_rounds(number(words[1]));
    if (words[2] && strcmp(words[2], "wait") == 0)
        wait_for_test();
    if (words[2] && strcmp(words[2], "snapshot") == 0)
        report("snapshot", trc_snapshot("snapshot.trc"));
    TRC_END();
    report("stop", trc_stop());
}

static void *do_job(void *)
{
    record_rounds(1000);
    return NULL;
}

/* JOBS: each has a thread of its own, and they run one after another. */
static void jobs(char **words)
{
    start();
    for (int64_t left = number(words[0]); left > 0; left--) {
        start_threads(1, do_job);
        join_threads();
    }
    stop();
}

static pthread_barrier_t turn;

static void *leave_a_span_open(void *)
{
    TRC_BEGIN("left open");
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    return NULL;
}

static ino_t trace_inode(void)
{
    struct stat status = {};
    REQUIRE(trc_flush() == 0 && stat("app.trc", &status) == 0);
    return status.st_ino;
}

/* A trim replaces the file. */
static void record_until_trimmed(void)
{
    for (ino_t inode = trace_inode(); trace_inode() == inode;)
        record_rounds(1000);
}

/* A thread is quiet from the start, and ends inside its span between the first two trims. */
static void quiet_thread(char **)
{
    start();
    pthread_barrier_init(&turn, NULL, 2);
    start_threads(1, leave_a_span_open);
    pthread_barrier_wait(&turn);
    record_until_trimmed();
    pthread_barrier_wait(&turn);
    join_threads();
    record_until_trimmed();
    stop();
}

static void new_strings(char **words)
{
    char text[64];
    start();
    for (int64_t left = number(words[0]); left > 0; left--) {
        snprintf(text, sizeof text, "request %" PRId64 " of a long day", left);
        TRC_SCOPE("request", TRC_ARG("id", text));
    }
    stop();
    report_peak_memory();
}

const struct scenario volume_scenarios[] = {
    {"flood", flood}, {"jobs", jobs}, {"quiet_thread", quiet_thread}, {"new_strings", new_strings},
    {NULL, NULL},
};
