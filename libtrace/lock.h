/* The one lock of the recorder's shared state, and waiting. Signal handlers may use all of it. */
#ifndef TRC_LIBTRACE_LOCK_H
#define TRC_LIBTRACE_LOCK_H

#include <pthread.h>
#include <signal.h>
#include <stdint.h>

/* What an uninterruptible stretch of code puts back at its end. */
struct trc_shield {
    sigset_t signals;
    int cancel_state;
    int error_number;
};

/* Keeps signals and cancellation out until trc_lower_shield(), and preserves errno. */
struct trc_shield trc_raise_shield(void);
void trc_lower_shield(const struct trc_shield *shield);
#define TRC_SHIELD_TO_END_OF_BLOCK                                                                 \
    __attribute__((cleanup(trc_lower_shield), unused)) const struct trc_shield shield =            \
        trc_raise_shield()

/* Whether the shield may have been raised in a signal handler. */
bool trc_may_be_in_handler(const struct trc_shield *shield);

/* The lock comes with the shield, so a handler never finds it held by its own thread. Nothing may
 * call malloc() under it, since a handler that waits for it may have interrupted malloc(). */
struct trc_shield trc_lock(void);
void trc_unlock(const struct trc_shield *shield);
#define TRC_LOCK_TO_END_OF_BLOCK                                                                   \
    __attribute__((cleanup(trc_unlock), unused)) const struct trc_shield shield = trc_lock()

/* For a forked child. Returns whether another thread held the lock. */
bool trc_lock_reset(void);

/* Sleeps while `*word` is `value`, at most for `timeout_ns`. Both preserve errno. */
void trc_wait_while(uint32_t *word, uint32_t value, int64_t timeout_ns);
void trc_wake_all(uint32_t *word);

/* Starts a thread that takes none of the program's signals. Returns 0 or an errno. */
int trc_spawn(pthread_t *thread, void *(*function)(void *), void *argument);

#endif
