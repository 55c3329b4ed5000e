/* A file that is written under a temporary name, and takes another's place only once it is whole.
 */
#ifndef TRC_LIBTRACE_REPLACEMENT_H
#define TRC_LIBTRACE_REPLACEMENT_H

#include "format/error.h"
#include "libtrace/held_file.h"

/* Makes an empty file, named `path` and then `suffix`. */
bool trc_replacement_create(struct trc_held_file *copy, const char *path, const char *suffix,
                            struct trc_error *error);

/* Makes one that is to replace `file`, with its permissions and a lock like its own. */
bool trc_replacement_open(struct trc_held_file *copy, const struct trc_held_file *file,
                          struct trc_error *error);

/* Renames the copy, which `file` then holds. */
bool trc_replacement_install(struct trc_held_file *copy, struct trc_held_file *file,
                             struct trc_error *error);

/* Removes a copy that is still open. For TRC_AUTO. */
void trc_replacement_discard(struct trc_held_file *copy);

#endif
