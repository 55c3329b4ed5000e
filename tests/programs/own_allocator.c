/* A forked child whose first event comes while its own allocator holds its lock. */
#include "scenario.h"

#include <sys/wait.h>

extern void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
__attribute__((visibility("default"))) void *calloc(size_t count, size_t size)
{
    pthread_mutex_lock(&mutex);
    void *memory = libc_calloc(count, size);
    pthread_mutex_unlock(&mutex);
    return memory;
}

static void *wait_for_ever(void *)
{
    pause();
    return NULL;
}

/* THREADS: the child starts so many first, and they take the stacks that it could reuse. */
static void work_as_child(char **words)
{
    for (int64_t left = number(words[0]); left > 0; left--)
        REQUIRE(pthread_create(&(pthread_t){}, NULL, wait_for_ever, NULL) == 0);
    pthread_mutex_lock(&mutex);
    TRC_INSTANT("allocation");
    pthread_mutex_unlock(&mutex);
    stop();
    _exit(0);
}

int main(int count, char **words)
{
    REQUIRE(count == 2);
    start();
    if (fork() == 0)
        work_as_child(words + 1);
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
    stop();
    return 0;
}
