/* Programs whose activities overlap, change threads, and outlast their recording or process. */
#include "scenario.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

enum {
    WORKERS = 2,
    OPEN_AT_ONCE = 4,
    CROWD = 5000
};

static trc_activity crowd[CROWD];
/* The file "counts", which outlives the program. */
static volatile uint64_t *returned_calls;

static void overlapping_activities(char **)
{
    start();
    TRC_BEGIN("around");
    trc_activity first = TRC_ACTIVITY_BEGIN("first", TRC_ARG("path", "a#b,c=d"));
    sleep_ms(1);
    trc_activity second = trc_activity_begin("second#n=7#");
    sleep_ms(1);
    REQUIRE(trc_activity_end(first) == 0);
    TRC_END();
    sleep_ms(1);
    REQUIRE(trc_activity_end(second) == 0);
    (void)TRC_ACTIVITY_BEGIN("endless", TRC_ARG("n", 8));
    stop();
}

static void *begin_crowd(void *)
{
    trc_thread_set_name("producer");
    for (int i = 0; i < CROWD; i++)
        crowd[i] = TRC_ACTIVITY_BEGIN("request", TRC_ARG("n", i));
    return NULL;
}

static void *end_crowd(void *)
{
    trc_thread_set_name("consumer");
    for (int i = 0; i < CROWD; i++)
        if (trc_activity_end(crowd[i]) == 0)
            TRC_INSTANT("ended");
    return NULL;
}

/* Takes the number of threads that each try to end them all, after the producer has exited. */
static void handed_over_activities(char **words)
{
    start();
    start_threads(1, begin_crowd);
    join_threads();
    start_threads((int)number(words[0]), end_crowd);
    join_threads();
    stop();
}

static void misused_activities(char **)
{
    report("handle_while_off", (int64_t)trc_activity_begin("unrecorded"));
    REQUIRE(trc_start("earlier.trc", NULL) == 0);
    trc_activity stale = trc_activity_begin("stale");
    stop();
    report("while_off", trc_activity_end(stale));
    start();
    trc_activity once = trc_activity_begin("once");
    report("earlier", trc_activity_end(stale));
    report("zero", trc_activity_end(0));
    report("first_end", trc_activity_end(once));
    (void)trc_activity_begin("bystander");
    report("second_end", trc_activity_end(once));
    report("made_up", trc_activity_end(UINT64_MAX));
    stop();
}

/* Each round begins an activity, and once enough are open ends the oldest. */
static void *juggle(void *argument)
{
    int worker = *(int *)argument;
    trc_activity open[OPEN_AT_ONCE];
    for (int round = 0; round < 20000; round++) {
        open[round % OPEN_AT_ONCE] = TRC_ACTIVITY_BEGIN(
            "job", TRC_ARG("worker", worker), TRC_ARG("round", round), TRC_ARG("tag", "some text"));
        returned_calls[worker]++;
        if (round + 1 >= OPEN_AT_ONCE) {
            REQUIRE(trc_activity_end(open[(round + 1) % OPEN_AT_ONCE]) == 0);
            returned_calls[worker]++;
        }
    }
    return NULL;
}

/* Takes the nanoseconds from the start of the work to the kill. */
static void killed_with_activities(char **words)
{
    int descriptor = open("counts", O_RDWR | O_CREAT | O_TRUNC, 0600);
    size_t size = WORKERS * sizeof *returned_calls;
    REQUIRE(ftruncate(descriptor, (off_t)size) == 0);
    returned_calls = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    REQUIRE(returned_calls != MAP_FAILED);
    start();
    start_threads(WORKERS, juggle);
    nanosleep(&(struct timespec){0, number(words[0])}, NULL);
    raise(SIGKILL);
}

/* The child inherits a handle, an entity and an open flow. */
static void forked_with_an_activity(char **)
{
    start();
    uint64_t layer = trc_entity("conv", "layer");
    trc_activity inherited = trc_activity_begin("parent's");
    TRC_SCOPE("send");
    trc_flow_out(42);
    pid_t child = fork();
    if (child == 0) {
        trc_activity own = TRC_ACTIVITY_BEGIN("child's", TRC_ARG_ENTITY("layer", layer));
        REQUIRE(trc_activity_end(inherited) == 0 && trc_activity_end(own) == 0);
        trc_begin("receive");
        trc_flow_in(42);
        trc_end();
        stop();
        _exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    report("child", child);
    REQUIRE(trc_activity_end(inherited) == 0);
}

/* Takes how many short activities pass while a long one is open. */
static void activity_flood(char **words)
{
    start();
    uint64_t layer = trc_entity("conv", "layer");
    trc_activity outer = TRC_ACTIVITY_BEGIN("long", TRC_ARG_ENTITY("layer", layer));
    for (uint64_t i = 0, count = (uint64_t)number(words[0]); i < count; i++)
        REQUIRE(trc_activity_end(TRC_ACTIVITY_BEGIN(
                    "short", TRC_ARG("noise", i * i * 0x9E3779B97F4A7C15))) == 0);
    REQUIRE(trc_snapshot("snapshot.trc") == 0);
    REQUIRE(trc_activity_end(outer) == 0);
    stop();
}

static volatile sig_atomic_t handled;

static void record_activity(int)
{
    trc_activity_end(TRC_ACTIVITY_BEGIN("in handler", TRC_ARG("tag", "text")));
    handled++;
}

static void interrupted_activities(char **)
{
    start();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = record_activity}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    int64_t count = 0;
    for (; handled < 500; count++)
        REQUIRE(trc_activity_end(TRC_ACTIVITY_BEGIN("interrupted")) == 0);
    signal(SIGALRM, SIG_IGN);
    stop();
    report("interrupted", count);
    report("handled", handled);
}

const struct scenario activity_scenarios[] = {
    {"overlapping_activities", overlapping_activities},
    {"handed_over_activities", handed_over_activities},
    {"misused_activities", misused_activities},
    {"killed_with_activities", killed_with_activities},
    {"forked_with_an_activity", forked_with_an_activity},
    {"activity_flood", activity_flood},
    {"interrupted_activities", interrupted_activities},
    {NULL, NULL},
};
