/* One piece of work at a time beside the caller's own, such as sorting what it has just filled. */
#ifndef TRC_CMD_IMPORT_ERRAND_H
#define TRC_CMD_IMPORT_ERRAND_H

#include "format/error.h"

#include <pthread.h>

typedef bool trc_errand_function(void *context, struct trc_error *error);

/* Zeroed, it is idle, and does its work on the caller's thread. */
struct trc_errand {
    bool has_own_thread;
    bool is_running;
    bool has_failed;
    pthread_t thread;
    trc_errand_function *function;
    void *context;
    struct trc_error error;
};

/* The errand must be idle. What the function touches is its own until the next wait. */
void trc_errand_start(struct trc_errand *errand, trc_errand_function *function, void *context);

/* Leaves the errand idle, and gives its failure if it had one. */
bool trc_errand_wait(struct trc_errand *errand, struct trc_error *error);

#endif
