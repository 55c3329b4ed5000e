/* Lets a forked child start a thread from a signal handler, or from the program's own malloc().
 *
 * pthread_create() allocates and takes the C library's locks, so it hangs in a handler whose thread
 * holds one of them. clone() takes none, but its thread cannot call the C library without the
 * thread-local storage that only pthread_create() sets up. So the parent keeps that of a thread
 * which has ended and is not yet joined, and the child's clone() borrows it for one errand.
 *
 * A thread that waited in every child from fork() on would be simpler, but a child with two threads
 * cannot call unshare() or setns(). */
#ifndef TRC_LIBTRACE_ERRAND_H
#define TRC_LIBTRACE_ERRAND_H

/* Makes the ended thread, unless the process has inherited one. It first calls `set_up`, whose
 * thread-local variables an errand then finds. */
void trc_errands_prepare(void (*set_up)(void));
void trc_errands_release(void);

/* For a forked child, which must not join that thread, even if it has its parent's pid. */
void trc_errands_inherit(void);

/* Has another thread call `errand`, and waits a second at most for it to end. The caller has raised
 * the shield. False if the errand was not started. */
bool trc_errand_run(void (*errand)(void));

#endif
