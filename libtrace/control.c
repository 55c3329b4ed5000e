/* Starting and stopping: by the program's calls, by TRC_OUTPUT, at exit and after fork(). */
#include "format/boot.h"
#include "format/hash.h"
#include "format/io.h"
#include "libtrace/background.h"
#include "libtrace/cells.h"
#include "libtrace/destination.h"
#include "libtrace/errand.h"
#include "libtrace/flight.h"
#include "libtrace/function_spans.h"
#include "libtrace/identity.h"
#include "libtrace/ledger.h"
#include "libtrace/overhead.h"
#include "libtrace/policy.h"
#include "libtrace/registry.h"
#include "libtrace/session.h"
#include "libtrace/settings.h"
#include "libtrace/thread.h"

#include <errno.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

/* Every event reads it. So a program that links statically gets this file and its constructor, even
 * if it never calls trc_start(), and with them the note that the hooks look for. */
uint32_t trc_generation_;
static __attribute__((used)) const void *const linked_too = &trc_function_recorder;

static struct {
    pthread_mutex_t mutex; /* one start, stop or flush at a time */
    bool is_running;
    bool is_directed; /* by TRC_OUTPUT */
    bool can_append;  /* to the file of an earlier directed recording */
    uint32_t last_generation;
    pid_t pid;
    off_t empty_from; /* where the last recording starts in its file, if no thread used it; or -1 */
    int setup_error;
    uint32_t span_cost_ps;
    uint32_t rank_plus_one; /* that the program has set, or 0 */
    char unavailable_meters[sizeof((struct trc_header){}).unavailable_meters];
    struct trc_destination destination;
} control = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static thread_local __attribute__((tls_model("initial-exec"))) bool is_in_control;
static thread_local __attribute__((tls_model("initial-exec"))) struct trc_shield fork_shield;

struct entry {
    bool is_inside;
    int cancel_state;
    int error_number;
};

/* It fails in a signal handler that has interrupted such a call, such as one that calls exit(). */
static struct entry enter(void)
{
    struct entry entry = {.is_inside = !is_in_control, .error_number = errno};
    if (entry.is_inside) {
        is_in_control = true;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &entry.cancel_state);
        pthread_mutex_lock(&control.mutex);
    }
    return entry;
}

static void leave(const struct entry *entry)
{
    if (entry->is_inside) {
        pthread_mutex_unlock(&control.mutex);
        pthread_setcancelstate(entry->cancel_state, NULL);
        is_in_control = false;
    }
    errno = entry->error_number;
}

/* A recording's id must differ from that of every other, on any host. */
static uint64_t new_id(const struct trc_header *header)
{
    struct {
        struct trc_header header;
        uint8_t random[16];
    } seed;
    memcpy(&seed.header, header, sizeof *header);
    memcpy(seed.random, (const void *)getauxval(AT_RANDOM), sizeof seed.random);
    return trc_hash(&seed, sizeof seed) | 1;
}

static void describe_process(struct trc_header *header)
{
    struct timespec wall;
    memset(header, 0, sizeof *header);
    trc_calibration_start(&trc_session.calibration);
    clock_gettime(CLOCK_REALTIME, &wall);
    header->monotonic_ns = trc_session.calibration.origin_ns;
    header->wall_ns =
        wall.tv_sec * 1000000000 + wall.tv_nsec - (trc_monotonic_ns() - header->monotonic_ns);
    header->clock = trc_clock_kind;
    header->pid = (uint32_t)getpid();
    header->rank_plus_one = control.rank_plus_one ? control.rank_plus_one : trc_rank_plus_one();
    header->keeps_newest = trc_session.keep != 0;
    header->is_summary = trc_session.options.mode == TRC_MODE_SUMMARY;
    header->span_cost_ps = control.span_cost_ps;
    memcpy(header->unavailable_meters, control.unavailable_meters,
           sizeof header->unavailable_meters);
    trc_read_boot_id(header->boot_id);
    gethostname(header->host, sizeof header->host - 1);
    /* Not argv[0], which programs overwrite with their arguments or status. */
    const char *program = (const char *)getauxval(AT_EXECFN);
    snprintf(header->name, sizeof header->name, "%s", basename(program ? program : ""));
    header->recording = header->run = new_id(header);
}

static void publish(uint32_t generation)
{
    trc_session.generation = generation;
    trc_set_generation(trc_session_error() ? 0 : generation);
}

static uint32_t next_generation(void)
{
    control.last_generation += 1U + (control.last_generation == UINT32_MAX);
    return control.last_generation;
}

static int open_session(const struct trc_header *header)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    return trc_session.keep && !S_ISREG(trc_session.trace.status.st_mode)
               ? ESPIPE
               : trc_session_open(header);
}

