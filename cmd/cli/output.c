#include "cmd/cli/output.h"

#include "format/io.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_SYMBOLIC_LINKS = 40,
    MAX_UNFINISHED_FILES = 8,
};

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static const char *_Atomic unfinished_paths[MAX_UNFINISHED_FILES];

static void remove_unfinished_and_die(int signal_number)
{
    for (size_t i = 0; i < MAX_UNFINISHED_FILES; i++) {
        const char *path = unfinished_paths[i];
        if (path)
            unlink(path);
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void catch_fatal_signals(sigset_t *signals)
{
    sigemptyset(signals);
    for (size_t i = 0; i < TRC_COUNT_OF(fatal_signals); i++) {
        struct sigaction old, action = {.sa_handler = remove_unfinished_and_die};
        sigaddset(signals, fatal_signals[i]);
        if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
    }
}

static void replace_unfinished(const char *old_path, const char *new_path)
{
    for (size_t i = 0; i < MAX_UNFINISHED_FILES; i++)
        if (unfinished_paths[i] == old_path) {
            unfinished_paths[i] = new_path;
            return;
        }
}

/* Returns the path of `name` in the folder that holds `path`, or NULL. */
static char *path_beside(const char *path, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    char *joined;
    return asprintf(&joined, "%.*s%s", slash ? (int)(slash - path) + 1 : 0, path, name) < 0
               ? NULL
               : joined;
}

/* Unlike realpath(), this follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
    char *current = strdup(path);
    for (int i = 0; current && i < MAX_SYMBOLIC_LINKS; i++) {
        char target[PATH_MAX];
        ssize_t size = readlink(current, target, sizeof target - 1);
        if (size < 0)
            break;
        target[size] = 0;
        char *next = path_beside(current, target);
        free(current);
        current = next;
    }
    return current;
}

static bool cannot_write(const struct trc_output *output, int number, struct trc_error *error)
{
    return trc_fail_errno(error, number, "%s: cannot write", output->name);
}

/* Returns 0 or an errno. */
static int create_temporary(struct trc_output *output, mode_t mode)
{
    for (unsigned attempt = 0;; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".trc-%d-%u.tmp", getpid(), attempt);
        char *path = path_beside(output->final_path, name);
        if (!path)
            return ENOMEM;
        output->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (output->descriptor >= 0) {
            output->owns_descriptor = true;
            output->temporary_path = path;
            replace_unfinished(NULL, path);
            return 0;
        }
        int number = errno;
        free(path);
        if (number != EEXIST)
            return number;
    }
}

/* `old` is NULL if there is no such file yet. */
static bool open_replacement(struct trc_output *output, const struct stat *old,
                             struct trc_error *error)
{
    if (old && access(output->name, W_OK) != 0)
        return cannot_write(output, errno, error);
    output->final_path = follow_links(output->name);
    if (!output->final_path)
        return trc_out_of_memory(error);

    /* No signal may come between making the file and noting its name. */
    sigset_t signals, old_mask;
    catch_fatal_signals(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, &old_mask);
    int number = create_temporary(output, old ? 0600 : 0666);
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    if (number)
        return cannot_write(output, number, error);
    /* Some file systems have no modes, which is no reason to fail. */
    if (old)
        fchmod(output->descriptor, old->st_mode & 0777);
    return true;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

static bool open_path(struct trc_output *output, struct trc_error *error)
{
    struct stat old;
    if (stat(output->name, &old) != 0)
        return errno == ENOENT && *output->name ? open_replacement(output, NULL, error)
                                                : cannot_write(output, errno, error);
    /* A rename would take /dev/stdout's file away from under the shell that opened it. */
    if (is_standard_output(&old))
        return true;
    if (S_ISREG(old.st_mode) && old.st_nlink)
        return open_replacement(output, &old, error);
    output->descriptor = open(output->name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    output->owns_descriptor = output->descriptor >= 0;
    return output->owns_descriptor || cannot_write(output, errno, error);
}

bool trc_output_open(struct trc_output *output, const char *path, bool is_binary,
                     struct trc_error *error)
{
    bool is_named = path && strcmp(path, "-") != 0;
    *output = (struct trc_output){.name = is_named ? path : "standard output",
                                  .descriptor = STDOUT_FILENO};
    /* So that a limit on the file's size is an error, with a message and a clean-up. */
    signal(SIGXFSZ, SIG_IGN);
    if (is_named && !open_path(output, error))
        return false;
    if (is_binary && isatty(output->descriptor))
        return trc_fail(error, "%s is a terminal, and this output is binary; name a file with -o",
                        output->name);
    return true;
}

bool trc_output_drain(struct trc_output *output, struct trc_buffer *buffer, struct trc_error *error)
{
    if (buffer->failed)
        return trc_out_of_memory(error);
    size_t size = buffer->count;
    buffer->count = 0;
    return trc_write_all(output->descriptor, buffer->items, size) ||
           cannot_write(output, errno, error);
}

static void forget_temporary(struct trc_output *output)
{
    replace_unfinished(output->temporary_path, NULL);
    free(output->temporary_path);
    output->temporary_path = NULL;
}

bool trc_output_finish(struct trc_output *output, struct trc_error *error)
{
    bool must_close = output->owns_descriptor;
    output->owns_descriptor = false;
    if (must_close && close(output->descriptor) != 0)
        return cannot_write(output, errno, error);
    if (output->temporary_path && rename(output->temporary_path, output->final_path) != 0)
        return cannot_write(output, errno, error);
    forget_temporary(output);
    return true;
}

void trc_output_free(struct trc_output *output)
{
    if (output->owns_descriptor)
        close(output->descriptor);
    if (output->temporary_path)
        unlink(output->temporary_path);
    forget_temporary(output);
    free(output->final_path);
    *output = (struct trc_output){};
}
