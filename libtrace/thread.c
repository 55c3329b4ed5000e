#include "libtrace/thread.h"

#include "libtrace/ring.h"
#include "libtrace/session.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <trc.h>
#include <unistd.h>

enum {
    /* Ended threads wake a writer in batches, and new threads wait if it is this far behind. */
    ENDED_BATCH = 16,
    MOST_ENDED = 64,
};

_Thread_local struct trc_recording_thread trc_this_thread;
static pthread_key_t exit_key;

static void publish_name(const struct trc_recording_thread *thread)
{
    char name[sizeof thread->name] = "";
    if (*thread->name)
        memcpy(name, thread->name, sizeof name);
    else
        prctl(PR_GET_NAME, name);
    memcpy(thread->slot->name, name, sizeof name);
}

static bool has_current_slot(const struct trc_recording_thread *thread)
{
    return thread->slot && thread->generation == trc_session.generation;
}

void trc_thread_set_name(const char *name)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    size_t size = name ? strnlen(name, sizeof thread->name - 1) : 0;
    while (size && (name[size] & 0xc0) == 0x80) /* not in the middle of a UTF-8 character */
        size--;
    TRC_LOCK_TO_END_OF_BLOCK;
    memset(thread->name, 0, sizeof thread->name);
    if (size)
        memcpy(thread->name, name, size);
    if (has_current_slot(thread))
        publish_name(thread);
}

static void let_go_of_slot(struct trc_recording_thread *thread)
{
    if (has_current_slot(thread)) {
        publish_name(thread);
        thread->slot->end_ticks = trc_ticks();
        __atomic_store_n(&thread->slot->state, TRC_SLOT_ENDED, __ATOMIC_RELEASE);
        thread->lane->has_thread = false;
        if (__atomic_add_fetch(&trc_session.ended_count, 1, __ATOMIC_RELAXED) == ENDED_BATCH)
            trc_session_call_writer();
    } else if (thread->slot) {
        munmap(thread->slot, TRC_UNIT_SIZE);
    }
    thread->slot = NULL;
    thread->limit = thread->busy = 0;
    thread->generation = thread->has_spill = thread->depth = thread->dropped_depth = 0;
    thread->spill_depth = thread->spill_dropped_depth = thread->spill_count = 0;
}

/* The program's own destructors may record, so this one lets theirs run first. It leaves the last
 * round to sanitizers, and to a thread that attaches again. */
static void on_thread_exit(void *thread)
{
    if (++trc_this_thread.destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(exit_key, thread);
        return;
    }
    TRC_LOCK_TO_END_OF_BLOCK;
    let_go_of_slot(thread);
}

int trc_thread_prepare(void)
{
    return pthread_key_create(&exit_key, on_thread_exit);
}

static void let_writer_catch_up(void)
{
    uint32_t ended;
    while (TRC_IS_ON_() && !trc_session_drops() &&
           (ended = __atomic_load_n(&trc_session.ended_count, __ATOMIC_RELAXED)) >= MOST_ENDED) {
        trc_session_call_writer();
        trc_wait_while(&trc_session.ended_count, ended, 200 * 1000);
    }
}

static bool take_slot(struct trc_recording_thread *thread)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    uint32_t generation = __atomic_load_n(&trc_generation_, __ATOMIC_RELAXED);
    if (!generation || generation != trc_session.generation)
        return false;
    if (thread->generation == generation) /* a signal handler was quicker */
        return true;
    let_go_of_slot(thread);
    thread->lane = trc_session_take_lane();
    if (!thread->lane) {
        trc_session_fail(ENOMEM);
        return false;
    }
    thread->lane->has_thread = true;
    struct trc_live_slot *slot = thread->slot = thread->lane->unit.slot;
    slot->index = trc_session.thread_count++;
    slot->tid = (uint32_t)gettid();
    slot->pthread = (uint64_t)pthread_self();
    slot->start_ticks = trc_ticks();
    publish_name(thread);
    __atomic_store_n(&slot->state, TRC_SLOT_USED, __ATOMIC_RELEASE);
    thread->generation = generation;
    trc_ring_move_head(thread, slot->head);
    return true;
}

bool trc_thread_attach(void)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    let_writer_catch_up();
    if (!take_slot(thread))
        return false;
    pthread_setspecific(exit_key, thread);
    return true;
}