static void close_session(enum trc_live_ending ending)
{
    trc_cells_close();
    trc_session_close(ending);
}

/* A forked child's first event may come under a lock that the writer needs: in a signal handler, or
 * in the program's own malloc(). */
static int begin_recording(uint32_t generation, bool is_by_event)
{
    struct trc_header header;
    describe_process(&header);
    int failure = 0;
    if (!control.can_append || !trc_destination_reclaim(&trc_session.trace))
        failure = trc_destination_claim(&control.destination, &header, &trc_session.trace);
    failure = failure ? failure : open_session(&header);
    failure = failure ? failure : trc_background_start(is_by_event);
    /* So that the file has its header, however soon the program dies. An event leaves that to the
     * live file, if there is one. */
    if (!failure && !is_by_event)
        trc_background_flush();
    else if (!failure && header.is_summary)
        trc_background_try_flush();
    TRC_LOCK_TO_END_OF_BLOCK;
    if (failure)
        close_session(TRC_LIVE_REMOVE);
    control.is_running = !failure;
    control.pid = getpid();
    publish(failure ? 0 : generation);
    __atomic_store_n(&trc_session.pending_start, NULL, __ATOMIC_RELEASE);
    return failure;
}

/* Nobody else hears of a failure of what the environment asked for. It may be said in a signal
 * handler, so not through dprintf(), which allocates. */
static void complain(int failure)
{
    if (!failure || !control.is_directed)
        return;
    struct trc_error error;
    trc_error_set(&error, 0, "trc: cannot record to TRC_OUTPUT=%.900s: %s\n",
                  control.destination.pattern,
                  failure == ESPIPE ? "TRC_KEEP needs a regular file" : strerror(failure));
    trc_write_all(STDERR_FILENO, error.message, strlen(error.message));
}

static void start_if_pending(void)
{
    if (!trc_session_pending_start())
        return;
    TRC_AUTO(leave) struct entry entry = enter();
    if (!entry.is_inside || !trc_session_pending_start())
        return;
    struct trc_shield shield = trc_raise_shield();
    trc_this_thread.is_muted = true;
    complain(begin_recording(control.last_generation, true));
    trc_this_thread.is_muted = false;
    trc_lower_shield(&shield);
}

/* The lock is not held across fork(): that goes on to lock malloc(), whose holder may be in a
 * signal handler that needs ours. The child mends what another thread was in the middle of. */
static void before_fork(void)
{
    fork_shield = trc_raise_shield();
}

static void after_fork_in_parent(void)
{
    trc_lower_shield(&fork_shield);
}

/* The child has no writers, and its rings are still the parent's memory. */
static void after_fork_in_child(void)
{
    struct trc_recording_thread *thread = &trc_this_thread;
    if (thread->generation == trc_generation_)
        thread->inherited_depth += thread->depth + thread->dropped_depth + thread->skipped_count;
    trc_identity_restart();
    trc_ledger_disown();
    trc_errands_inherit();
    if (trc_lock_reset())
        trc_registry_recount();
    control.mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    trc_session.pending_start = trc_generation_ ? start_if_pending : NULL;
    control.is_running = control.can_append = false;
    control.destination.is_for_child = true;
    control.pid = getpid();
    close_session(TRC_LIVE_LEAVE_TO_PARENT);
    trc_set_generation(trc_session.pending_start ? next_generation() : 0);
    after_fork_in_parent();
}

static void watch_forks(void)
{
    control.setup_error = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* The lock and the list of threads are in use before any recording. */
static void set_up(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
}

static int stop(void)
{
    {
        TRC_LOCK_TO_END_OF_BLOCK;
        trc_set_generation(0);
        __atomic_store_n(&trc_session.pending_start, NULL, __ATOMIC_RELAXED);
    }
    if (!control.is_running)
        return 0;
    trc_background_stop();
    TRC_LOCK_TO_END_OF_BLOCK;
    int failure = trc_session_error();
    control.empty_from =
        trc_session.thread_count ? -1 : (off_t)trc_session.live.header->recording_offset;
    close_session(failure ? TRC_LIVE_KEEP : TRC_LIVE_REMOVE);
    control.is_running = false;
    control.can_append = control.is_directed && !failure;
    return failure;
}

/* The environment was first, but the program's options count too. */
static int stop_for_options(void)
{
    int failure = stop();
    if (!failure && control.empty_from >= 0 && S_ISREG(trc_session.trace.status.st_mode))
        failure = truncate(trc_session.trace.path, control.empty_from) == 0 ? 0 : errno;
    return failure;
}

static void apply(const struct trc_options *options)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, trc_clock_choose);
    trc_session.options = *options;
    __atomic_store_n(&trc_session.keep, options->mode == TRC_MODE_TRACE ? options->keep : 0,
                     __ATOMIC_RELAXED);
    __atomic_store_n(&trc_session.drops, options->on_full == TRC_ON_FULL_DROP, __ATOMIC_RELAXED);
    *control.unavailable_meters = '\0';
    trc_policy_set(options, control.unavailable_meters, sizeof control.unavailable_meters);
    control.span_cost_ps = trc_measure_span_cost_ps();
}

