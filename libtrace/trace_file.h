/* The .trc file, as the writer threads share it. Each call takes its mutex. A call that fails stops
 * the recording, and later ones fail too. */
#ifndef TRC_LIBTRACE_TRACE_FILE_H
#define TRC_LIBTRACE_TRACE_FILE_H

#include "format/builder.h"
#include "format/writer.h"

#include <pthread.h>

struct trc_trace_file {
    pthread_mutex_t mutex;
    struct trc_writer writer;
    size_t log_offset;     /* the labels before it are written */
    uint64_t start_offset; /* of this recording in the file */
    uint64_t trimmed_size; /* what was left after the last trim */
};

bool trc_trace_file_start(struct trc_trace_file *file, const struct trc_header *header);

/* Writes a thread's entry, a builder's finished chunk, or both; either may be NULL. */
bool trc_trace_file_add(struct trc_trace_file *file, const struct trc_thread *thread,
                        const struct trc_builder *builder);

/* In summary mode: replaces a regular file with the figures as they are at `time_ns`. */
bool trc_trace_file_rewrite(struct trc_trace_file *file, int64_t time_ns);

bool trc_trace_file_finish(struct trc_trace_file *file, int64_t end_ns);

/* Stops the recording for `error`, and returns false. */
bool trc_trace_file_fail(const struct trc_error *error);

#endif
