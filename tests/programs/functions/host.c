/* Uses the builds of library.c. */
#include "traced.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>

void enter_library(void) __attribute__((weak));

static void linked(void)
{
    void (*volatile call)(void) = enter_library;
    call();
}

UNTRACED static void *use(void *path)
{
    void *library = dlopen(path, RTLD_NOW);
    REQUIRE(library);
    void *address = dlsym(library, "enter_library");
    ((void (*)(void))address)();
    REQUIRE(dlclose(library) == 0);
    return address;
}

static void plugins(void)
{
    use("./first.so"); /* what it makes trc map could take its place */
    void *address = use("./first.so");
    REQUIRE(use("./other.so") == address);
    REQUIRE(use("./first.so") == address);
}

UNTRACED static void *use_often(void *path)
{
    for (int round = 0; round < 100; round++)
        use(path);
    return NULL;
}

UNTRACED static void plugins_in_threads(void)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, use_often, "./other.so") == 0);
    use_often("./first.so");
    pthread_join(thread, NULL);
}

static void (*entry)(void);

static void handler(int signal_number)
{
    (void)signal_number;
    entry();
}

/* malloc_stats() holds the heap's lock as it prints. */
UNTRACED static ssize_t raise_signal(void *cookie, const char *bytes, size_t size)
{
    (void)cookie, (void)bytes;
    signal(SIGUSR1, entry ? handler : SIG_IGN);
    raise(SIGUSR1);
    entry = NULL;
    return (ssize_t)size;
}

static void first_call_in_malloc(void)
{
    entry = (void (*)(void))dlsym(dlopen("./quiet.so", RTLD_NOW), "enter_library");
    stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = raise_signal});
    setvbuf(stderr, NULL, _IONBF, 0);
    malloc_stats();
}

MAIN(CASE(first_call_in_malloc), CASE(linked), CASE(plugins), CASE(plugins_in_threads))
