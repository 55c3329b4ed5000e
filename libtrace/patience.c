#include "libtrace/patience.h"

#include "format/error.h"
#include "format/io.h"
#include "libtrace/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LOOK_PERIOD_NS = 1000 * 1000 * 1000,
    MOST_VAIN_LOOKS = 3,
};

/* As opposed to running, waiting for a core, or writing. */
static bool waits_for_a_lock(uint32_t tid)
{
    char path[64], call[32] = "";
    snprintf(path, sizeof path, "/proc/self/task/%u/syscall", tid);
    TRC_AUTO(trc_close) int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && read(descriptor, call, sizeof call - 1) > 0 &&
           strtol(call, NULL, 10) == SYS_futex;
}

static bool all_writers_wait(void)
{
    for (size_t i = 0; i < TRC_MOST_WRITERS; i++) {
        uint32_t tid = __atomic_load_n(&trc_session.writer_tids[i], __ATOMIC_RELAXED);
        if (tid && !waits_for_a_lock(tid))
            return false;
    }
    return true;
}

/* Taking the lock sits out a thread that holds it while a slow disk finds room. */
static bool is_in_vain(struct trc_patience *patience)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    uint32_t before = patience->services;
    patience->services = __atomic_load_n(&trc_session.services, __ATOMIC_RELAXED);
    return patience->services == before && trc_may_be_in_handler(&shield) && all_writers_wait();
}

void trc_patience_check(struct trc_patience *patience)
{
    if (trc_monotonic_ns() < patience->next_look_ns)
        return;
    bool has_waited = patience->next_look_ns;
    patience->vain_looks = has_waited && is_in_vain(patience) ? patience->vain_looks + 1 : 0;
    patience->next_look_ns = trc_monotonic_ns() + LOOK_PERIOD_NS;
    if (patience->vain_looks < MOST_VAIN_LOOKS)
        return;
    TRC_LOCK_TO_END_OF_BLOCK;
    if (TRC_IS_ON_())
        trc_session_fail(EDEADLK);
}
