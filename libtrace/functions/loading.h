/* libtrc-hooks.so is preloaded into every process. It needs only libc, and loads the rest at the
 * first instrumented call, so shells and other programs in between record nothing. */
#ifndef TRC_LIBTRACE_FUNCTIONS_LOADING_H
#define TRC_LIBTRACE_FUNCTIONS_LOADING_H

#include "libtrace/functions/tracer.h"

/* For a thread to which trc_load_tracer() has returned true. */
extern __attribute__((visibility("hidden"))) struct trc_tracer trc_loaded;

/* How many calls of dlclose() are under way; atomic. Meanwhile another thread may load other code
 * at an address that is known, so each call must first have the tracer forget what is unloaded. */
extern __attribute__((visibility("hidden"))) uint32_t trc_closing_count;

/* False also for the calls that loading itself makes, as to the program's own malloc(), and in a
 * signal handler, where it cannot load. It keeps errno. */
bool trc_load_tracer(trc_settle *settle);

/* Prints the line unless `*has_complained`, and sets that. It does not allocate. */
void trc_complain_once(bool *has_complained, const char *line);

#endif
