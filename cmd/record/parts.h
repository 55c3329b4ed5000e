/* The temporary folder in which each process of a recorded program leaves its own trace. */
#ifndef TRC_CMD_RECORD_PARTS_H
#define TRC_CMD_RECORD_PARTS_H

#include "format/buffer.h"
#include "format/error.h"

/* A zeroed one may be freed. */
struct trc_parts {
    char *folder;
    struct trc_buffer pattern; /* for TRC_OUTPUT */
    TRC_ARRAY(char *) paths;   /* after trc_parts_list() */
    bool must_stay;
};

/* The folder is named after the output, to be found if this process is killed. */
bool trc_parts_create(struct trc_parts *parts, const char *output, struct trc_error *error);

/* Finds the traces anew, and leaves out those of processes that died before writing a byte. */
bool trc_parts_list(struct trc_parts *parts, struct trc_error *error);

/* Whether some process is recording into the folder. */
bool trc_parts_are_growing(struct trc_parts *parts);

/* Removes the folder too, unless it must stay. */
void trc_parts_free(struct trc_parts *parts);

#endif
