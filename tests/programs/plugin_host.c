/* Loads, runs and unloads each plugin. It does not link libtrc, so that may be unloaded too. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static void *run_plugins(void *paths)
{
    for (char **path = paths; *path; path++) {
        void *plugin = dlopen(*path, RTLD_NOW);
        void (*run)(void) = plugin ? (void (*)(void))dlsym(plugin, "plugin_run") : NULL;
        if (!run)
            abort();
        run();
        dlclose(plugin);
    }
    return NULL;
}

int main(int count, char **words)
{
    pthread_t thread;
    return count < 2 || pthread_create(&thread, NULL, run_plugins, words + 1) != 0 ||
           pthread_join(thread, NULL) != 0;
}
