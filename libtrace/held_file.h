/* A file that the recorder keeps open inside someone else's program, which may close any descriptor
 * and get its number again for a file of its own. */
#ifndef TRC_LIBTRACE_HELD_FILE_H
#define TRC_LIBTRACE_HELD_FILE_H

#include <limits.h>
#include <sys/stat.h>

/* Zeroed, it is closed. */
struct trc_held_file {
    bool is_open;
    int descriptor;
    int flags;
    struct stat status; /* when it was opened */
    char path[PATH_MAX];
};

/* Opens `file->path`, which is absolute. The functions that can fail set errno. */
bool trc_held_open(struct trc_held_file *file, int flags);

/* Tells readers and other recorders that the file is in use. False only if another has done so. */
bool trc_held_lock(const struct trc_held_file *file);

/* Whether the path still leads to this file. */
bool trc_held_is_in_place(const struct trc_held_file *file);

/* A descriptor that is checked to be this file's, opened again if need be; or -1. */
int trc_held_descriptor(struct trc_held_file *file);

/* A forked child must leave the lock alone, since it shares it with its parent. */
void trc_held_close(struct trc_held_file *file, bool unlock);

#endif
