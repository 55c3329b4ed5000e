#include "libtrace/thread.h"

#include "format/cell.h"
#include "libtrace/identity.h"
#include "libtrace/meters.h"
#include "libtrace/patience.h"
#include "libtrace/session.h"

#include <errno.h>
#include <sys/mman.h>
#include <trc.h>
#include <unistd.h>

enum {
    ENDED_BATCH = 16, /* ended threads wake a writer in batches */
    /* A writer wakes those who wait for it, unless it has failed. A thousand threads that looked
     * often would leave it no time to run. */
    LOOK_AGAIN_NS = 100 * 1000 * 1000,
};

thread_local __attribute__((tls_model("initial-exec"))) struct trc_recording_thread trc_this_thread,
    trc_this_threads_activities;

static const struct trc_thread_entry *identify(void);

static bool has_current_slot(const struct trc_recording_thread *thread)
{
    return thread->slot && thread->generation == trc_session.generation;
}

static void publish_name(void)
{
    const struct trc_thread_entry *entry = identify();
    static_assert(sizeof entry->name == TRC_THREAD_NAME_SIZE, "a slot holds a whole name");
    if (has_current_slot(&trc_this_thread))
        memcpy(trc_this_thread.slot->name, entry->name, sizeof entry->name);
}

static void let_go_of_slot(struct trc_recording_thread *thread)
{
    if (has_current_slot(thread)) {
        publish_name();
        thread->slot->end_ticks = trc_ticks();
        __atomic_store_n(&thread->slot->state, TRC_SLOT_ENDED, __ATOMIC_RELEASE);
        thread->lane->has_thread = false;
        if (__atomic_add_fetch(&trc_session.ended_count, 1, __ATOMIC_RELAXED) == ENDED_BATCH)
            trc_session_call_writer();
    } else if (thread->slot) {
        munmap(thread->slot, TRC_UNIT_SIZE);
    }
    trc_meters_release(&thread->meters);
    thread->slot = NULL;
    thread->spill_skips = thread->floor = thread->skipped_count = 0;
    thread->limit = thread->busy = thread->noted_depth = 0;
    thread->generation = thread->has_spill = thread->depth = thread->dropped_depth = 0;
    thread->spill_depth = thread->spill_dropped_depth = thread->spill_count = 0;
}

static pthread_key_t exit_key;

/* The program's own destructors may record, so this one lets theirs run first. It leaves the last
 * round to sanitizers, and to a thread that attaches again. */
static void on_thread_exit(void *thread)
{
    if (++trc_this_thread.destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(exit_key, thread);
        return;
    }
    TRC_LOCK_TO_END_OF_BLOCK;
    let_go_of_slot(&trc_this_thread);
    let_go_of_slot(&trc_this_threads_activities);
    if (trc_this_thread.nesting)
        munmap(trc_this_thread.nesting, sizeof *trc_this_thread.nesting);
    trc_this_thread.nesting = NULL;
    trc_identity_forget();
}

static void make_exit_key(void)
{
    static bool is_made;
    is_made = is_made || pthread_key_create(&exit_key, on_thread_exit) == 0;
}

/* The first 32 keys of a process are set without allocating, so ours is made as it loads. */
__attribute__((constructor(101))) static void make_exit_key_early(void)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    make_exit_key();
}

static void watch_exit(void)
{
    make_exit_key();
    pthread_setspecific(exit_key, &trc_this_thread);
}

static const struct trc_thread_entry *identify(void)
{
    if (!trc_identity_is_registered())
        watch_exit();
    return trc_identity();
}

void trc_thread_set_name(const char *name)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    trc_identity_set_name(name);
    publish_name();
}

struct trc_thread_entry trc_thread_self(void)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    return *identify();
}

static void let_writer_catch_up(void)
{
    struct trc_patience patience = {};
    uint32_t ended;
    while (TRC_IS_ON_() && !trc_session_drops() &&
           (ended = __atomic_load_n(&trc_session.ended_count, __ATOMIC_RELAXED)) >=
               TRC_MOST_ENDED) {
        trc_patience_check(&patience);
        trc_session_call_writer();
        trc_wait_while(&trc_session.ended_count, ended, LOOK_AGAIN_NS);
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
    bool holds_activities = thread == &trc_this_threads_activities;
    if (!holds_activities && !thread->nesting)
        thread->nesting = trc_map_memory(NULL, sizeof *thread->nesting);
    thread->lane = holds_activities || thread->nesting ? trc_session_take_lane() : NULL;
    if (!thread->lane) {
        trc_session_fail(ENOMEM);
        return false;
    }
    thread->lane->has_thread = true;
    struct trc_live_slot *slot = thread->slot = thread->lane->unit.slot;
    const struct trc_thread_entry *entry = identify();
    slot->index = entry->index | (holds_activities ? TRC_ACTIVITY_STREAM : 0);
    slot->holds_activities = holds_activities;
    slot->tid = entry->tid;
    slot->pthread = entry->pthread;
    slot->start_ticks = trc_ticks();
    memcpy(slot->name, entry->name, sizeof slot->name);
    trc_session.thread_count++;
    __atomic_store_n(&slot->state, TRC_SLOT_USED, __ATOMIC_RELEASE);
    thread->generation = generation;
    trc_thread_move_head(thread, slot->head);
    return true;
}

bool trc_thread_attach(struct trc_recording_thread *thread)
{
    let_writer_catch_up();
    return take_slot(thread);
}
