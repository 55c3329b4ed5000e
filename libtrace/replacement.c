#include "libtrace/replacement.h"

#include "libtrace/destination.h"
#include "libtrace/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void trc_replacement_discard(struct trc_held_file *copy)
{
    if (copy->is_open)
        unlink(copy->path);
    trc_held_close(copy, true);
}

bool trc_replacement_create(struct trc_held_file *copy, const char *path, const char *suffix,
                            struct trc_error *error)
{
    if (trc_path_with_suffix(copy->path, path, suffix)) {
        unlink(copy->path);
        if (trc_held_open(copy, O_RDWR | O_APPEND | O_CREAT | O_EXCL))
            return true;
    }
    return trc_fail_errno(error, errno, "cannot create a file");
}

bool trc_replacement_open(struct trc_held_file *copy, const struct trc_held_file *file,
                          struct trc_error *error)
{
    if (!trc_replacement_create(copy, file->path, TRC_TEMPORARY_SUFFIX, error))
        return false;
    fchmod(copy->descriptor, file->status.st_mode & 0777);
    trc_held_lock(copy);
    return true;
}

bool trc_replacement_install(struct trc_held_file *copy, struct trc_held_file *file,
                             struct trc_error *error)
{
    if (rename(copy->path, file->path) != 0)
        return trc_fail_errno(error, errno, "cannot rename a file");
    /* Under the lock, so that a forked child finds the descriptor to close. */
    TRC_LOCK_TO_END_OF_BLOCK;
    trc_held_close(file, true);
    file->descriptor = copy->descriptor;
    file->status = copy->status;
    file->is_open = true;
    copy->is_open = false;
    return true;
}
