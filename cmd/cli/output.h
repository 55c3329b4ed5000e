/* Where a command's data goes. A file is written under a temporary name beside it and renamed, so a
 * failure, SIGINT, SIGTERM or SIGHUP leaves the old one whole, even if that is also an input. */
#ifndef TRC_CMD_CLI_OUTPUT_H
#define TRC_CMD_CLI_OUTPUT_H

#include "format/buffer.h"
#include "format/error.h"

/* A zeroed output may be freed. */
struct trc_output {
    const char *name; /* as messages name it */
    int descriptor;   /* nothing is held back, so a caller may write to it directly */
    bool owns_descriptor;
    char *temporary_path; /* these two are NULL where the output is written in place */
    char *final_path;
};

/* NULL and "-" are standard output. `path` must outlive the output. Symbolic links are followed, an
 * existing file's mode is kept, and a device or FIFO is written in place. With `is_binary`, a
 * terminal is refused. Free the output even after a failure. */
bool trc_output_open(struct trc_output *output, const char *path, bool is_binary,
                     struct trc_error *error);

/* Writes a buffer and empties it. It fails if the buffer has run out of memory. */
bool trc_output_drain(struct trc_output *output, struct trc_buffer *buffer,
                      struct trc_error *error);

/* For a loop that appends many small pieces. */
static inline bool trc_output_drain_if_large(struct trc_output *output, struct trc_buffer *buffer,
                                             struct trc_error *error)
{
    return buffer->count < 256 << 10 || trc_output_drain(output, buffer, error);
}

/* Puts the file in its place. */
bool trc_output_finish(struct trc_output *output, struct trc_error *error);

/* Removes the file, unless it was finished. */
void trc_output_free(struct trc_output *output);

#endif
