/* Calls in a signal handler that has interrupted malloc(). This allocator aborts
 * where glibc's would hang. */
#include "traced.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);
void __libc_free(void *ptr);

static _Thread_local volatile bool is_interrupted;
static _Thread_local void (*volatile before_free)(void);

UNTRACED void *malloc(size_t size)
{
    REQUIRE(!is_interrupted);
    return __libc_malloc(size);
}

UNTRACED void *calloc(size_t nmemb, size_t size)
{
    REQUIRE(!is_interrupted);
    return __libc_calloc(nmemb, size);
}

UNTRACED void *realloc(void *ptr, size_t size)
{
    REQUIRE(!is_interrupted);
    return __libc_realloc(ptr, size);
}

UNTRACED void free(void *ptr)
{
    REQUIRE(!is_interrupted);
    if (before_free)
        before_free();
    __libc_free(ptr);
}

static void (*entry)(void) = leaf;

static void handler(int signal_number)
{
    (void)signal_number;
    entry();
}

UNTRACED static void *interrupt(void *unused)
{
    signal(SIGUSR1, handler);
    is_interrupted = true;
    raise(SIGUSR1);
    is_interrupted = false;
    return unused;
}

UNTRACED static void interrupt_new_thread(void)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, interrupt, NULL) == 0);
    pthread_join(thread, NULL);
}

UNTRACED static void first_of_process(void)
{
    interrupt(NULL);
    interrupt(NULL);
    leaf();
    interrupt(NULL);
}

/* Reading the symbols of a file that is gone is an error, which libdw keeps for each thread. */
UNTRACED static void first_of_thread_and_library(void)
{
    leaf();
    entry = (void (*)(void))dlsym(dlopen("./quiet.so", RTLD_NOW), "enter_library");
    REQUIRE(unlink("quiet.so") == 0);
    interrupt_new_thread();
}

/* glibc allocates for a thread's values of the keys after these. */
UNTRACED static void after_many_keys(void)
{
    pthread_key_t key;
    for (int i = 0; i < 32; i++)
        REQUIRE(pthread_key_create(&key, NULL) == 0);
    leaf();
    interrupt_new_thread();
}

static sem_t is_freeing, may_free;
static volatile bool is_closed;

UNTRACED static void wait_for_allocator(void)
{
    sem_post(&is_freeing);
    sem_wait(&may_free);
}

UNTRACED static void *close_library(void *library)
{
    before_free = wait_for_allocator;
    dlclose(library);
    before_free = NULL;
    is_closed = true;
    sem_post(&is_freeing);
    return NULL;
}

/* The loader frees memory with its locks held. Each time, it has to wait for a handler. */
UNTRACED static void during_dlclose(void)
{
    pthread_t thread;
    int count = 0;
    alarm(20);
    leaf();
    sem_init(&is_freeing, 0, 0);
    sem_init(&may_free, 0, 0);
    REQUIRE(pthread_create(&thread, NULL, close_library, dlopen("libm.so.6", RTLD_NOW)) == 0);
    for (; sem_wait(&is_freeing) == 0 && !is_closed; count++) {
        interrupt(NULL);
        sem_post(&may_free);
    }
    pthread_join(thread, NULL);
    printf("%d\n", count);
}

MAIN(CASE(first_of_process), CASE(first_of_thread_and_library), CASE(after_many_keys),
     CASE(during_dlclose))
