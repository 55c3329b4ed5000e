#include "libtrace/functions/loading.h"

#include "libtrace/functions/neighbour.h"
#include "libtrace/lock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

enum state {
    UNTRIED,
    LOADED,
    FAILED,
};

struct trc_tracer trc_loaded;
uint32_t trc_closing_count;

static enum state state; /* atomic */
static thread_local __attribute__((tls_model("initial-exec"))) volatile bool must_not_load;

void trc_hooks_ignore_thread(void)
{
    must_not_load = true;
}

void trc_complain_once(bool *has_complained, const char *line)
{
    if (!__atomic_exchange_n(has_complained, true, __ATOMIC_RELAXED))
        (void)!write(STDERR_FILENO, line, strlen(line));
}

/* libtrc too needs one of the first 32 keys, which are set without allocating. It may be loaded
 * when the program has taken all others, and then gets this one. */
static pthread_key_t spare_key;
static bool has_spare_key; /* atomic */

__attribute__((constructor)) static void hold_spare_key(void)
{
    __atomic_store_n(&has_spare_key, pthread_key_create(&spare_key, NULL) == 0, __ATOMIC_RELEASE);
}

static _Unwind_Reason_Code stop_at_signal(struct _Unwind_Context *context, void *was_interrupted)
{
    _Unwind_GetIPInfo(context, was_interrupted);
    return *(int *)was_interrupted ? _URC_END_OF_STACK : _URC_NO_REASON;
}

/* This also has the unwinder set itself up while no signal can come. */
static bool is_in_signal_handler(void)
{
    int was_interrupted = false;
    _Unwind_Backtrace(stop_at_signal, &was_interrupted);
    return was_interrupted;
}

/* Threads that come here together all do the same. One that waited for another could hold the
 * loader's lock, which that needs. */
static enum state load(trc_settle *settle)
{
    if (__atomic_exchange_n(&has_spare_key, false, __ATOMIC_ACQUIRE))
        pthread_key_delete(spare_key);
    const struct trc_tracer *tracer =
        trc_load_neighbour(LM_ID_BASE, "libtrc-functions.so", "trc_tracer");
    if (!tracer || !tracer->functions)
        return FAILED;
    trc_loaded = *tracer;
    tracer->recorder.attach(settle);
    return LOADED;
}

/* Loading allocates, and a handler may have interrupted malloc(). */
static void load_if_safe(trc_settle *settle)
{
    static bool has_complained;
    if (!secure_getenv("TRC_OUTPUT"))
        __atomic_store_n(&state, FAILED, __ATOMIC_RELEASE);
    else if (!is_in_signal_handler())
        __atomic_store_n(&state, load(settle), __ATOMIC_RELEASE);
    else
        trc_complain_once(&has_complained, "trc: calls in signal handlers are not traced until the "
                                           "process has made an instrumented call outside one\n");
}

/* There is no environment yet while the loader runs the resolver of an indirect function. */
bool trc_load_tracer(trc_settle *settle)
{
    if (__atomic_load_n(&state, __ATOMIC_ACQUIRE) == UNTRIED && environ && !must_not_load) {
        TRC_SHIELD_TO_END_OF_BLOCK;
        must_not_load = true;
        load_if_safe(settle);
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
