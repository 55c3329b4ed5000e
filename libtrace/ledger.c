#include "libtrace/ledger.h"

#include "format/summary_chunks.h"
#include "libtrace/registry.h"

#include <unistd.h>

enum {
    MOST_ENDED_THREADS = 256, /* later ones are folded into one */
    MOST_WAITING_STEPS = 1 << 18,
};

/* One thread's part. Writers sum different threads at once, so each has a mutex for its aggregator,
 * which is taken after the ledger's or alone. */
struct trc_account {
    pthread_mutex_t mutex;
    struct trc_aggregator aggregator;
    struct trc_thread thread;
    char name[TRC_THREAD_NAME_SIZE];
    struct trc_track *track;
};

static struct ledger {
    pthread_mutex_t mutex;
    pid_t pid; /* atomic */
    bool is_summary;
    bool wants_all_lanes; /* atomic */
    TRC_ARRAY(struct trc_account *) accounts;
    size_t ended_count;
    struct trc_account *folded;
    struct trc_history history;
    struct trc_intern labels;
    size_t log_offset; /* the labels before it are known */
} ledger;

/* Atomic. It is not in the ledger, which a forked child's writer clears while queries look at this.
 */
static bool has_queries;

static void unlock(pthread_mutex_t *const *mutex)
{
    pthread_mutex_unlock(*mutex);
}

#define HOLD_TO_END_OF_BLOCK(mutex)                                                                \
    __attribute__((cleanup(unlock), unused)) pthread_mutex_t *const held =                         \
        (pthread_mutex_lock(mutex), mutex)

#define FOLDED_NAME "other threads"

static const struct trc_thread folded_thread = {.index = TRC_FOLDED_THREAD,
                                                .name = {FOLDED_NAME, sizeof FOLDED_NAME - 1}};

static void free_account(struct trc_account *account)
{
    trc_aggregator_free(&account->aggregator);
    free(account);
}

void trc_ledger_start(const struct trc_header *header)
{
    /* What a forked child inherits may have been half changed, so it is left alone. */
    if (ledger.pid != getpid())
        ledger = (struct ledger){.mutex = PTHREAD_MUTEX_INITIALIZER};
    HOLD_TO_END_OF_BLOCK(&ledger.mutex);
    TRC_EACH(account, &ledger.accounts)
        free_account(*account);
    trc_array_free(&ledger.accounts);
    trc_history_free(&ledger.history);
    ledger.ended_count = 0;
    ledger.folded = NULL;
    ledger.wants_all_lanes = false;
    ledger.is_summary = header->is_summary;
    __atomic_store_n(&has_queries, trc_session.options.queries != 0, __ATOMIC_RELAXED);
    __atomic_store_n(&ledger.pid, getpid(), __ATOMIC_RELEASE);
}

void trc_ledger_disown(void)
{
    ledger.pid = 0;
}

bool trc_ledger_is_summary(void)
{
    return ledger.is_summary;
}

bool trc_ledger_is_kept(void)
{
    return ledger.is_summary || has_queries;
}

static struct trc_account *open_account(const struct trc_thread *thread)
{
    struct trc_account *account = calloc(1, sizeof *account);
    if (!account || !trc_array_push(&ledger.accounts, account)) {
        free(account);
        return NULL;
    }
    account->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    account->aggregator.thread = thread->index;
    account->thread = *thread;
    return account;
}

static bool has_account(uint32_t thread)
{
    TRC_EACH(account, &ledger.accounts)
        if ((*account)->thread.index == thread)
            return true;
    return false;
}

/* A quiet thread has no account until a writer first comes to its lane. */
static bool is_alive(uint32_t thread)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    for (uint32_t i = 0; i < trc_session.lane_count; i++) {
        const struct trc_live_slot *slot = trc_session.lanes[i].unit.slot;
        if (slot->state == TRC_SLOT_USED && slot->index == thread)
            return true;
    }
    return false;
}

static void add_losses(struct trc_losses *into, const struct trc_losses *from)
{
    into->dropped += from->dropped;
    into->unmatched_ends += from->unmatched_ends;
    into->shortened += from->shortened;
    into->misuses += from->misuses;
}

static void remove_account(const struct trc_account *account)
{
    size_t place = ledger.accounts.count - 1;
    while (ledger.accounts.items[place] != account)
        place--;
    ledger.accounts.items[place] = ledger.accounts.items[--ledger.accounts.count];
}

