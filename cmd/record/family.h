/* Runs a program, and waits for it and for its descendants. */
#ifndef TRC_CMD_RECORD_FAMILY_H
#define TRC_CMD_RECORD_FAMILY_H

#include "cmd/record/parts.h"

struct trc_family_end {
    int status;           /* as a shell would give it */
    bool was_interrupted; /* SIGINT has killed the program */
};

/* Sets `*ending` also when it fails because the program cannot be run. `words` ends with NULL. The
 * signals that would end this process stay blocked afterwards, so that one more Ctrl-C does not
 * cost the trace. */
bool trc_family_run(char *const *words, struct trc_parts *parts, struct trc_family_end *ending,
                    struct trc_error *error);

/* A shell goes on with its loop or script after Ctrl-C unless the command itself dies of it. */
void trc_die_of_interrupt(void);

#endif
