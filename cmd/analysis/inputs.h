/* The files that the paths on a command line stand for. */
#ifndef TRC_CMD_ANALYSIS_INPUTS_H
#define TRC_CMD_ANALYSIS_INPUTS_H

#include "format/arena.h"
#include "format/error.h"

/* A zeroed list is empty. */
struct trc_inputs {
    TRC_ARRAY(char *) paths;
    struct trc_arena strings;
};

/* A folder stands for its traces, in the order of their names, and must have one. A live file whose
 * trace is there too is left out. */
bool trc_inputs_list(struct trc_inputs *inputs, char *const *paths, size_t count,
                     struct trc_error *error);

/* Lists a folder's traces, and with `takes_folders` the folders in it too. There may be none.
 * JSON counts only in a folder with no other trace; a message says if some is left out. */
bool trc_inputs_add_folder(struct trc_inputs *inputs, const char *folder, bool takes_folders,
                           struct trc_error *error);

bool trc_is_folder(const char *path);

void trc_inputs_free(struct trc_inputs *inputs);

#endif
