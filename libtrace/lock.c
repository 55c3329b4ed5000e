#include "libtrace/lock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

struct trc_shield trc_raise_shield(void)
{
    struct trc_shield shield = {.error_number = errno};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &shield.signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &shield.cancel_state);
    return shield;
}

void trc_lower_shield(const struct trc_shield *shield)
{
    pthread_setcancelstate(shield->cancel_state, NULL);
    errno = shield->error_number;
    pthread_sigmask(SIG_SETMASK, &shield->signals, NULL);
}

struct trc_shield trc_lock(void)
{
    struct trc_shield shield = trc_raise_shield();
    pthread_mutex_lock(&mutex);
    return shield;
}

void trc_unlock(const struct trc_shield *shield)
{
    pthread_mutex_unlock(&mutex);
    trc_lower_shield(shield);
}

bool trc_lock_reset(void)
{
    bool was_held = pthread_mutex_trylock(&mutex) != 0;
    if (was_held)
        mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    else
        pthread_mutex_unlock(&mutex);
    return was_held;
}

static void futex(uint32_t *word, int operation, uint32_t value, const struct timespec *timeout)
{
    int saved = errno;
    syscall(SYS_futex, word, operation, value, timeout, NULL, 0);
    errno = saved;
}

void trc_wait_while(uint32_t *word, uint32_t value, int64_t timeout_ns)
{
    futex(word, FUTEX_WAIT_PRIVATE, value,
          &(struct timespec){timeout_ns / 1000000000, timeout_ns % 1000000000});
}

void trc_wake_all(uint32_t *word)
{
    futex(word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL);
}

/* glibc allocates only for a thread that needs a new stack, and a forked child keeps the stacks of
 * its parent's threads for reuse. Ours are a little short, so that the program's threads leave them
 * to the child's writer, which a handler may have to start while it interrupts malloc(). */
int trc_spawn(pthread_t *thread, void *(*function)(void *), void *argument)
{
    pthread_attr_t attributes;
    size_t usual_size;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &usual_size);
    pthread_attr_setstacksize(&attributes, usual_size - usual_size / 8);
    struct trc_shield shield = trc_raise_shield();
    int failure = pthread_create(thread, &attributes, function, argument);
    trc_lower_shield(&shield);
    pthread_attr_destroy(&attributes);
    return failure;
}
