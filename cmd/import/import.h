/* Lets every command read Chrome JSON, by converting it as the trace's files are added. */
#ifndef TRC_CMD_IMPORT_IMPORT_H
#define TRC_CMD_IMPORT_IMPORT_H

#include "format/trace.h"

/* A trace's `convert`. If the open file is Chrome JSON, by its content, its descriptor becomes that
 * of a temporary .trc file with the same events. */
bool trc_import_if_json(struct trc_trace *trace, struct trc_file *file, struct trc_error *error);

#endif
