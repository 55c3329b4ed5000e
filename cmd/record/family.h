/* Runs a program, and waits for it and for its descendants. */
#ifndef TRC_CMD_RECORD_FAMILY_H
#define TRC_CMD_RECORD_FAMILY_H

#include "cmd/record/parts.h"

/* Sets `*status` as a shell would, also when it fails because the program cannot be run. `words`
 * ends with NULL. The signals that would end this process stay blocked afterwards, so that one more
 * Ctrl-C does not cost the trace. */
bool trc_family_run(char *const *words, struct trc_parts *parts, int *status,
                    struct trc_error *error);

#endif
