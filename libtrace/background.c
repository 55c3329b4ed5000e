#include "libtrace/background.h"

#include "format/io.h"
#include "libtrace/activity.h"
#include "libtrace/errand.h"
#include "libtrace/function_spans.h"
#include "libtrace/lane.h"
#include "libtrace/ledger.h"
#include "libtrace/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    /* Everything is written this often. The first time comes soon, to calibrate the clock. */
    PERIOD_NS = 500 * 1000 * 1000,
    FIRST_PERIOD_NS = 10 * 1000 * 1000,
    SUMMARY_PERIOD_NS = 2000 * 1000 * 1000,
    LONGEST_TRY_NS = 1000 * 1000 * 1000,
    MOST_HELPERS = TRC_MOST_WRITERS - 1,
    /* One writer keeps up with about two threads that do nothing but record. */
    ROUNDS_BEHIND_PER_HELPER = 8,
};

enum leader_state {
    LEADER_STARTING,
    LEADER_STARTED,
    LEADER_FAILED,
};

static struct background {
    pthread_t leader;
    uint32_t leader_state; /* atomic */
    pthread_t helpers[MOST_HELPERS];
    unsigned helper_count;
    unsigned writer_count; /* atomic; of those that have begun to run */
    struct trc_trace_file file;
    uint64_t stop_ticks;    /* atomic; not 0 once the recording is to stop */
    uint32_t flushes_asked; /* atomic */
    uint32_t flushes_done;  /* atomic */
    bool flush_wants_file;  /* atomic */
    int64_t summary_due_ns;
} background;

static thread_local __attribute__((tls_model("initial-exec"))) bool is_catching_up;

static bool is_stopping(void)
{
    return __atomic_load_n(&background.stop_ticks, __ATOMIC_ACQUIRE);
}

/* A forked child inherits the writers' memory without the writers, and its LeakSanitizer would
 * blame the program for that. */
extern void lsan_disable(void) __asm__("__lsan_disable") __attribute__((weak));

static void become_ours(void)
{
    if (lsan_disable)
        lsan_disable();
    trc_this_thread.is_muted = true;
    if (trc_hooks_ignore_thread)
        trc_hooks_ignore_thread();
    prctl(PR_SET_NAME, "trc writer");
}

static void become_writer(void)
{
    become_ours();
    unsigned place = __atomic_fetch_add(&background.writer_count, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&trc_session.writer_tids[place], (uint32_t)gettid(), __ATOMIC_RELAXED);
}

/* Returns how many threads had called for a writer. */
static unsigned serve_lanes(struct trc_drain **drain, enum trc_lane_service service)
{
    unsigned callers = 0;
    for (uint32_t i = 0; i < __atomic_load_n(&trc_session.lane_count, __ATOMIC_ACQUIRE); i++)
        callers += trc_lane_serve(&trc_session.lanes[i], service, drain, &background.file);
    return callers;
}

static void *help(void *unused)
{
    become_writer();
    TRC_AUTO(trc_drain_destroy) struct trc_drain *drain = NULL;
    for (;;) {
        uint32_t wakeups = __atomic_load_n(&trc_session.wakeups, __ATOMIC_ACQUIRE);
        if (is_stopping())
            return unused;
        if (!serve_lanes(&drain, TRC_SERVE_CALLERS))
            trc_wait_while(&trc_session.wakeups, wakeups, PERIOD_NS);
    }
}

static void add_helper(void)
{
    cpu_set_t cores;
    if (background.helper_count < MOST_HELPERS && sched_getaffinity(0, sizeof cores, &cores) == 0 &&
        (int)background.helper_count + 1 < CPU_COUNT(&cores) &&
        trc_spawn(&background.helpers[background.helper_count], help, NULL) == 0)
        background.helper_count++;
}

/* After main() calls pthread_exit(), a process lasts as long as any thread, and ours must not
 * count. */