static bool fold(struct trc_account *account)
{
    struct trc_thread *thread = &account->thread;
    if (!ledger.folded && !(ledger.folded = open_account(&folded_thread)))
        return false;
    remove_account(account);
    add_losses(&ledger.folded->thread.losses, &thread->losses);
    struct trc_timer_set *set = &ledger.folded->aggregator.set;
    bool is_added = true;
    TRC_EACH(timer, &account->aggregator.set.timers) {
        bool is_apart =
            thread->holds_activities && (has_account(timer->stream) || is_alive(timer->stream));
        uint32_t owner = is_apart
                             ? trc_timer_set_admit(set, timer->stream, timer->name, timer->kind)
                             : TRC_FOLDED_THREAD;
        is_added &= trc_timer_set_add(set, owner, timer);
    }
    free_account(account);
    return is_added;
}

static bool learn_labels(void)
{
    uint32_t size;
    const uint8_t *log = trc_registry_log(&size);
    ledger.log_offset = TRC_MAX(ledger.log_offset, (size_t)TRC_FIRST_SITE * TRC_LOG_ALIGNMENT);
    while (ledger.log_offset < size) {
        const struct trc_log_entry *entry = (const void *)(log + ledger.log_offset);
        struct trc_text text = {(const char *)(entry + 1), entry->size};
        if (entry->kind == TRC_ENTRY_LABEL && trc_intern_add(&ledger.labels, text) == TRC_NONE)
            return false;
        ledger.log_offset += trc_log_entry_size(entry->size);
    }
    return true;
}

static bool prepare_for_queries(void)
{
    unsigned frames = trc_session.options.frame_history;
    return learn_labels() &&
           (ledger.history.frames.count || trc_history_start(&ledger.history, frames));
}

static bool pass_steps_on(struct trc_account *account)
{
    if (!account->aggregator.steps.count)
        return true;
    if (!prepare_for_queries() ||
        !trc_history_take(&ledger.history, &account->track, &account->aggregator.steps,
                          trc_intern_find(&ledger.labels, trc_text_of(TRC_FRAME_NAME))))
        return false;
    if (ledger.history.waiting > MOST_WAITING_STEPS &&
        !__atomic_exchange_n(&ledger.wants_all_lanes, true, __ATOMIC_RELAXED))
        trc_session_call_writer();
    return true;
}

static bool sum(struct trc_account *account, const struct trc_thread *thread,
                const struct trc_drain *drain, struct trc_backlog *backlog)
{
    HOLD_TO_END_OF_BLOCK(&account->mutex);
    account->aggregator.keeps_steps = has_queries;
    return trc_aggregator_sum(&account->aggregator, drain, backlog) &&
           (!thread->ended || trc_aggregator_cut(&account->aggregator, thread->end_ns));
}

bool trc_ledger_sum(struct trc_account **lane_account, const struct trc_thread *thread,
                    const struct trc_drain *drain, struct trc_backlog *backlog)
{
    if (!*lane_account) {
        HOLD_TO_END_OF_BLOCK(&ledger.mutex);
        *lane_account = open_account(thread);
    }
    struct trc_account *account = *lane_account;
    if (!account)
        return false;
    bool is_summed = sum(account, thread, drain, backlog);
    HOLD_TO_END_OF_BLOCK(&ledger.mutex);
    account->thread = *thread;
    account->thread.name.bytes = memcpy(account->name, thread->name.bytes, thread->name.size);
    if (!is_summed || !pass_steps_on(account))
        return false;
    if (!thread->ended)
        return true;
    *lane_account = NULL;
    trc_history_release(account->track);
    trc_array_free(&account->aggregator.steps);
    return ledger.ended_count++ < MOST_ENDED_THREADS || fold(account);
}

bool trc_ledger_wants_all_lanes(void)
{
    return __atomic_load_n(&ledger.wants_all_lanes, __ATOMIC_RELAXED);
}

bool trc_ledger_settle(int64_t horizon_ns)
{
    HOLD_TO_END_OF_BLOCK(&ledger.mutex);
    __atomic_store_n(&ledger.wants_all_lanes, false, __ATOMIC_RELAXED);
    return !has_queries ||
           (prepare_for_queries() && trc_history_settle(&ledger.history, horizon_ns));
}

