/* A thread waits for the writer however long a disk or a pipe takes. But a signal handler may have
 * interrupted malloc(), and hold the very lock that the writer needs. That wait would never end, so
 * the recording fails instead, and the program goes on. */
#ifndef TRC_LIBTRACE_PATIENCE_H
#define TRC_LIBTRACE_PATIENCE_H

#include <stdint.h>

/* Zeroed at the start of a wait. */
struct trc_patience {
    int64_t next_look_ns;
    uint32_t services; /* the session's, at the last look */
    uint32_t vain_looks;
};

/* Call it before each sleep. It may end the recording with EDEADLK. It preserves errno. */
void trc_patience_check(struct trc_patience *patience);

#endif
