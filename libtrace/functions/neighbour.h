/* The libraries of this folder find each other by their own path. A run path would not do, since a
 * sanitizer's dlopen() ignores it. */
#ifndef TRC_LIBTRACE_FUNCTIONS_NEIGHBOUR_H
#define TRC_LIBTRACE_FUNCTIONS_NEIGHBOUR_H

#include <dlfcn.h>

/* Loads the library `name`, relative to this one's folder, into the namespace `space`. Returns its
 * `symbol`, or prints why not and returns NULL. */
void *trc_load_neighbour(Lmid_t space, const char *name, const char *symbol);

#endif
