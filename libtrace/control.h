/* Starting and stopping: by the program's calls, by TRC_OUTPUT, at exit and after fork(). */
#ifndef TRC_LIBTRACE_CONTROL_H
#define TRC_LIBTRACE_CONTROL_H

#include <stdbool.h>

/* A forked child's recording is pending until its first event, so one that only calls exec() leaves
 * no file. */
bool trc_control_is_pending(void);
void trc_control_start_if_pending(void);

#endif
