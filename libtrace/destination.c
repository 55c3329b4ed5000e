#include "libtrace/destination.h"

#include "format/array.h"
#include "format/error.h"
#include "format/live.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MOST_TRIES = 1000
};

bool trc_path_with_suffix(char result[PATH_MAX], const char *path, const char *suffix)
{
    errno = ENAMETOOLONG;
    return snprintf(result, PATH_MAX, "%s%s", path, suffix) < PATH_MAX;
}

int trc_destination_set(struct trc_destination *destination, const char *pattern)
{
    if (!trc_path_with_suffix(destination->pattern, pattern, "") ||
        (*pattern != '/' && !getcwd(destination->folder, sizeof destination->folder)))
        return errno;
    return 0;
}

/* Not a growable buffer: a forked child may get here in a handler that interrupted malloc(). */
struct expansion {
    char *path;
    size_t size; /* PATH_MAX once it is too long */
    bool has_pid;
    bool has_rank;
};

static __attribute__((format(printf, 2, 3))) void append(struct expansion *expansion,
                                                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size =
        vsnprintf(expansion->path + expansion->size, PATH_MAX - expansion->size, format, arguments);
    va_end(arguments);
    expansion->size = TRC_MIN(expansion->size + (size_t)size, PATH_MAX);
}

static void expand(struct expansion *expansion, const char *pattern, size_t size,
                   const struct trc_header *header)
{
    for (size_t i = 0; i < size; i++) {
        char code = pattern[i] == '%' && i + 1 < size ? pattern[i + 1] : '\0';
        expansion->has_pid |= code == 'p' || code == 'u';
        expansion->has_rank |= code == 'r';
        if (code == 'p' || code == 'r')
            append(expansion, "%u",
                   code == 'p' ? header->pid : TRC_MAX(header->rank_plus_one, 1) - 1);
        else if (code == 'u')
            append(expansion, "%016" PRIx64, header->recording);
        else if (code == 'h')
            append(expansion, "%s", header->host);
        else
            append(expansion, "%c", pattern[i]);
        i += code && strchr("pruh%", code);
    }
}

/* Such as /dev/stdout, beside which no file can be made. */
static bool names_a_descriptor(const char *pattern)
{
    return (strncmp(pattern, "/dev/", 5) == 0 && strncmp(pattern, "/dev/shm/", 9) != 0) ||
           strncmp(pattern, "/proc/", 6) == 0;
}

/* The first choice is 0; the next has the pid, and later ones a number too. */
static int make_path(const struct trc_destination *destination, const struct trc_header *header,
                     unsigned choice, char path[PATH_MAX])
{
    struct expansion expansion = {.path = path};
    const char *pattern = destination->pattern;
    size_t stem = strlen(pattern);
    stem -= stem > 4 && strcmp(pattern + stem - 4, ".trc") == 0 ? 4 : 0;
    if (*pattern != '/')
        append(&expansion, "%s/", destination->folder);
    expand(&expansion, pattern, stem, header);
    if (header->rank_plus_one && !expansion.has_rank && !names_a_descriptor(pattern))
        append(&expansion, ".%u", header->rank_plus_one - 1);
    choice += destination->is_for_child && !expansion.has_pid;
    if (choice && names_a_descriptor(pattern))
        return EBUSY;
    if (choice)
        append(&expansion, choice > 1 ? ".%u-%u" : ".%u", header->pid, choice);
    append(&expansion, "%s", pattern + stem);
    return expansion.size < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Removing the older one first spares the flush that ext4 adds to a rename over a file. */
static int keep_as_old(const char *path, const char *live)
{
    char old[PATH_MAX], old_live[PATH_MAX], temporary[PATH_MAX];
    if (!trc_path_with_suffix(old, path, ".old") ||
        !trc_path_with_suffix(old_live, old, TRC_LIVE_SUFFIX) ||
        !trc_path_with_suffix(temporary, path, TRC_TEMPORARY_SUFFIX))
        return errno;
    unlink(old);
    unlink(old_live);
    /* In this order, since the name is another recorder's to take as soon as it is free. */
    if (rename(live, old_live) == 0)
        unlink(temporary);
    return rename(path, old) == 0 ? EAGAIN : errno;
}

/* EBUSY if another recorder has the file, and EAGAIN to try the same path again. */
static int claim(struct trc_held_file *file, bool is_for_child)
{
    struct stat status;
    bool is_special = stat(file->path, &status) == 0 && !S_ISREG(status.st_mode);
    if (!trc_held_open(file, is_special ? O_WRONLY : O_RDWR | O_APPEND | O_CREAT))
        return errno;
    if (!S_ISCHR(file->status.st_mode) && !trc_held_lock(file))
        return EBUSY;
    if (is_special)
        return 0;
    char real[PATH_MAX], live[PATH_MAX];
    if (!trc_held_is_in_place(file) || fstat(file->descriptor, &file->status) != 0)
        return EAGAIN;
    /* A child's name is new, so no link; and realpath() allocates for a long one. */
    if (!is_for_child && realpath(file->path, real))
        memcpy(file->path, real, sizeof real);
    if (!trc_path_with_suffix(live, file->path, TRC_LIVE_SUFFIX))
        return errno;
    bool has_live_file = stat(live, &status) == 0 && S_ISREG(status.st_mode);
    return file->status.st_size || has_live_file ? keep_as_old(file->path, live) : 0;
}

int trc_destination_claim(const struct trc_destination *destination,
                          const struct trc_header *header, struct trc_held_file *file)
{
    for (unsigned choice = 0, tries = 0; tries < MOST_TRIES; tries++) {
        int failure = make_path(destination, header, choice, file->path);
        if (failure)
            return failure;
        failure = claim(file, destination->is_for_child);
        if (failure)
            trc_held_close(file, true);
        if (failure != EAGAIN && failure != EBUSY)
            return failure;
        choice += failure == EBUSY;
    }
    return EBUSY;
}

bool trc_destination_reclaim(struct trc_held_file *file)
{
    if (S_ISREG(file->status.st_mode) && trc_held_is_in_place(file) &&
        trc_held_open(file, file->flags) && trc_held_lock(file))
        return true;
    trc_held_close(file, false);
    return false;
}