static bool only_writers_are_left(void)
{
    char status[1024] = "";
    TRC_AUTO(trc_close) int descriptor = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    const char *field = descriptor >= 0 && read(descriptor, status, sizeof status - 1) > 0
                            ? strrchr(status, ')')
                            : NULL;
    if (!field || strncmp(field, ") Z", 3) != 0)
        return false;
    for (int i = 0; field && i < 18; i++) /* on to num_threads */
        field = strchr(field + 1, ' ');
    return field && strtoul(field, NULL, 10) <= 2 + background.helper_count;
}

static void ask_to_stop(void)
{
    __atomic_store_n(&background.stop_ticks, trc_ticks(), __ATOMIC_RELEASE);
    trc_session_call_writer();
}

static void confirm_flushes(uint32_t asked)
{
    if (__atomic_exchange_n(&background.flushes_done, asked, __ATOMIC_RELEASE) != asked)
        trc_wake_all(&background.flushes_done);
}

static void fail_unless(bool has_memory)
{
    if (!has_memory)
        trc_trace_file_fail(&(struct trc_error){.number = ENOMEM});
}

/* A young recording is rewritten more often, so that a short program that dies loses little. */
static void rewrite_summary_if_due(bool is_flush)
{
    bool is_wanted = is_flush && __atomic_load_n(&background.flush_wants_file, __ATOMIC_RELAXED);
    if (!is_wanted && trc_monotonic_ns() < background.summary_due_ns)
        return;
    int64_t age_ns = trc_lane_time_of(trc_ticks());
    /* Half a period early, since this is looked at only once in each. */
    background.summary_due_ns =
        trc_monotonic_ns() + TRC_MIN(age_ns / 2, SUMMARY_PERIOD_NS) - PERIOD_NS / 2;
    trc_trace_file_rewrite(&background.file, age_ns);
}

static unsigned serve_all_lanes(struct trc_drain **drain, bool is_flush)
{
    if (!trc_ledger_is_kept())
        return serve_lanes(drain, TRC_SERVE_ALL);
    int64_t horizon_ns = trc_lane_time_of(trc_ticks());
    unsigned callers = serve_lanes(drain, TRC_SERVE_ALL);
    fail_unless(trc_session_error() || trc_ledger_settle(horizon_ns));
    if (trc_ledger_is_summary())
        rewrite_summary_if_due(is_flush);
    return callers;
}

static void serve_until_stopped(struct trc_drain **drain)
{
    int64_t due_ns = trc_monotonic_ns() + FIRST_PERIOD_NS;
    for (unsigned rounds_behind = 0;;) {
        uint32_t wakeups = __atomic_load_n(&trc_session.wakeups, __ATOMIC_ACQUIRE);
        uint32_t asked = __atomic_load_n(&background.flushes_asked, __ATOMIC_ACQUIRE);
        if (is_stopping())
            return;
        bool is_due = trc_monotonic_ns() >= due_ns;
        if (is_due) {
            due_ns = trc_monotonic_ns() + PERIOD_NS;
            trc_lane_time_of(trc_ticks());
            if (only_writers_are_left())
                ask_to_stop();
        }
        bool is_flush = asked != background.flushes_done;
        unsigned callers = is_due || is_flush || trc_ledger_wants_all_lanes()
                               ? serve_all_lanes(drain, is_flush)
                               : serve_lanes(drain, TRC_SERVE_CALLERS);
        confirm_flushes(asked);
        rounds_behind = callers > 1 ? rounds_behind + 1 : 0;
        if (rounds_behind && rounds_behind % ROUNDS_BEHIND_PER_HELPER == 0)
            add_helper();
        int64_t left_ns = due_ns - trc_monotonic_ns();
        if (left_ns > 0)
            trc_wait_while(&trc_session.wakeups, wakeups, left_ns);
    }
}

static void serve_open_activities(struct trc_drain **drain)
{
    struct trc_open_activities progress = {};
    uint64_t ticks = __atomic_load_n(&background.stop_ticks, __ATOMIC_RELAXED);
    for (struct trc_lane *lane; (lane = trc_activities_end_open(&progress, ticks));)
        trc_lane_serve(lane, TRC_SERVE_LAST_TIME, drain, &background.file);
}

