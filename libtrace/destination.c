#include "libtrace/destination.h"

#include "format/buffer.h"
#include "format/error.h"
#include "format/live.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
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

struct expansion {
    struct trc_buffer path;
    bool has_pid;
    bool has_rank;
};

static void expansion_free(struct expansion *expansion)
{
    trc_buffer_free(&expansion->path);
}

static void expand(struct expansion *expansion, const char *pattern, size_t size,
                   const struct trc_header *header)
{
    for (size_t i = 0; i < size; i++) {
        char code = pattern[i] == '%' && i + 1 < size ? pattern[i + 1] : '\0';
        expansion->has_pid |= code == 'p' || code == 'u';
        expansion->has_rank |= code == 'r';
        if (code == 'p' || code == 'r')
            trc_buffer_printf(&expansion->path, "%u",
                              code == 'p' ? header->pid : TRC_MAX(header->rank_plus_one, 1) - 1);
        else if (code == 'u')
            trc_buffer_printf(&expansion->path, "%016" PRIx64, header->recording);
        else if (code == 'h')
            trc_buffer_append_string(&expansion->path, header->host);
        else
            trc_buffer_append(&expansion->path, &pattern[i], 1);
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
    TRC_AUTO(expansion_free) struct expansion expansion = {0};
    const char *pattern = destination->pattern;
    size_t stem = strlen(pattern);
    stem -= stem > 4 && strcmp(pattern + stem - 4, ".trc") == 0 ? 4 : 0;
    if (*pattern != '/')
        trc_buffer_printf(&expansion.path, "%s/", destination->folder);
    expand(&expansion, pattern, stem, header);
    if (header->rank_plus_one && !expansion.has_rank && !names_a_descriptor(pattern))
        trc_buffer_printf(&expansion.path, ".%u", header->rank_plus_one - 1);
    choice += destination->is_for_child && !expansion.has_pid;
    if (choice && names_a_descriptor(pattern))
        return EBUSY;
    if (choice)
        trc_buffer_printf(&expansion.path, choice > 1 ? ".%u-%u" : ".%u", header->pid, choice);
    trc_buffer_printf(&expansion.path, "%s", pattern + stem);
    if (expansion.path.failed)
        return ENOMEM;
    return trc_path_with_suffix(path, (char *)expansion.path.items, "") ? 0 : errno;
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
static int claim(struct trc_held_file *file)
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
    if (realpath(file->path, real))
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
        failure = claim(file);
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
