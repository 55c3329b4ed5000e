/* Opens files and adds them to a trace's catalog, with few descriptors however many they are. */
#ifndef TRC_FORMAT_LOAD_H
#define TRC_FORMAT_LOAD_H

#include "format/trace.h"

/* Adds a file, with its live file if it has one; "-" is standard input. Damage becomes a finding.
 * It fails if the file can't be read, is no trace or is past a limit. With `distrust_index`, every
 * frame is read, so that damage which costs nothing is found too. */
bool trc_trace_add_file(struct trc_trace *trace, const char *path, bool distrust_index,
                        struct trc_error *error);

/* Adds the open regular file alone, which messages call `path`, and takes the descriptor. */
bool trc_trace_add_descriptor(struct trc_trace *trace, int descriptor, const char *path,
                              struct trc_error *error);

/* Whether the file can be read, and has the header of a trace. */
bool trc_starts_as_trace(const char *path);

#endif
