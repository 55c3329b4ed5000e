#include "cmd/record/family.h"

#include "cmd/cli/message.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNALLED = 128,
    GRACE_MS = 1000, /* for a descendant to start recording, or to end after a signal */
};

static const int relayed_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};

struct family {
    sigset_t awaited;
    pid_t program; /* 0 once it has ended */
    struct trc_family_end ending;
    bool was_signalled;
    int64_t key_ms; /* when the terminal last sent a signal */
};

/* A signal that is ignored, as under nohup, stays so. */
static void block_signals(sigset_t *awaited, sigset_t *old_mask)
{
    sigemptyset(awaited);
    sigaddset(awaited, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < TRC_COUNT_OF(relayed_signals); i++) {
        struct sigaction action;
        if (sigaction(relayed_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(awaited, relayed_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, awaited, old_mask);
}

/* Returns 0 or an errno. */
static int spawn(pid_t *pid, char *const *words, const sigset_t *mask)
{
    sigset_t ignored_by_trc;
    sigemptyset(&ignored_by_trc);
    sigaddset(&ignored_by_trc, SIGPIPE);
    sigaddset(&ignored_by_trc, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored_by_trc);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawnp(pid, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* Returns whether any child is left. */
static bool reap(struct family *family)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
        if (pid == family->program) {
            family->program = 0;
            family->ending.status =
                WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
            family->ending.was_interrupted = WIFSIGNALED(status) && WTERMSIG(status) == SIGINT;
        }
    return pid == 0;
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The terminal's keys reach the program by themselves, unless it has left the process group, as
 * timeout(1) does. A key that it has long outlived has not asked for the end of the recording. */
static void wait_for_program(struct family *family)
{
    while (reap(family) && family->program) {
        siginfo_t info;
        int number = sigwaitinfo(&family->awaited, &info);
        if (number < 0 || number == SIGCHLD)
            continue;
        bool is_key = info.si_code == SI_KERNEL && number != SIGHUP;
        if (is_key)
            family->key_ms = now_ms();
        else
            family->was_signalled |= number != SIGUSR1 && number != SIGUSR2;
        if (!is_key || getpgid(family->program) != getpgrp())
            kill(family->program, number);
    }
    family->was_signalled |= now_ms() - family->key_ms < GRACE_MS;
}

/* Returns whether any descendant is left after the time of grace. */
static bool outlasts_grace(struct family *family)
{
    for (int64_t end_ms = now_ms() + GRACE_MS; reap(family);) {
        int64_t left_ms = end_ms - now_ms();
        if (left_ms <= 0)
            return true;
        struct timespec timeout = {left_ms / 1000, left_ms % 1000 * 1000000};
        int number = sigtimedwait(&family->awaited, NULL, &timeout);
        family->was_signalled |= number > 0 && number != SIGCHLD;
    }
    return false;
}

/* A daemon that records nothing is no reason to wait. */
static void wait_for_descendants(struct family *family, struct trc_parts *parts)
{
    for (bool has_said = false;
         outlasts_grace(family) && !family->was_signalled && trc_parts_are_growing(parts);
         has_said = true)
        if (!has_said)
            trc_print_message("the program has ended, but its children still record; "
                              "Ctrl-C stops waiting and keeps the trace so far");
}

static bool explain_failure(const char *program, int failure, struct trc_error *error)
{
    if (failure == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0)
        return trc_fail(error, "cannot run %s: it is not in PATH; did you mean ./%s?", program,
                        program);
    return trc_fail_errno(error, failure, "cannot run %s", program);
}

bool trc_family_run(char *const *words, struct trc_parts *parts, struct trc_family_end *ending,
                    struct trc_error *error)
{
    struct family family = {.key_ms = -GRACE_MS};
    sigset_t old_mask;
    block_signals(&family.awaited, &old_mask);
    /* Orphans then become children of this process, which can wait for them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);
    int failure = spawn(&family.program, words, &old_mask);
    if (failure) {
        ending->status = failure == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
        return explain_failure(words[0], failure, error);
    }
    wait_for_program(&family);
    wait_for_descendants(&family, parts);
    *ending = family.ending;
    return true;
}

void trc_die_of_interrupt(void)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    signal(SIGINT, SIG_DFL);
    raise(SIGINT);
    pthread_sigmask(SIG_UNBLOCK, &interrupt, NULL);
}
