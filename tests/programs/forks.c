/* Programs with children. */
#include "scenario.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>

static atomic_bool finished;

static void reap(pid_t child)
{
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void child_records(char **)
{
    pid_t child;
    start();
    record_spans("before", 5);
    {
        TRC_SCOPE("across");
        child = fork();
    }
    record_spans(child ? "parent" : "child", 3);
    if (child) {
        reap(child);
        report("child", child);
    }
    stop();
}

static void child_execs(char **words)
{
    start();
    TRC_SCOPE("parent");
    pid_t child = fork();
    if (child == 0) {
        execvp(words[0], words);
        _exit(1);
    }
    reap(child);
}

static void *record_new_names(void *)
{
    char name[32];
    for (int i = 0; !finished; i++) {
        snprintf(name, sizeof name, "busy %d", i % 5000);
        record_spans(name, 1);
    }
    return NULL;
}

static void fork_among_threads(char **words)
{
    start();
    start_threads(2, record_new_names);
    for (int64_t left = number(words[0]); left > 0; left--) {
        pid_t child = fork();
        if (child == 0) {
            record_spans("child", 10);
            _exit(trc_stop() != 0);
        }
        reap(child);
    }
    finished = true;
    join_threads();
    stop();
}

static void record_new_name(int)
{
    static unsigned count;
    char name[9] = "";
    for (unsigned i = 0, rest = count++; i < 8; i++, rest >>= 4)
        name[i] = (char)('a' + rest % 16);
    trc_begin(name);
    trc_end();
}

static void *allocate_under_signals(void *)
{
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    while (!finished) {
        void *volatile memory = malloc(5000);
        free(memory);
    }
    return NULL;
}

/* fork() locks malloc(), while a handler that has interrupted malloc() needs the library's lock. */
static void fork_against_a_handler(char **words)
{
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = record_new_name, .sa_flags = SA_RESTART},
              NULL);
    start();
    start_threads(1, allocate_under_signals);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    for (int64_t left = number(words[0]); left > 0; left--) {
        TRC_SCOPE("fork");
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        reap(child);
    }
    finished = true;
    join_threads();
    stop();
}

static void record_once(int)
{
    TRC_SCOPE("handler");
    finished = true;
}

static void *wait_for_ever(void *)
{
    pause();
    return NULL;
}

static void *end_at_once(void *)
{
    return NULL;
}

/* The threads take every stack that the parent's have left for reuse, and no signal. */
static void use_up_spare_stacks(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    for (size_t size = 16 << 20; size >= 64 << 10; size /= 2) {
        pthread_attr_setstacksize(&attributes, size);
        REQUIRE(pthread_create(&(pthread_t){}, &attributes, wait_for_ever, NULL) == 0);
    }
}

static void create_threads_under_signals(void)
{
    sigset_t all, none;
    pthread_attr_t attributes;
    sigfillset(&all);
    sigemptyset(&none);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    while (!finished) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, &attributes, end_at_once, NULL) == 0);
        pthread_join(thread, NULL);
    }
}

/* Each bit of `number` is one of the ways in which the children differ. */
static void work_until_interrupted(int64_t number)
{
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm, NULL);
    use_up_spare_stacks();
    struct sigaction action = {.sa_handler = record_once, .sa_flags = number & 1 ? SA_NODEFER : 0};
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 500}}, NULL);
    if (number & 2)
        create_threads_under_signals();
    else
        allocate_under_signals(NULL);
    _exit(number & 4 ? 0 : trc_stop() != 0);
}

/* All at once, since one that interrupts malloc() can take a second. */
static void children_start_in_handlers(char **words)
{
    start();
    for (int64_t left = number(words[0]); left > 0; left--) {
        pid_t child = fork();
        REQUIRE(child >= 0);
        if (child == 0)
            work_until_interrupted(left);
    }
    for (int status; wait(&status) > 0;)
        REQUIRE(status == 0);
    stop();
}

static void record_many(int)
{
    record_spans("handler", 200000);
}

/* Each generation starts in a handler, and records more there than a ring holds. */
static void generations_start_in_handlers(char **words)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = record_many}, NULL);
    start();
    for (int64_t left = number(words[0]); left > 0; left--) {
        pid_t child = fork();
        if (child) {
            reap(child);
            break;
        }
        raise(SIGUSR1);
    }
    stop();
}

/* The kernel allows this call only in a process with one thread. */
static void child_has_one_thread(char **)
{
    start();
    pid_t child = fork();
    if (child == 0)
        _exit(unshare(CLONE_THREAD) != 0 && errno == EINVAL);
    reap(child);
    stop();
}

const struct scenario fork_scenarios[] = {
    {"children_start_in_handlers", children_start_in_handlers},
    {"generations_start_in_handlers", generations_start_in_handlers},
    {"child_has_one_thread", child_has_one_thread},
    {"child_records", child_records},
    {"child_execs", child_execs},
    {"fork_among_threads", fork_among_threads},
    {"fork_against_a_handler", fork_against_a_handler},
    {NULL, NULL},
};
