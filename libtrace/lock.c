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

/* A handler runs with its signal blocked, unless it was set up not to. */
bool trc_may_be_in_handler(const struct trc_shield *shield)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigismember(&shield->signals, number) == 1 ||
            (sigaction(number, NULL, &action) == 0 && (action.sa_flags & SA_NODEFER)))
            return true;
    }
    return false;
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

int trc_spawn(pthread_t *thread, void *(*function)(void *), void *argument)
{
    TRC_SHIELD_TO_END_OF_BLOCK;
    return pthread_create(thread, NULL, function, argument);
}
