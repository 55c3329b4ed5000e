#include "libtrace/functions/loading.h"

#include "libtrace/functions/neighbour.h"
#include "libtrace/lock.h"

#include <stdlib.h>
#include <unistd.h>

enum state {
    UNTRIED,
    LOADED,
    FAILED,
};

struct trc_tracer trc_loaded;
uint32_t trc_closing_count;

static enum state state; /* atomic */
static _Thread_local __attribute__((tls_model("initial-exec"))) volatile bool must_not_load;

void trc_hooks_ignore_thread(void)
{
    must_not_load = true;
}

/* Threads that come here together all do the same. One that waited for another could hold the
 * loader's lock, which that needs. */
static enum state load(trc_settle *settle)
{
    const struct trc_tracer *tracer =
        trc_load_neighbour(LM_ID_BASE, "libtrc-functions.so", "trc_tracer");
    if (!tracer || !tracer->functions)
        return FAILED;
    trc_loaded = *tracer;
    tracer->recorder.attach(settle);
    return LOADED;
}

/* There is no environment yet while the loader runs the resolver of an indirect function. */
bool trc_load_tracer(trc_settle *settle)
{
    if (__atomic_load_n(&state, __ATOMIC_ACQUIRE) == UNTRIED && environ && !must_not_load) {
        TRC_SHIELD_TO_END_OF_BLOCK;
        must_not_load = true;
        __atomic_store_n(&state, secure_getenv("TRC_OUTPUT") ? load(settle) : FAILED,
                         __ATOMIC_RELEASE);
        must_not_load = false;
    }
    return __atomic_load_n(&state, __ATOMIC_ACQUIRE) == LOADED;
}

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    int (*next)(void *) = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
    __atomic_fetch_add(&trc_closing_count, 1, __ATOMIC_SEQ_CST);
    int result = next(handle);
    if (__atomic_load_n(&state, __ATOMIC_ACQUIRE) == LOADED)
        trc_loaded.forget_unloaded();
    __atomic_fetch_sub(&trc_closing_count, 1, __ATOMIC_SEQ_CST);
    return result;
}