static void *lead(void *unused)
{
    become_writer();
    TRC_AUTO(trc_drain_destroy) struct trc_drain *drain = NULL;
    struct trc_header header;
    {
        TRC_LOCK_TO_END_OF_BLOCK;
        header = trc_session.live.header->header;
    }
    trc_ledger_start(&header);
    trc_trace_file_start(&background.file, &header);
    serve_until_stopped(&drain);
    while (background.helper_count)
        pthread_join(background.helpers[--background.helper_count], NULL);
    serve_lanes(&drain, TRC_SERVE_LAST_TIME);
    serve_open_activities(&drain);
    int64_t end_ns = trc_lane_time_of(__atomic_load_n(&background.stop_ticks, __ATOMIC_RELAXED));
    fail_unless(!trc_ledger_is_kept() || trc_session_error() || trc_ledger_stop(end_ns));
    trc_trace_file_finish(&background.file, end_ns);
    trc_writer_free(&background.file.writer);
    for (uint32_t i = 0; i < __atomic_load_n(&trc_session.lane_count, __ATOMIC_ACQUIRE); i++)
        trc_stack_free(&trc_session.lanes[i].stack);
    return unused;
}

static void settle_leader(enum leader_state state)
{
    __atomic_store_n(&background.leader_state, state, __ATOMIC_RELEASE);
    trc_wake_all(&background.leader_state);
}

static bool has_leader(void)
{
    uint32_t state;
    while ((state = __atomic_load_n(&background.leader_state, __ATOMIC_ACQUIRE)) == LEADER_STARTING)
        trc_wait_while(&background.leader_state, state, PERIOD_NS);
    return state == LEADER_STARTED;
}

/* Whoever asked may have gone on by now, so a failure is that of the recording. */
static void spawn_leader_on_errand(void)
{
    int failure = trc_spawn(&background.leader, lead, NULL);
    if (failure)
        trc_trace_file_fail(&(struct trc_error){.number = failure});
    settle_leader(failure ? LEADER_FAILED : LEADER_STARTED);
}

int trc_background_start(bool may_hold_locks)
{
    background = (struct background){.file.mutex = PTHREAD_MUTEX_INITIALIZER};
    if (may_hold_locks && trc_errand_run(spawn_leader_on_errand))
        return 0;
    int failure = trc_spawn(&background.leader, lead, NULL);
    settle_leader(failure ? LEADER_FAILED : LEADER_STARTED);
    if (!failure)
        trc_errands_prepare(become_ours);
    return failure;
}

static void flush_until(int64_t deadline_ns)
{
    __atomic_store_n(&background.flush_wants_file, !is_catching_up, __ATOMIC_RELAXED);
    uint32_t ticket = __atomic_add_fetch(&background.flushes_asked, 1, __ATOMIC_RELEASE), done;
    trc_session_call_writer();
    while ((done = __atomic_load_n(&background.flushes_done, __ATOMIC_ACQUIRE)) != ticket &&
           !is_stopping() && trc_monotonic_ns() < deadline_ns)
        trc_wait_while(&background.flushes_done, done, PERIOD_NS);
}

void trc_background_flush(void)
{
    if (has_leader())
        flush_until(INT64_MAX);
}

void trc_background_try_flush(void)
{
    if (__atomic_load_n(&background.leader_state, __ATOMIC_ACQUIRE) == LEADER_STARTED)
        flush_until(trc_monotonic_ns() + LONGEST_TRY_NS);
}

int trc_background_catch_up(void)
{
    is_catching_up = true;
    int failure = trc_flush();
    is_catching_up = false;
    return failure;
}

void trc_background_stop(void)
{
    /* As the last thread of the process, the leader itself runs the exit handlers. */
    if (has_leader() && !pthread_equal(background.leader, pthread_self())) {
        ask_to_stop();
        pthread_join(background.leader, NULL);
    }
    trc_errands_release();
}
