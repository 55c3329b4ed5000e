/* Who each thread is. A thread registers on first use, whether or not there is a recording. */
#ifndef TRC_LIBTRACE_IDENTITY_H
#define TRC_LIBTRACE_IDENTITY_H

#include <trc.h>

/* Callers of all these hold the lock. This one registers the calling thread if need be. */
const struct trc_thread_entry *trc_identity(void);
bool trc_identity_is_registered(void);
void trc_identity_set_name(const char *name);

/* The calling thread is ending. If it is used again, it is a new thread. */
void trc_identity_forget(void);

/* In a forked child: only the calling thread is left, and it keeps nothing but its name. */
void trc_identity_restart(void);

#endif
