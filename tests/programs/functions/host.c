/* Uses the builds of library.c. */
#include "traced.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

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

MAIN(CASE(linked), CASE(plugins), CASE(plugins_in_threads))
