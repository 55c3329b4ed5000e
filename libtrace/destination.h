/* Chooses the file that a recording goes to, so that it never takes another's. */
#ifndef TRC_LIBTRACE_DESTINATION_H
#define TRC_LIBTRACE_DESTINATION_H

#include "format/model.h"
#include "libtrace/held_file.h"

#define TRC_TEMPORARY_SUFFIX ".tmp"

struct trc_destination {
    char folder[PATH_MAX]; /* the working folder at the start, which a forked child uses too */
    char pattern[PATH_MAX];
    bool is_for_child;
};

/* These return 0 or an errno. */
int trc_destination_set(struct trc_destination *destination, const char *pattern);

/* Opens and locks a file. An old trace of that name becomes NAME.old. */
int trc_destination_claim(const struct trc_destination *destination,
                          const struct trc_header *header, struct trc_held_file *file);

/* Opens a closed file again to add a recording, if it is still there and free. */
bool trc_destination_reclaim(struct trc_held_file *file);

/* False, with errno set, if the result is too long. */
bool trc_path_with_suffix(char result[PATH_MAX], const char *path, const char *suffix);

#endif