static int start_with(const struct trc_options *options, bool is_directed)
{
    set_up();
    apply(options);
    /* A child that starts with its parent's path still gets a file of its own. */
    bool is_same_path = strcmp(options->output, control.destination.pattern) == 0;
    control.is_directed = is_directed;
    control.can_append &= is_directed && is_same_path;
    control.destination.is_for_child &= is_same_path;
    int failure = control.setup_error ? control.setup_error
                                      : trc_destination_set(&control.destination, options->output);
    if (failure)
        return failure;
    return begin_recording(
        trc_session_pending_start() ? control.last_generation : next_generation(), false);
}

static int start(struct trc_options options)
{
    const char *own_output = options.output;
    bool has_own_options = options.include || options.exclude || options.meters || options.keep ||
                           options.level || options.max_depth || options.mode || options.on_full ||
                           options.queries;
    struct trc_error error;
    if (!trc_settings_from_environment(&options, &error)) {
        dprintf(STDERR_FILENO, "trc: %s\n", error.message);
        return EINVAL;
    }
    if (!options.output || !trc_settings_are_valid(&options))
        return EINVAL;
    if (control.is_running && (!control.is_directed || !has_own_options))
        return control.is_directed ? 0 : EALREADY;
    trc_this_thread.is_muted = true;
    int failure = control.is_running ? stop_for_options() : 0;
    failure = failure ? failure : start_with(&options, options.output != own_output);
    trc_this_thread.is_muted = false;
    complain(failure);
    return failure;
}

int trc_start(const char *path, const struct trc_options *given)
{
    struct trc_options options = given ? *given : (struct trc_options){};
    options.output = path ? path : options.output;
    TRC_AUTO(leave) struct entry entry = enter();
    return entry.is_inside ? -start(options) : -EDEADLK;
}

int trc_stop(void)
{
    TRC_AUTO(leave) struct entry entry = enter();
    if (!entry.is_inside)
        return -EDEADLK;
    return control.pid == getpid() ? -stop() : 0; /* not in a child of vfork() that calls exit() */
}

int trc_flush(void)
{
    TRC_AUTO(leave) struct entry entry = enter();
    if (!entry.is_inside)
        return -EDEADLK;
    if (control.is_running)
        trc_background_flush();
    return -trc_session_error();
}

int trc_set_rank(int rank)
{
    TRC_AUTO(leave) struct entry entry = enter();
    if (!entry.is_inside || rank < 0)
        return entry.is_inside ? -EINVAL : -EDEADLK;
    control.rank_plus_one = (uint32_t)rank + 1;
    TRC_LOCK_TO_END_OF_BLOCK;
    if (control.is_running) {
        trc_session.live.header->header.rank_plus_one = control.rank_plus_one;
        trc_session.live.header->header.revision++;
    }
    return 0;
}

struct snapshot {
    const char *path;
    struct trc_error error;
    bool is_taken;
};

static void *take_snapshot(void *argument)
{
    struct snapshot *snapshot = argument;
    trc_this_thread.is_muted = true;
    snapshot->is_taken =
        trc_flight_snapshot(trc_session.trace.path, snapshot->path, &snapshot->error);
    return NULL;
}

/* On a thread of ours, where a write that fails raises no signal in the program. */
int trc_snapshot(const char *path)
{
    start_if_pending();
    TRC_AUTO(leave) struct entry entry = enter();
    if (!entry.is_inside || !path || !control.is_running)
        return entry.is_inside ? -EINVAL : -EDEADLK;
    trc_background_flush();
    struct stat status;
    if (stat(trc_session.trace.path, &status) != 0)
        return -errno;
    struct snapshot snapshot = {.path = path};
    pthread_t thread;
    int failure = S_ISREG(status.st_mode) ? trc_spawn(&thread, take_snapshot, &snapshot) : ESPIPE;
    if (failure)
        return -failure;
    pthread_join(thread, NULL);
    return snapshot.is_taken ? 0 : snapshot.error.number ? -snapshot.error.number : -EIO;
}

/* Priority 101 is the first that programs may use, so their own constructors and destructors
 * record. */
__attribute__((constructor(101))) static void start_if_asked(void)
{
    set_up();
    const char *output = secure_getenv("TRC_OUTPUT");
    if (output && *output)
        trc_start(NULL, NULL);
}

__attribute__((destructor(101))) static void stop_at_exit(void)
{
    complain(-trc_stop());
}
