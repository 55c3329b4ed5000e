/* Programs whose threads come and go at awkward moments. */
#include "scenario.h"

#include <sched.h>
#include <stdatomic.h>

enum {
    BUSY_THREADS = 3,
    THREADS_AT_ONCE = 10
};

static atomic_bool finished;
static atomic_long rounds;
static pthread_barrier_t all_alive;

static void *record_until_finished(void *)
{
    while (!finished) {
        TRC_SCOPE("outer", TRC_ARG("text", "some metadata"));
        record_spans("inner", 2);
        rounds++;
    }
    return NULL;
}

static void let_threads_record(void)
{
    for (long goal = rounds + 200; rounds < goal;)
        sched_yield();
}

/* COUNT: records to 0.trc, 1.trc and so on. */
static void stop_among_threads(char **words)
{
    start_threads(BUSY_THREADS, record_until_finished);
    for (int i = 0; i < number(words[0]); i++) {
        char path[32];
        snprintf(path, sizeof path, "%d.trc", i);
        REQUIRE(trc_start(path, NULL) == 0);
        let_threads_record();
        stop();
    }
    finished = true;
    join_threads();
}

static void exit_among_threads(char **)
{
    start();
    start_threads(BUSY_THREADS, record_until_finished);
    let_threads_record();
}

static void *record_briefly(void *)
{
    TRC_SCOPE("brief");
    return NULL;
}

static void short_threads(char **words)
{
    start();
    for (int64_t left = number(words[0]); left > 0; left -= THREADS_AT_ONCE) {
        start_threads(THREADS_AT_ONCE, record_briefly);
        join_threads();
    }
    stop();
    report_peak_memory();
}

static void *record_together(void *argument)
{
    char name[32];
    snprintf(name, sizeof name, "worker %d", *(int *)argument);
    trc_thread_set_name(name);
    TRC_SCOPE("alive");
    pthread_barrier_wait(&all_alive);
    record_spans("work", 500);
    pthread_barrier_wait(&all_alive);
    return NULL;
}

static void live_threads(char **words)
{
    start();
    pthread_barrier_init(&all_alive, NULL, (unsigned)number(words[0]));
    start_threads((int)number(words[0]), record_together);
    join_threads();
    stop();
}

static void *outlive_main(void *)
{
    sleep_ms(20);
    record_spans("worker", 3);
    return NULL;
}

static void main_thread_exits(char **)
{
    start();
    record_spans("main", 1);
    start_threads(1, outlive_main);
    pthread_exit(NULL);
}

static void *leave_span_open(void *)
{
    TRC_BEGIN("abandoned");
    return NULL;
}

static void thread_exits_in_span(char **)
{
    start();
    start_threads(1, leave_span_open);
    join_threads();
    sleep_ms(5);
    TRC_INSTANT("joined");
    stop();
}

const struct scenario thread_scenarios[] = {
    {"stop_among_threads", stop_among_threads},
    {"exit_among_threads", exit_among_threads},
    {"short_threads", short_threads},
    {"live_threads", live_threads},
    {"main_thread_exits", main_thread_exits},
    {"thread_exits_in_span", thread_exits_in_span},
    {NULL, NULL},
};
