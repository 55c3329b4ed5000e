#include "libtrace/errand.h"

#include "libtrace/live_file.h"
#include "libtrace/lock.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CLONE_FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
                  CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID,
    STACK_ALIGNMENT = 16,
};

static struct lender {
    pthread_t thread;
    pid_t process; /* that made it, and alone can join it */
    /* A stack of our own, since a child's C library hands those of the parent's threads to others.
     */
    void *stack;
    size_t stack_size;
    void (*set_up)(void);
    uint32_t is_described; /* atomic; the rest is set */
    void *thread_pointer;
    void *stack_top;
    pid_t *tid; /* the C library's, which the kernel clears when the thread has ended */
} lender;

extern void sanitizer(void) __asm__("__sanitizer_print_stack_trace") __attribute__((weak));

/* Sanitizers and other C libraries keep records of their threads, which a raw clone() would upset.
 */
static bool can_borrow(void)
{
#ifdef __GLIBC__
    return !sanitizer;
#else
    return false;
#endif
}

static void *lend(void *unused)
{
    lender.set_up();
    lender.thread_pointer = __builtin_thread_pointer();
    lender.stack_top =
        (void *)((uintptr_t)__builtin_frame_address(0) & -(uintptr_t)STACK_ALIGNMENT);
    prctl(PR_GET_TID_ADDRESS, &lender.tid);
    __atomic_store_n(&lender.is_described, true, __ATOMIC_RELEASE);
    trc_wake_all(&lender.is_described);
    return unused;
}

/* The kernel's wake-up is not a private one, so trc_wait_while() would miss it. */
static void wait_for_end(void)
{
    pid_t tid = __atomic_load_n(lender.tid, __ATOMIC_ACQUIRE);
    if (tid)
        syscall(SYS_futex, lender.tid, FUTEX_WAIT, tid, &(struct timespec){.tv_sec = 1}, NULL, 0);
}

void trc_errands_prepare(void (*set_up)(void))
{
    if (lender.is_described || !can_borrow())
        return;
    TRC_SHIELD_TO_END_OF_BLOCK;
    __attribute__((cleanup(pthread_attr_destroy))) pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    lender = (struct lender){.process = getpid(), .set_up = set_up};
    pthread_attr_getstacksize(&attributes, &lender.stack_size);
    lender.stack = trc_map_memory(NULL, lender.stack_size);
    if (!lender.stack)
        return;
    pthread_attr_setstack(&attributes, lender.stack, lender.stack_size);
    if (pthread_create(&lender.thread, &attributes, lend, NULL) != 0) {
        munmap(lender.stack, lender.stack_size);
        return;
    }
    while (!__atomic_load_n(&lender.is_described, __ATOMIC_ACQUIRE))
        trc_wait_while(&lender.is_described, false, 1000000000);
}

void trc_errands_inherit(void)
{
    lender.process = 0;
}

void trc_errands_release(void)
{
    if (!lender.is_described || lender.process != getpid())
        return;
    /* Forgotten first, since a child may be forked at any moment. */
    struct lender old = lender;
    lender = (struct lender){};
    pthread_join(old.thread, NULL);
    munmap(old.stack, old.stack_size);
}

static int run(void *errand)
{
    ((void (*)(void))errand)();
    return 0;
}

bool trc_errand_run(void (*errand)(void))
{
    if (!lender.tid || clone(run, lender.stack_top, CLONE_FLAGS, (void *)errand, lender.tid,
                             lender.thread_pointer, lender.tid) < 0)
        return false;
    wait_for_end();
    return true;
}
