/* Calls that never return. */
#include "traced.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

static sigjmp_buf target;

APART void jump(void)
{
    siglongjmp(target, 1);
}

APART void small(void)
{
    jump();
}

APART void large(void)
{
    char bytes[10000];
    KEEP(bytes);
    jump();
}

APART void recover(void)
{
    if (!sigsetjmp(target, 0))
        small();
}

/* All from one place, so that each call takes the return address of the one before. */
static void retries(void)
{
    static void (*volatile const attempts[])(void) = {small, small, large, large, small, leaf};
    for (volatile int i = 0; i < 6; i++)
        if (!sigsetjmp(target, 0))
            attempts[i]();
    recover();
    leaf();
}

APART void climb(int depth)
{
    if (depth == 3)
        siglongjmp(target, 1);
    if (depth != 1 || !sigsetjmp(target, 0))
        climb(depth + 1);
    if (depth == 0)
        leaf();
}

static void recursion(void)
{
    climb(0);
    leaf();
}

APART void quit(void)
{
    pthread_exit(NULL);
}

static void destructor(void *unused)
{
    (void)unused;
    leaf();
}

static void *worker(void *key)
{
    pthread_setspecific(*(pthread_key_t *)key, key);
    quit();
    return NULL;
}

static void thread_exit(void)
{
    pthread_key_t key;
    pthread_t thread;
    pthread_key_create(&key, destructor);
    REQUIRE(pthread_create(&thread, NULL, worker, &key) == 0);
    pthread_join(thread, NULL);
    leaf();
}

/* The kernel releases a robust mutex when its thread is gone. No sanitizer can join the first. */
static void *outlive(void *held_by_first)
{
    REQUIRE(pthread_mutex_lock(held_by_first) == EOWNERDEAD);
    recover();
    exit(0);
}

UNTRACED static void first_thread_exit(void)
{
    static pthread_mutex_t held;
    pthread_mutexattr_t robust;
    pthread_t thread;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&held, &robust);
    pthread_mutex_lock(&held);
    REQUIRE(pthread_create(&thread, NULL, outlive, &held) == 0);
    quit();
}

static void handler(int signal_number)
{
    if (signal_number == SIGUSR1)
        leaf();
    else
        jump();
}

APART void send(int signal_number)
{
    raise(signal_number);
    leaf();
}

APART void send_both(void)
{
    send(SIGUSR1);
    if (!sigsetjmp(target, 1))
        send(SIGUSR2);
    leaf();
}

/* The handlers' stack lies above that of the calls that they interrupt, and is a small one. */
static void signal_stack(void)
{
    char bytes[32 << 10];
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    REQUIRE(sigaltstack(&(stack_t){.ss_sp = bytes, .ss_size = sizeof bytes}, NULL) == 0);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    send_both();
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

APART void spin(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 20}}, NULL);
    for (;;)
        leaf();
}

/* Most of these signals come in the middle of a hook. */
static void timeouts(void)
{
    signal(SIGALRM, handler);
    for (volatile int round = 0; round < 3000; round++)
        if (!sigsetjmp(target, 1))
            spin();
    recover();
}

MAIN(CASE(retries), CASE(recursion), CASE(thread_exit), CASE(first_thread_exit), CASE(signal_stack),
     CASE(timeouts))
