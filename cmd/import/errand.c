#include "cmd/import/errand.h"

static void *run(void *argument)
{
    struct trc_errand *errand = argument;
    errand->has_failed = !errand->function(errand->context, &errand->error);
    return NULL;
}

void trc_errand_start(struct trc_errand *errand, trc_errand_function *function, void *context)
{
    errand->function = function;
    errand->context = context;
    errand->is_running =
        errand->has_own_thread && pthread_create(&errand->thread, NULL, run, errand) == 0;
    if (!errand->is_running)
        run(errand);
}

bool trc_errand_wait(struct trc_errand *errand, struct trc_error *error)
{
    if (errand->is_running)
        pthread_join(errand->thread, NULL);
    errand->is_running = false;
    if (errand->has_failed)
        *error = errand->error;
    return !errand->has_failed;
}
