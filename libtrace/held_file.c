#include "libtrace/held_file.h"

#include "format/error.h"
#include "format/io.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* If the program has closed standard output, its printf() must not land in the trace. */
static int open_above_standard(const char *path, int flags)
{
    int descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666);
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    TRC_AUTO(trc_close) int low = descriptor;
    return fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

bool trc_held_open(struct trc_held_file *file, int flags)
{
    file->flags = flags & ~(O_CREAT | O_EXCL);
    file->descriptor = open_above_standard(file->path, flags);
    if (file->descriptor >= 0 && fstat(file->descriptor, &file->status) != 0)
        trc_close(&file->descriptor);
    file->is_open = file->descriptor >= 0;
    return file->is_open;
}

static bool set_lock(int descriptor, short type)
{
    return fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = type, .l_whence = SEEK_SET}) ==
           0;
}

bool trc_held_lock(const struct trc_held_file *file)
{
    return set_lock(file->descriptor, F_WRLCK) || (errno != EAGAIN && errno != EACCES);
}

static bool is_same(const struct trc_held_file *file, const struct stat *status)
{
    return status->st_dev == file->status.st_dev && status->st_ino == file->status.st_ino;
}

bool trc_held_is_in_place(const struct trc_held_file *file)
{
    struct stat status;
    return stat(file->path, &status) == 0 && is_same(file, &status);
}

static bool has_descriptor(const struct trc_held_file *file)
{
    struct stat status;
    return file->is_open && fstat(file->descriptor, &status) == 0 && is_same(file, &status);
}

int trc_held_descriptor(struct trc_held_file *file)
{
    if (has_descriptor(file))
        return file->descriptor;
    if (file->is_open && S_ISREG(file->status.st_mode) && trc_held_is_in_place(file)) {
        file->descriptor = open_above_standard(file->path, file->flags);
        if (file->descriptor >= 0 && has_descriptor(file)) {
            trc_held_lock(file);
            return file->descriptor;
        }
    }
    errno = EBADF;
    return -1;
}

void trc_held_close(struct trc_held_file *file, bool unlock)
{
    if (has_descriptor(file)) {
        if (unlock)
            set_lock(file->descriptor, F_UNLCK);
        trc_close(&file->descriptor);
    }
    file->is_open = false;
}
