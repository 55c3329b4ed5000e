/* Programs that handle signals. */
#include "scenario.h"

#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int handled;

static void record_in_handler(int signal_number)
{
    TRC_SCOPE("handler", TRC_ARG("signal", signal_number));
    handled++;
}

/* Once, after a delay: a repeating timer would starve the program on a slow machine. */
static void arm(timer_t timer, long delay_ns)
{
    REQUIRE(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, delay_ns}}, NULL) == 0);
}

static timer_t timer_for(int signal_number)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal_number};
    timer_t timer;
    REQUIRE(sigaction(signal_number, &(struct sigaction){.sa_handler = record_in_handler}, NULL) ==
            0);
    REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    return timer;
}

/* Two signals close together, so that one handler also interrupts the other. */
static void interrupted_spans(char **)
{
    timer_t first = timer_for(SIGUSR1), second = timer_for(SIGUSR2);
    int64_t spans = 0;
    start();
    for (int round = 1; round <= 2000; round++) {
        arm(first, 20000);
        arm(second, 18000 + round * 3);
        for (; handled < 2 * round; spans++) {
            TRC_SCOPE("work", TRC_ARG("signal", "none"));
        }
    }
    stop();
    report("work", spans);
    report("handler", handled);
}

/* Each signal would end the program if any thread had it unblocked. */
static void blocked_signals(char **)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGALRM, SIGPIPE};
    start();
    for (size_t i = 0; i < sizeof signals / sizeof signals[0]; i++) {
        sigset_t one, before;
        int taken = 0;
        sigemptyset(&one);
        sigaddset(&one, signals[i]);
        pthread_sigmask(SIG_BLOCK, &one, &before);
        REQUIRE(!sigismember(&before, signals[i]));
        kill(getpid(), signals[i]);
        record_spans("work", 1);
        REQUIRE(trc_flush() == 0);
        REQUIRE(sigwait(&one, &taken) == 0 && taken == signals[i]);
    }
    stop();
}

static void fill_the_ring(int)
{
    record_spans("handler", 200000);
}

static ssize_t raise_on_write(void *, const char *, size_t size)
{
    raise(SIGUSR1);
    return (ssize_t)size;
}

/* malloc_stats() prints while it holds an arena's lock, so the signal surely comes under that. */
static void handler_locks_the_writer_out(char **)
{
    static char line[256];
    FILE *usual = stderr,
         *raising = fopencookie(NULL, "w", (cookie_io_functions_t){.write = raise_on_write});
    setvbuf(raising, line, _IOLBF, sizeof line);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = fill_the_ring}, NULL);
    start();
    stderr = raising;
    malloc_stats();
    stderr = usual;
    report("stop", trc_stop());
}

/* As a server's threads do, which is no sign of a handler that holds a lock. */
static void record_with_signals_blocked(char **words)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    REQUIRE(trc_start(words[0], NULL) == 0);
    record_spans("work", number(words[1]));
    stop();
}

static void *come_late(void *)
{
    pthread_setname_np(pthread_self(), "latecomer");
    record_spans("late", 1);
    return NULL;
}

/* The first spans make the whole ring and the name of a wait ready, so the later ones need no lock
 * and wait only for the writer. */
static void record_beside_a_latecomer(char **)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    start();
    record_spans("trc.wait", 1);
    record_spans("work", 200000);
    start_threads(1, come_late);
    sleep_ms(300);
    record_spans("work", 200000);
    join_threads();
    stop();
}

const struct scenario signal_scenarios[] = {
    {"record_beside_a_latecomer", record_beside_a_latecomer},
    {"handler_locks_the_writer_out", handler_locks_the_writer_out},
    {"record_with_signals_blocked", record_with_signals_blocked},
    {"interrupted_spans", interrupted_spans},
    {"blocked_signals", blocked_signals},
    {NULL, NULL},
};
