/* Programs that die while they record. */
#include "scenario.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

enum {
    WORKERS = 3
};

/* The file "counts", which outlives the program. */
static volatile struct {
    uint64_t started;
    uint64_t returned_calls[WORKERS];
} *counts;
static int64_t rounds;

static void map_counts(void)
{
    int descriptor = open("counts", O_RDWR | O_CREAT | O_TRUNC, 0600);
    REQUIRE(ftruncate(descriptor, sizeof *counts) == 0);
    counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    REQUIRE(counts != MAP_FAILED);
}

/* test_deaths.py works out what any number of these calls leaves in the trace. */
static void *work(void *argument)
{
    static const char *const tags[] = {"red", "green", "a longer shade of blue"};
    int worker = *(int *)argument;
    char outer[32], progress[32];
    snprintf(outer, sizeof outer, "outer %d", worker);
    snprintf(progress, sizeof progress, "progress %d", worker);
    for (int64_t round = 0; round < rounds; round++) {
        TRC_BEGIN(outer, TRC_ARG("tag", tags[round % 3]));
        counts->returned_calls[worker]++;
        TRC_COUNTER(progress, round);
        counts->returned_calls[worker]++;
        TRC_BEGIN("inner", TRC_ARG("tag", worker));
        counts->returned_calls[worker]++;
        TRC_END();
        counts->returned_calls[worker]++;
        TRC_END();
        counts->returned_calls[worker]++;
    }
    return NULL;
}

/* A timer hits within microseconds of its mark, which a kill from outside cannot. */
static void arm_kill_if(const char *phase, char **words)
{
    int64_t delay_ns = number(words[1]);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value = {delay_ns / 1000000000, delay_ns % 1000000000}};
    timer_t timer;
    if (strcmp(phase, words[0]) != 0)
        return;
    REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    REQUIRE(timer_settime(timer, 0, &when, NULL) == 0);
}

/* PHASE DELAY_NS ROUNDS: dies that long after "start", "work" or "stop" begins. */
static void killed(char **words)
{
    rounds = number(words[2]);
    map_counts();
    arm_kill_if("start", words);
    start();
    counts->started = 1;
    arm_kill_if("work", words);
    start_threads(WORKERS, work);
    join_threads();
    arm_kill_if("stop", words);
    stop();
    pause();
}

/* HOW: "_exit", "abort", or a signal's number. */
static void die(char **words)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL); /* a sanitizer installs a handler */
    start();
    trc_thread_set_name("doomed");
    TRC_SCOPE("main");
    record_spans("work", 1000);
    TRC_SCOPE("last", TRC_ARG("path", "input.txt"));
    TRC_ANNOTATE(TRC_ARG("line", 42));
    if (strcmp(words[0], "_exit") == 0)
        _exit(7);
    if (strcmp(words[0], "abort") == 0)
        abort();
    raise((int)number(words[0]));
}

const struct scenario death_scenarios[] = {
    {"killed", killed},
    {"die", die},
    {NULL, NULL},
};
