/* Copies of the recording under way. Both are made under another name and renamed, so a reader or
 * a crash at any moment finds one whole file. */
#ifndef TRC_LIBTRACE_FLIGHT_H
#define TRC_LIBTRACE_FLIGHT_H

#include "format/writer.h"
#include "libtrace/held_file.h"

/* Replaces the file with one of about `size` bytes that has the newest chunks. The writer then goes
 * on in that. */
bool trc_flight_trim(struct trc_held_file *file, struct trc_writer *writer, uint64_t size,
                     struct trc_error *error);

/* Writes the trace at `source`, with its live file, to `path` as one finished file. */
bool trc_flight_snapshot(const char *source, const char *path, struct trc_error *error);

#endif
