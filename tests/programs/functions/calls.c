/* Calls that return, in threads, children and signal handlers. */
#include "traced.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

void __cyg_profile_func_enter(void *function, void *return_address);
void __cyg_profile_func_exit(void *function, void *return_address);

INLINED void inner(void)
{
    leaf();
}

INLINED void outer(void)
{
    inner();
    inner();
}

static void recurse(int depth)
{
    if (depth)
        recurse(depth - 1);
}

APART void large_frame(void)
{
    char bytes[100000];
    KEEP(bytes);
    leaf();
}

APART void growing_frame(size_t size)
{
    char bytes[size];
    KEEP(bytes);
    inner();
}

int many_arguments(int a, int b, int c, int d, int e, int f, int g, int h);
__attribute__((noinline)) int many_arguments(int a, int b, int c, int d, int e, int f, int g, int h)
{
    leaf();
    return a + b + c + d + e + f + g + h;
}

static int compare(const void *left, const void *right)
{
    leaf();
    return *(const int *)left - *(const int *)right;
}

static void shapes(void)
{
    for (int round = 0; round < 3; round++) {
        errno = EDOM;
        large_frame();
        REQUIRE(errno == EDOM);
        growing_frame(5000 * (3 - (size_t)round));
        REQUIRE(many_arguments(1, 2, 3, 4, 5, 6, 7, round) == 28 + round);
        outer();
        recurse(2);
        qsort((int[]){2, 1}, 2, sizeof(int), compare);
    }
}

static void *descend(void *unused)
{
    recurse(299999);
    leaf();
    return unused;
}

static void deep(void)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 20);
    REQUIRE(pthread_create(&thread, &attributes, descend, NULL) == 0);
    pthread_join(thread, NULL);
}

static pthread_barrier_t barrier;

static void *worker(void *unused)
{
    for (int i = 0; i < 1000; i++)
        leaf();
    return unused;
}

UNTRACED static void *start_together(void *unused)
{
    pthread_barrier_wait(&barrier);
    return worker(unused);
}

UNTRACED static void threads(void)
{
    pthread_t ids[20];
    pthread_barrier_init(&barrier, NULL, 20);
    for (int i = 0; i < 20; i++)
        REQUIRE(pthread_create(&ids[i], NULL, start_together, NULL) == 0);
    for (int i = 0; i < 20; i++)
        pthread_join(ids[i], NULL);
}

static void starved_thread(void)
{
    pthread_t thread;
    struct rlimit usual;
    pthread_barrier_init(&barrier, NULL, 2);
    REQUIRE(pthread_create(&thread, NULL, start_together, NULL) == 0);
    getrlimit(RLIMIT_AS, &usual);
    setrlimit(RLIMIT_AS, &(struct rlimit){0, usual.rlim_max});
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
    setrlimit(RLIMIT_AS, &usual);
}

APART pid_t split(void)
{
    return fork();
}

APART void in_child(void)
{
    leaf();
}

static void forks(void)
{
    int status;
    if (split() == 0) {
        in_child();
        return;
    }
    REQUIRE(wait(&status) > 0 && status == 0);
    if (fork() == 0)
        _exit(execlp("true", "true", NULL));
    REQUIRE(wait(&status) > 0 && status == 0);
    leaf();
}

static atomic_bool is_forking = true;

/* Every address is new to trc, so this thread is nearly always in the middle of a look-up. */
UNTRACED static void *call_new_functions(void *unused)
{
    for (uintptr_t address = 4096; is_forking; address += 32) {
        __cyg_profile_func_enter((void *)address, __builtin_return_address(0));
        __cyg_profile_func_exit((void *)address, __builtin_return_address(0));
    }
    return unused;
}

static void forks_among_look_ups(void)
{
    pthread_t thread;
    int status;
    REQUIRE(pthread_create(&thread, NULL, call_new_functions, NULL) == 0);
    for (int round = 0; round < 10; round++) {
        if (fork() == 0) {
            in_child();
            exit(0);
        }
        REQUIRE(wait(&status) > 0 && status == 0);
    }
    is_forking = false;
    pthread_join(thread, NULL);
}

static atomic_int handled;

static void handler(int signal_number)
{
    (void)signal_number;
    inner();
    handled++;
}

static void signals(void)
{
    long calls = 0;
    signal(SIGALRM, handler);
    for (int round = 0; round < 2000; round++) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 20}}, NULL);
        for (; handled == round; calls++)
            outer();
    }
    printf("%ld\n", calls);
}

static ucontext_t scheduler, task;

APART void pause_task(void)
{
    swapcontext(&task, &scheduler);
}

APART void resume_task(void)
{
    swapcontext(&scheduler, &task);
}

static void run_task(void)
{
    for (;;) {
        leaf();
        pause_task();
    }
}

static void coroutine(void)
{
    getcontext(&task);
    task.uc_stack = (stack_t){.ss_sp = malloc(1 << 20), .ss_size = 1 << 20};
    makecontext(&task, run_task, 0);
    for (int round = 0; round < 3; round++)
        resume_task();
    free(task.uc_stack.ss_sp);
    inner();
}

static void killed(void)
{
    leaf();
    raise(SIGKILL);
}

UNTRACED static void deleted(void)
{
    REQUIRE(unlink(program_invocation_name) == 0);
    killed();
}

MAIN(CASE(shapes), CASE(deep), CASE(threads), CASE(starved_thread), CASE(forks),
     CASE(forks_among_look_ups), CASE(signals), CASE(coroutine), CASE(deleted))
