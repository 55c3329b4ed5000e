#include "libtrace/functions/neighbour.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *trc_load_neighbour(Lmid_t space, const char *name, const char *symbol)
{
    Dl_info self;
    const char *own_path = dladdr((void *)trc_load_neighbour, &self) ? self.dli_fname : "";
    size_t folder_size = (size_t)(basename(own_path) - own_path);
    char path[folder_size + strlen(name) + 1];
    snprintf(path, sizeof path, "%.*s%s", (int)folder_size, own_path, name);
    /* Sanitizers hear of a library only through dlopen(). */
    void *library = space == LM_ID_BASE ? dlopen(path, RTLD_NOW) : dlmopen(space, path, RTLD_NOW);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address)
        dprintf(STDERR_FILENO, "trc: cannot trace functions: %s\n", dlerror());
    return address;
}