bool trc_ledger_stop(int64_t end_ns)
{
    HOLD_TO_END_OF_BLOCK(&ledger.mutex);
    TRC_EACH(account, &ledger.accounts)
        if (!trc_aggregator_cut(&(*account)->aggregator, end_ns))
            return false;
    return !has_queries || trc_history_settle(&ledger.history, end_ns);
}

static bool copy_account(struct trc_account *account, int64_t end_ns, struct trc_timer_set *set)
{
    HOLD_TO_END_OF_BLOCK(&account->mutex);
    TRC_EACH(timer, &account->aggregator.set.timers) {
        bool is_apart = timer->stream == account->thread.index || has_account(timer->stream);
        if (!trc_timer_set_add(set, is_apart ? timer->stream : TRC_FOLDED_THREAD, timer))
            return false;
    }
    return trc_aggregator_copy_open(&account->aggregator, end_ns, set);
}

static int compare_by_thread(const void *left, const void *right)
{
    return TRC_COMPARE(((const struct trc_timer *)left)->stream,
                       ((const struct trc_timer *)right)->stream);
}

/* The labels come after the timers are copied, so that they cover them. */
bool trc_ledger_write(struct trc_writer *writer, int64_t end_ns, struct trc_error *error)
{
    TRC_AUTO(trc_timer_set_free) struct trc_timer_set set = {};
    HOLD_TO_END_OF_BLOCK(&ledger.mutex);
    TRC_EACH(account, &ledger.accounts) {
        if (!copy_account(*account, end_ns, &set))
            return trc_out_of_memory(error);
        if (!trc_writer_add_thread(writer, &(*account)->thread, error))
            return false;
    }
    uint32_t log_size;
    const uint8_t *log = trc_registry_log(&log_size);
    if (!trc_drain_labels(log, log_size, &(size_t){0}, writer, error))
        return false;
    trc_array_sort(&set.timers, compare_by_thread);
    bool has_folded = ledger.folded;
    TRC_AUTO(trc_summary_writer_free) struct trc_summary_writer summary = {.writer = writer};
    TRC_EACH(timer, &set.timers) {
        if (timer->stream == TRC_FOLDED_THREAD && !has_folded &&
            !(has_folded = trc_writer_add_thread(writer, &folded_thread, error)))
            return false;
        if (!trc_summary_writer_add(&summary, timer, end_ns, error))
            return false;
    }
    return trc_summary_writer_flush(&summary, error);
}

bool trc_ledger_has_queries(void)
{
    return __atomic_load_n(&has_queries, __ATOMIC_RELAXED);
}

bool trc_ledger_lock(void)
{
    if (__atomic_load_n(&ledger.pid, __ATOMIC_ACQUIRE) != getpid())
        return false;
    pthread_mutex_lock(&ledger.mutex);
    if (ledger.history.frames.count)
        return true;
    trc_ledger_unlock();
    return false;
}

void trc_ledger_unlock(void)
{
    pthread_mutex_unlock(&ledger.mutex);
}

const struct trc_intern *trc_ledger_labels(void)
{
    return &ledger.labels;
}

struct trc_history *trc_ledger_history(void)
{
    return &ledger.history;
}

bool trc_ledger_collect(uint32_t thread, uint32_t label, struct trc_timer_set *set)
{
    /* Of a folded thread, only some activities would be left to find. */
    if (thread != TRC_NONE && !has_account(thread))
        return true;
    TRC_EACH(entry, &ledger.accounts) {
        struct trc_account *account = *entry;
        HOLD_TO_END_OF_BLOCK(&account->mutex);
        TRC_EACH(timer, &account->aggregator.set.timers)
            if (timer->kind == TRC_KIND_SPAN && (thread == TRC_NONE || timer->stream == thread) &&
                (label == TRC_NONE || timer->name == label) && !trc_timer_set_add(set, 0, timer))
                return false;
    }
    return learn_labels();
}

uint64_t trc_ledger_dropped(void)
{
    uint64_t dropped = 0;
    TRC_EACH(account, &ledger.accounts)
        dropped += (*account)->thread.losses.dropped;
    return dropped;
}

void trc_ledger_reset(void)
{
    TRC_EACH(entry, &ledger.accounts) {
        struct trc_account *account = *entry;
        HOLD_TO_END_OF_BLOCK(&account->mutex);
        TRC_EACH(timer, &account->aggregator.set.timers)
            trc_timer_free(timer);
    }
}
