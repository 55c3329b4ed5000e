/* Copies recordings from a finished trace to a writer, without decoding their chunks. */
#ifndef TRC_FORMAT_COPY_H
#define TRC_FORMAT_COPY_H

#include "format/trace.h"
#include "format/writer.h"

/* Starts the recording in `writer` and adds its tables and chunks, and leaves it unfinished. Only
 * chunks that end after `after_ns` are copied, and the last one of each thread that has not ended,
 * which holds its open spans. Errors of the writer start with `output_name`. */
bool trc_copy_recording(const struct trc_trace *trace, const struct trc_recording *recording,
                        int64_t after_ns, struct trc_writer *writer, const char *output_name,
                        struct trc_error *error);

/* Writes all of the trace. With `mark_damage`, readers of the copy hear of the original's damage as
 * damage; without, only as a count of missing events. */
bool trc_copy_trace(const struct trc_trace *trace, bool mark_damage, int descriptor,
                    const char *output_name, struct trc_error *error);

#endif
